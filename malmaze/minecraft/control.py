"""Requests to a client's control port, and the different ways in which they fail."""

import re
import socket
from time import monotonic

from ..missions.errors import MalmazeError
from .wire import BUSY, CANCEL, DEFAULT_VERSION, OK, RESERVE, Address, Dropped, Frames, dial

REPLY_SECONDS = 10
_REPLY_BYTES = 1_000_000


class HungUp(Dropped):
    """The connection was closed without a word."""


class Absent(Dropped):
    """Nothing takes the connection, or nothing answers on it."""


def connect(address: Address) -> socket.socket:
    try:
        return dial(address, REPLY_SECONDS)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Absent(
            f"no Minecraft client at {address} ({cause}); "
            "start one with Malmo's launchClient, or try: malmaze serve"
        ) from None


def ask(address: Address, connection: socket.socket, line: bytes) -> str:
    wrong_port = "so this is the wrong port; Malmo's control port is the first free one from 10000"
    frames, deadline = Frames(_REPLY_BYTES), monotonic() + REPLY_SECONDS
    try:
        connection.sendall(line + b"\n")
        while data := connection.recv(65536):
            for body in frames.feed(data):
                if not body.startswith(b"MALMO"):
                    raise ValueError
                return body.decode(errors="replace")
            connection.settimeout(max(deadline - monotonic(), 1e-3))
    except ValueError:
        raise MalmazeError(f"{address} answers, but not as Malmo does, {wrong_port}") from None
    except TimeoutError:
        raise Absent(
            f"{address} gave no answer in {REPLY_SECONDS} s; if the client is running, this is the wrong port"
        ) from None
    except OSError:
        pass
    raise HungUp(
        f"{address} hung up without an answer, as a client in -env mode does; launch it without -env"
    )


def find_version(address: Address) -> str:
    """The mod takes only its own version, and names it when it is offered another."""
    with connect(address) as connection:
        reply = ask(address, connection, f"{RESERVE}0:20000:malmaze".encode())
    if expected := re.search(rf"expected {RESERVE}([\w.-]+):", reply, re.ASCII):
        return expected[1]
    if reply == BUSY:
        raise Dropped("it is busy with another mission")
    if reply == OK:  # it takes any version, and is now reserved
        with connect(address) as connection:
            ask(address, connection, CANCEL.encode())
    return DEFAULT_VERSION
