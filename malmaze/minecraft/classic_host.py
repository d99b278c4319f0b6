"""The agent's end of Malmo's classic protocol, in pure Python."""

import selectors
import socket
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic

from ..missions.formats.malmo.markup import NAMESPACE
from .control import REPLY_SECONDS, ask, connect, find_version
from .messages import (
    DIAL_SECONDS,
    SILENCE_SECONDS,
    START_SECONDS,
    Begun,
    Ended,
    Tick,
    no_dial_back,
    read_control,
    read_tick,
    refusal,
)
from .wire import BUSY, ERROR, OK, Address, Dropped, Frames, dial

_CONTROL, _OBSERVATIONS, _REWARDS = "MissionControl", "Observations", "Rewards"
_LAST_WORDS_SECONDS = 5  # from a socket's closing to the message that ends the mission


class ClassicHost:
    """Each mission gets new ports, so nothing that an earlier one sent late can reach it."""

    def __init__(self, address: Address):
        self.address = address
        self._version: str | None = None
        self._sockets = ExitStack()
        self._has_dialled = False

    def start(self, mission: bytes) -> None:
        self.close()
        version, self._version = self._version or find_version(self.address), None
        self._selector = self._sockets.enter_context(selectors.DefaultSelector())
        self._ticks: deque[Tick] = deque()
        self._begun: Begun | None = None
        self._ended: Ended | None = None
        self._reward, self._reward_sockets, self._give_up_at = 0.0, 0, float("inf")
        with _dropping(), connect(self.address) as control:
            # The mod dials the address that the request came from, which is loopback for a local client.
            here, there = control.getsockname()[0], control.getpeername()[0]
            ports = {
                channel: self._listen(here, control.family, channel)
                for channel in (_CONTROL, _OBSERVATIONS, _REWARDS)
            }
            reply = ask(
                self.address,
                control,
                _mission_init(mission, version, here, Address(there, self.address.port), ports),
            )
        if "VERSIONMISMATCH" in reply:
            raise Dropped("its version has changed")
        self._version = version
        if reply != OK:
            raise (
                Dropped("it is busy with another mission")
                if reply == BUSY
                else refusal(reply.removeprefix(ERROR))
            )
        if not self._selector.select(DIAL_SECONDS):  # so far, only listeners are registered
            raise no_dial_back(self.address, self._has_dialled)
        self._has_dialled = True
        self._pump(lambda: self._begun or self._ended, START_SECONDS)
        if not self._begun:
            raise Dropped("it ended the mission before it began")
        with _dropping():
            self._commands: socket.socket = self._sockets.enter_context(
                dial((there, abs(self._begun.commands_port)), REPLY_SECONDS)
            )

    def send(self, commands: list[str]) -> None:
        with _dropping():
            self._commands.sendall("".join(command + "\n" for command in commands).encode())

    def receive(self) -> Tick | Ended:
        self._pump(lambda: self._ticks or self._ended, SILENCE_SECONDS)
        return self._ended if self._ended and not self._ticks else self._ticks.popleft()

    def total_reward(self) -> float:
        """All that the game has paid in a mission that has ended."""
        assert self._ended
        with suppress(Dropped):
            self._pump(lambda: not self._reward_sockets, 1)
        return self._reward + self._ended.reward

    def close(self) -> None:
        self._sockets.close()

    def _listen(self, host: str, family: socket.AddressFamily, channel: str) -> int:
        listener = self._sockets.enter_context(socket.create_server((host, 0), family=family))
        self._selector.register(listener, selectors.EVENT_READ, (channel, None))
        return int(listener.getsockname()[1])

    def _pump(self, is_done: Callable[[], object], seconds: float) -> None:
        deadline = monotonic() + seconds
        while not is_done():
            left = min(deadline, self._give_up_at) - monotonic()
            if left <= 0:
                closed = self._give_up_at < deadline
                raise Dropped("it closed the connection" if closed else f"it sent nothing for {seconds:g} s")
            for key, _ in self._selector.select(left):
                assert isinstance(key.fileobj, socket.socket)
                with _dropping():
                    self._read(key.fileobj, *key.data)

    def _read(self, source: socket.socket, channel: str, frames: Frames | None) -> None:
        if frames is None:
            connection = self._sockets.enter_context(source.accept()[0])
            self._selector.register(connection, selectors.EVENT_READ, (channel, Frames()))
            self._reward_sockets += channel == _REWARDS
            self._give_up_at = float("inf")
            return
        data = b""
        with suppress(ConnectionError):
            data = source.recv(65536)
        if not data:
            self._selector.unregister(source)
            self._reward_sockets -= channel == _REWARDS
            if channel != _REWARDS:
                self._give_up_at = monotonic() + _LAST_WORDS_SECONDS
        for body in frames.feed(data):
            if channel == _OBSERVATIONS:
                self._ticks.append(read_tick(body))
            elif channel == _REWARDS:
                self._reward += sum(float(each.partition(b":")[2]) for each in body.split(b","))
            elif isinstance(message := read_control(body), Begun):
                self._begun = message
            elif message:
                self._ended = message


@contextmanager
def _dropping() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise Dropped(f"the connection failed ({error})") from None


def _mission_init(mission: bytes, version: str, here: str, client: Address, ports: dict[str, int]) -> bytes:
    connection = {
        "ClientIPAddress": client.host,
        "ClientMissionControlPort": client.port,
        "ClientCommandsPort": 0,
        "AgentIPAddress": here,
        **{
            f"Agent{channel}Port": ports.get(channel, 0)
            for channel in (_CONTROL, "Video", "Depth", "Luminance", _OBSERVATIONS, _REWARDS, "ColourMap")
        },
    }
    fields = "".join(f"<{name}>{value}</{name}>" for name, value in connection.items())
    head = f'<MissionInit xmlns="{NAMESPACE}" SchemaVersion="" PlatformVersion="{version}">'
    tail = f"<ExperimentUID>malmaze</ExperimentUID><ClientRole>0</ClientRole><ClientAgentConnection>{fields}"
    return (
        head.encode() + mission.replace(b"\n", b"") + f"{tail}</ClientAgentConnection></MissionInit>".encode()
    )
