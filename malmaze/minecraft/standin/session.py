"""The sockets and the clock of one mission in the stand-in."""

import re
import select
import socket
import struct
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event
from time import monotonic

from ...missions.engine.camera.frames import pixels
from ...missions.engine.game import PLAYER_DIED, Game, Tick
from ...missions.engine.mission import TICK_MS
from ...missions.errors import MalmazeError
from ...missions.formats.malmo.markup import Node
from ..messages import mission_ended_xml
from ..wire import dial, frame
from .awkward import Awkward

_PING = frame(b'<?xml version="1.0" encoding="UTF-8"?><ping/>')
_SOCKET_SECONDS, _AGENT_DIAL_SECONDS = 30, 1
_AGENT_START_SECONDS = 0.05  # Malmo's AgentHost can crash if a mission ends while it is still starting it
_LINE_BYTES = 1_000_000
_HURRIED_TICKS = 200  # after a command; what moves for longer, such as a body in a current, may never rest
_SLOWEST_TICK_MS = 1000
_MOVERS = ("DiscreteMovementCommands", "ContinuousMovementCommands")  # the first listed takes `move`
_CANNOT_PLAY = "MOD_FAILED_TO_INSTANTIATE_HANDLERS"  # the nearest of Malmo's statuses


class Session:
    """Reads all that it needs from the request, so that a bad one is refused before the mission starts."""

    def __init__(
        self,
        request: bytes,
        init: Node,
        peer: str,
        game: Game,
        real_time: bool,
        tell: Callable[[str], None],
        awkward: Awkward,
    ):
        self._request, self._peer, self._game, self._tell = request, peer, game, tell
        self._awkward, mission = awkward, game.mission
        self._ports = {
            channel: int(abs(init.needs(f"ClientAgentConnection/Agent{channel}Port").number(most=2**16 - 1)))
            for channel in (
                "MissionControl",
                "Observations",
                "Rewards",
                *(each.kind for each in mission.cameras),
            )
        }
        # An agent that moves continuously steers by the clock, so the game must not run ahead of it.
        mover = next(
            (each.tag for each in mission.commands if each.tag in _MOVERS and each.allows("move")), None
        )
        self._real_time = real_time or mover == "ContinuousMovementCommands"
        self._tick_seconds = min(mission.ms_per_tick, _SLOWEST_TICK_MS if self._real_time else TICK_MS) / 1000
        self._notes_told = 0
        self._unread = b""
        self._has_heard = False

    def run(self, stop: Event) -> None:
        with ExitStack() as sockets:
            control = self._dial(sockets, "MissionControl")
            control.sendall(_PING)
            # The first frame compiles the camera, which takes seconds: let that pass as building the world.
            for camera in self._game.mission.cameras:
                with suppress(MalmazeError):  # it comes again in the first tick, and is reported there
                    pixels(camera._replace(width=1, height=1), self._game.take_shot())
            listener = sockets.enter_context(socket.create_server(("127.0.0.1", 0)))
            # AgentHost accepts its own text back, but not every other spelling of the same XML.
            port = b"<ClientCommandsPort>%d<" % listener.getsockname()[1]
            control.sendall(frame(re.sub(rb"<ClientCommandsPort>[^<]*<", port, self._request)))
            # AgentHost can deadlock on frames that come before it has dialled the commands port.
            select.select([listener], [], [], _AGENT_DIAL_SECONDS)
            with ExitStack() as streams:
                outputs = {
                    each: self._dial(streams, each)
                    for each, port in self._ports.items()
                    if port and each != "MissionControl"
                }
                began = monotonic()
                last_words = self._play(stop, control, listener, outputs, sockets)
                stop.wait(0 if self._has_heard else max(0, began + 2 * _AGENT_START_SECONDS - monotonic()))
            if not stop.is_set():
                control.sendall(frame(last_words.encode()))

    def _dial(self, sockets: ExitStack, channel: str) -> socket.socket:
        return sockets.enter_context(dial((self._peer, self._ports[channel]), _SOCKET_SECONDS))

    def _play(
        self,
        stop: Event,
        control: socket.socket,
        listener: socket.socket,
        outputs: dict[str, socket.socket],
        sockets: ExitStack,
    ) -> str:
        """Returns the message MissionEnded."""
        game, inputs, hurry_until = self._game, [listener], _HURRIED_TICKS
        next_tick = next_ping = monotonic()
        self._awkward.begin(game)
        while not stop.is_set():
            # Unless it keeps real time, it ticks as soon as there is anything to do.
            while True:
                is_busy = not game.is_at_rest or bool(self._awkward.late_rewards)
                is_eager = not self._real_time and game.ticks < hurry_until and is_busy
                ready = select.select(inputs, [], [], 0 if is_eager else max(0, next_tick - monotonic()))[0]
                for source in ready:
                    if source is listener:
                        inputs.append(sockets.enter_context(listener.accept()[0]))
                    elif (lines := self._read(source)) is None:
                        inputs.remove(source)
                    elif lines:
                        self._awkward.before_commands(game)
                        game.send("\n".join(lines))
                        hurry_until = game.ticks + _HURRIED_TICKS
                if is_eager or monotonic() >= next_tick:
                    break
            next_tick = max(next_tick, monotonic() - self._tick_seconds) if self._real_time else monotonic()
            next_tick += self._tick_seconds
            try:
                tick = game.tick()
                if tick.ending:
                    self._report(Tick(None, {}), outputs)  # the rewards that are late
                    died = tick.ending.status == PLAYER_DIED
                    return mission_ended_xml(tick.ending.description, died, tick.rewards)
                self._report(tick, outputs)
            except MalmazeError as error:
                self._tell(f"Stopped {error}")
                return mission_ended_xml(str(error), False, {}).replace(">ENDED<", f">{_CANNOT_PLAY}<", 1)
            finally:
                for note in game.notes[self._notes_told :]:
                    self._tell(note)
                self._notes_told = len(game.notes)
            if monotonic() >= next_ping:
                control.sendall(_PING)
                next_ping += 1
        return ""

    def _read(self, source: socket.socket) -> list[str] | None:
        data = source.recv(65536)
        *lines, self._unread = (self._unread + data).split(b"\n")
        if len(self._unread) > _LINE_BYTES:
            raise ConnectionError("a command without an end")
        self._has_heard |= bool(lines)
        return [line.decode(errors="replace") for line in lines] if data else None

    def _report(self, tick: Tick, outputs: dict[str, socket.socket]) -> None:
        rewards = ",".join(f"{dimension}:{value}" for dimension, value in tick.rewards.items())
        bodies = {
            "Observations": self._awkward.observations(self._game, tick.observation),
            "Rewards": self._awkward.rewards(self._game, rewards.encode()),
        }
        for camera in self._game.mission.cameras:
            if camera.kind in outputs and not self._game.ending:
                shot = self._game.take_shot()
                header = struct.pack(">5f", *shot.header)
                bodies[camera.kind] = [header + pixels(camera, shot)[::-1].tobytes()]  # bottom row first
        for channel, output in outputs.items():
            for content in bodies.get(channel, ()):
                output.sendall(frame(content))
