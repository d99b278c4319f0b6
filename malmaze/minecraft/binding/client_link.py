"""The sockets of one mission in a client. A thread reads them, unless their owner calls `read`."""

import selectors
import socket
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from math import isfinite, prod
from threading import Thread, current_thread

import msgspec
import numpy as np

from ...missions import limits
from ...missions.errors import MalmazeError
from ..control import REPLY_SECONDS
from ..messages import Begun, Closing, Coordinate, read_control
from ..wire import Dropped, Frames, dial
from .constants import CHANNELS, FRAME_TYPES, FrameType
from .inbox import Inbox
from .played import Cell, PlayedMission, extend_path
from .transport import Request
from .world_state import TimestampedVideoFrame

_CONTROL, _OBSERVATIONS, _REWARDS = "MissionControl", "Observations", "Rewards"
_LAST_WORDS_SECONDS = 5  # from a socket's closing to the message that ends the mission
_LATE_SECONDS = 1  # from that message to the last of the observations and rewards, which it can overtake
_POSE = struct.Struct(">5f")


class _Stats(msgspec.Struct):
    XPos: Coordinate
    YPos: Coordinate
    ZPos: Coordinate


@contextmanager
def dropping() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, struct.error) as error:
        raise Dropped(f"the connection failed ({error})") from None


class ClientLink:
    """Each mission gets new ports, so nothing that an earlier one sent late can reach it."""

    def __init__(self, request: Request, inbox: Inbox, on_played: Callable[[PlayedMission], None] | None):
        self._request, self._inbox, self._on_played = request, inbox, on_played
        self._sockets = ExitStack()
        self._selector = self._sockets.enter_context(selectors.DefaultSelector())
        self._reader = Thread(target=self._read_to_the_end, daemon=True)
        self._commands: socket.socket | None = None
        self._closing: Closing | None = None
        self._open_streams, self._is_over = 0, False
        self._deadline: float | None = None
        self._path: list[Cell] = []
        self._alarm, bell = socket.socketpair()
        self._selector.register(self._sockets.enter_context(bell), selectors.EVENT_READ)

    def listen(self, control: socket.socket) -> dict[str, object]:
        """The addresses and ports for MissionInit. The mod dials the address that the request came from."""
        here, (self._client, port, *_) = control.getsockname()[0], control.getpeername()
        mission, role = self._request.mission, self._request.role
        cameras = [kind for kind in FRAME_TYPES if mission._handler(role, f"{kind}Producer")]
        self._frame_sizes = {
            kind: (
                mission.getVideoWidth(role),
                mission.getVideoHeight(role),
                mission.getVideoChannels(role) if kind == FrameType.VIDEO else CHANNELS[kind],
            )
            for kind in (FRAME_TYPES[camera] for camera in cameras)
        }
        for size in self._frame_sizes.values():
            hint = "ask for a smaller Width and Height"
            limits.require_within(_POSE.size + prod(size), limits.FRAME_BYTES, "bytes in a frame", hint)
        fields = {"ClientIPAddress": self._client, "ClientMissionControlPort": port, "AgentIPAddress": here}
        for channel in (_CONTROL, _OBSERVATIONS, _REWARDS, *cameras):
            listener = self._sockets.enter_context(socket.create_server((here, 0), family=control.family))
            self._selector.register(listener, selectors.EVENT_READ, (channel, None))
            fields[f"Agent{channel}Port"] = listener.getsockname()[1]
        return fields

    def is_dialled_within(self, seconds: float) -> bool:
        return bool(self._selector.select(seconds))

    def start_reading(self) -> None:
        self._reader.start()

    def poll(self) -> None:
        time.sleep(0)  # a script that polls without a pause would starve the reader

    def send(self, command: str) -> bool:
        if not (self._commands and self._inbox.state.is_mission_running):
            return False
        try:
            self._commands.sendall(f"{command}\n".encode())
        except OSError:
            return False
        return True

    def linger(self) -> None:
        if self._closing and self._reader.is_alive():
            self._reader.join()

    def close(self) -> None:
        self._alarm.close()  # which wakes the reader
        if not self._reader.is_alive():
            self._sockets.close()
        elif self._reader is not current_thread():
            self._reader.join(_LATE_SECONDS)

    def read(self, seconds: float | None) -> bool:
        """Deliver what comes within this time, or with None whatever comes first. False once all is over."""
        if self._is_over:
            return False
        failure = None
        try:
            with dropping():
                if self._read_sockets(seconds):
                    return True
        except MalmazeError as error:
            failure = None if self._closing else str(error)
        self._is_over = True
        self._sockets.close()
        self._report_end(failure)
        return False

    def _read_to_the_end(self) -> None:
        while self.read(None):
            pass

    def _report_end(self, failure: str | None) -> None:
        inbox, closing, now = self._inbox, self._closing, time.time_ns()
        with inbox.changed:
            if failure := failure or (closing and closing.failure):
                inbox.add_error(now, f"Mission ended abnormally: {failure}")
            if closing and closing.rewards:
                inbox.add_rewards(now, closing.rewards)
            if self._on_played and inbox.state.has_mission_begun:
                self._on_played(
                    PlayedMission(inbox.total_reward, closing.description if closing else "", self._path)
                )
            inbox.end(now, closing.xml if closing else None)
            inbox.changed.notify_all()

    def _read_sockets(self, seconds: float | None) -> bool:
        """False if the link has been closed."""
        left = None if self._deadline is None else self._deadline - time.monotonic()
        # After the last message, a stream that the mod has dialled may still be waiting to be accepted.
        is_drained = self._closing and not self._open_streams
        waits = [each for each in (left, seconds) if each is not None]
        ready = self._selector.select(0 if is_drained else min(waits, default=None))
        if (is_drained and not ready) or (left is not None and left < 0):
            raise Dropped("it closed the connection")
        for key, _ in ready:
            if key.data is None:
                return False
            assert isinstance(key.fileobj, socket.socket)
            self._read(key.fileobj, *key.data)
        return True

    def _read(self, source: socket.socket, channel: str, frames: Frames | None) -> None:
        is_stream = channel in (_OBSERVATIONS, _REWARDS)
        if frames is None:
            connection = self._sockets.enter_context(source.accept()[0])
            self._selector.register(connection, selectors.EVENT_READ, (channel, Frames()))
            self._open_streams += is_stream
            if not self._closing:
                self._deadline = None
            return
        data = b""
        with suppress(ConnectionError):
            data = source.recv(1 << 16)
        if not data:
            self._selector.unregister(source)
            self._open_streams -= is_stream
            if channel in (_CONTROL, _OBSERVATIONS) and not self._closing:
                self._deadline = time.monotonic() + _LAST_WORDS_SECONDS
        with self._inbox.changed:
            for body in frames.feed(data):
                self._deliver(channel, body, time.time_ns())
            self._inbox.changed.notify_all()

    def _deliver(self, channel: str, body: bytes, now: int) -> None:
        if channel == _OBSERVATIONS:
            self._inbox.add_observation(now, body.decode(errors="replace"))
            if self._on_played:
                with suppress(msgspec.DecodeError):  # the script has not asked for its stats
                    stats = msgspec.json.decode(body, type=_Stats)
                    extend_path(self._path, stats.XPos, stats.YPos, stats.ZPos)
        elif channel == _REWARDS:
            pairs = (each.split(b":") for each in body.split(b","))
            rewards = {int(dimension): float(value) for dimension, value in pairs}
            if not all(map(isfinite, rewards.values())):
                raise Dropped("it sent a reward that is no number")
            self._inbox.add_rewards(now, rewards)
        elif channel != _CONTROL:
            self._inbox.add_frame(self._frame(FRAME_TYPES[channel], body, now))
        elif isinstance(message := read_control(body), Begun):
            address = (self._client, message.commands_port)
            self._commands = self._sockets.enter_context(dial(address, REPLY_SECONDS))
            self._inbox.begin(now, body.decode(errors="replace"))
        elif message:
            self._closing, self._deadline = message, time.monotonic() + _LATE_SECONDS

    def _frame(self, kind: FrameType, body: bytes, now: int) -> TimestampedVideoFrame:
        width, height, channels = self._frame_sizes[kind]
        x, y, z, yaw, pitch = _POSE.unpack_from(body)
        draw = partial(_top_row_first, body, height)
        return TimestampedVideoFrame(now, kind, width, height, channels, x, y, z, yaw, pitch, draw)


def _top_row_first(body: bytes, height: int) -> bytearray:
    return bytearray(np.frombuffer(body, np.uint8, offset=_POSE.size).reshape(height, -1)[::-1].tobytes())
