"""Malmo's classic protocol: lines go to the mod, and frames with a length come back."""

import socket
from collections.abc import Iterator
from typing import NamedTuple

from ..missions import limits
from ..missions.errors import MalmazeError

DEFAULT_PORT, DEFAULT_VERSION = 10000, "0.37.0"
RESERVE, CANCEL = "MALMO_REQUEST_CLIENT:", "MALMO_CANCEL_REQUEST"
OK, BUSY, ERROR = "MALMOOK", "MALMOBUSY", "MALMOERROR"


class Dropped(MalmazeError):
    """The client is busy or gone. Trying again may help."""


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @staticmethod
    def parse(text: str) -> Address:
        host, _, port = text.strip().rpartition(":")
        if not (port.isdecimal() and 0 < int(port) < 2**16):
            raise MalmazeError(
                f"{text!r} is not HOST:PORT; a client on this machine is 127.0.0.1:{DEFAULT_PORT}"
            )
        return Address(host.strip("[]") or "127.0.0.1", int(port))


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(4, "big") + body


class Frames:
    """Puts frames together again, however the network has cut them up."""

    def __init__(self, limit: int = limits.FRAME_BYTES):
        self._buffer, self._limit = bytearray(), limit

    def feed(self, data: bytes) -> Iterator[bytes]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 4:
            size = int.from_bytes(buffer[:4], "big")
            if size > self._limit:
                raise ValueError(f"a frame of {size:,} bytes, and the limit is {self._limit:,}")
            if len(buffer) < 4 + size:
                return
            body = bytes(buffer[4 : 4 + size])
            del buffer[: 4 + size]
            yield body


def dial(address: tuple[str, int], seconds: float) -> socket.socket:
    connection = socket.create_connection(address, seconds)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
