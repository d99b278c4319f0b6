"""The sockets and the clock of one mission in the stand-in."""

import re
import select
import socket
import struct
from contextlib import ExitStack
from threading import Event
from time import monotonic
from xml.sax.saxutils import escape

import msgspec

from ...missions.engine.handlers import DIED
from ...missions.formats.malmo.markup import NAMESPACE, Node
from ...missions.model.commands import TICK_MS
from ..wire import dial, frame
from .game import Game
from .observations import Observations

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_PING = frame(f"{_DECLARATION}<ping/>".encode())
_SOCKET_SECONDS, _AGENT_DIAL_SECONDS = 30, 1
_AGENT_START_SECONDS = 0.05  # Malmo's AgentHost can crash if a mission ends while it is still starting it
_LINE_BYTES = 1_000_000
_CHANNELS = {
    "VideoProducer": ("Video", 3),
    "DepthProducer": ("Depth", 4),
    "LuminanceProducer": ("Luminance", 1),
    "ColourMapProducer": ("ColourMap", 3),
}


class Session:
    """Reads all that it needs from the request, so that a bad one is refused before the mission starts."""

    def __init__(self, request: bytes, init: Node, peer: str, game: Game, real_time: bool):
        self._request, self._peer, self._game, self._real_time = request, peer, game, real_time
        self._observations = Observations(game)
        self._pictures: dict[str, bytes] = {}  # the stand-in draws nothing, so they are black
        for tag, (channel, depth) in _CHANNELS.items():
            if producer := game.mission.handler(tag):
                width, height = (
                    int(abs(producer.needs(side).number(most=4096))) for side in ("Width", "Height")
                )
                self._pictures[channel] = bytes(width * height * (depth + producer.flag("want_depth")))
        self._ports = {
            channel: int(abs(init.needs(f"ClientAgentConnection/Agent{channel}Port").number(most=2**16 - 1)))
            for channel in ("MissionControl", "Observations", "Rewards", *self._pictures)
        }
        pace = game.mission.root.child("ModSettings/MsPerTick")
        self._tick_seconds = min(max(pace.number(), 1), 1000) / 1000 if pace and real_time else TICK_MS / 1000
        rewards = (
            each for each in game.mission.agent.children("AgentHandlers/*") if each.tag.startswith("Reward")
        )
        self._dimension = next((each.whole("dimension", 0) for each in rewards), 0)
        self._unread = b""
        self._has_heard = False

    def run(self, stop: Event) -> None:
        with ExitStack() as sockets:
            control = self._dial(sockets, "MissionControl")
            control.sendall(_PING)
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
                self._play(stop, control, listener, outputs, sockets)
            if not stop.is_set():
                control.sendall(frame(self._mission_ended().encode()))

    def _dial(self, sockets: ExitStack, channel: str) -> socket.socket:
        return sockets.enter_context(dial((self._peer, self._ports[channel]), _SOCKET_SECONDS))

    def _play(
        self,
        stop: Event,
        control: socket.socket,
        listener: socket.socket,
        outputs: dict[str, socket.socket],
        sockets: ExitStack,
    ) -> None:
        game, inputs = self._game, [listener]
        commands: list[str] = []
        began = next_tick = next_ping = monotonic()
        while not stop.is_set():
            # Unless it keeps real time, it ticks as soon as there is anything to do.
            while True:
                is_eager = not self._real_time and (commands or game.is_in_motion)
                ready = select.select(inputs, [], [], 0 if is_eager else max(0, next_tick - monotonic()))[0]
                for source in ready:
                    if source is listener:
                        inputs.append(sockets.enter_context(listener.accept()[0]))
                    elif (lines := self._read(source)) is None:
                        inputs.remove(source)
                    else:
                        commands += lines
                if is_eager or monotonic() >= next_tick:
                    break
            next_tick = max(next_tick, monotonic() - self._tick_seconds) if self._real_time else monotonic()
            next_tick += self._tick_seconds
            game.tick()
            if game.reward_tracker.reason is not None:
                stop.wait(0 if self._has_heard else max(0, began + 2 * _AGENT_START_SECONDS - monotonic()))
                return
            self._report(outputs)
            game.obey(commands)
            commands = []
            if monotonic() >= next_ping:
                control.sendall(_PING)
                next_ping += 1

    def _read(self, source: socket.socket) -> list[str] | None:
        data = source.recv(65536)
        *lines, self._unread = (self._unread + data).split(b"\n")
        if len(self._unread) > _LINE_BYTES:
            raise ConnectionError("a command without an end")
        self._has_heard |= bool(lines)
        return [line.decode(errors="replace").strip() for line in lines] if data else None

    def _report(self, outputs: dict[str, socket.socket]) -> None:
        reward_tracker, body = self._game.reward_tracker, self._game.body
        seen, reward, reward_tracker.reward = self._observations.observe(), reward_tracker.reward, None
        bodies = {
            "Observations": msgspec.json.encode(seen) if seen else None,
            "Rewards": None if reward is None else f"{self._dimension}:{reward}".encode(),
        }
        for channel, pixels in self._pictures.items():
            bodies[channel] = struct.pack(">5f", body.x, body.y, body.z, body.yaw, body.pitch) + pixels
        for channel, output in outputs.items():
            if content := bodies[channel]:
                output.sendall(frame(content))

    def _mission_ended(self) -> str:
        reason, reward = self._game.reward_tracker.reason or "", self._game.reward_tracker.reward
        paid = (
            ""
            if reward is None
            else f'<Reward><Value dimension="{self._dimension}" value="{reward:f}"/></Reward>'
        )
        status = "PLAYER_DIED" if reason == DIED else "ENDED"
        return (
            f'{_DECLARATION}<MissionEnded xmlns="{NAMESPACE}"><Status>{status}</Status>'
            f"<HumanReadableStatus>{escape(reason)}</HumanReadableStatus>{paid}"
            "<MissionDiagnostics/></MissionEnded>"
        )
