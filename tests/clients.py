"""Clients on loopback to test against: the stand-in, and servers that misbehave."""

import socket
import socketserver
import time
from contextlib import contextmanager, suppress
from threading import Thread

from commands import MALMAZE, started

from malmaze.minecraft.standin import session
from malmaze.minecraft.standin.server import StandIn
from malmaze.minecraft.wire import frame


@contextmanager
def serving(server):
    with server:
        thread = Thread(target=server.serve_forever, args=(0.02,), daemon=True)
        thread.start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def stand_in(**options):
    return serving(StandIn(0, **options))


@contextmanager
def stand_in_process(port=0, *options):
    with started(*MALMAZE, "serve", "--port", port, *options) as process:
        yield process, process.stdout.readline().split()[-1]


def answering(answer):
    """A server that calls `answer` with each connection."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                answer(self.request)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    return serving(server)


def behind_a_firewall(missions):
    """A client that takes every mission, notes it in the list, and never connects back."""

    def answer(connection):
        if (line := connection.makefile("rb").readline()).startswith(b"<"):
            missions.append(line)
        connection.sendall(frame(b"MALMOOK"))

    return answering(answer)


def build_worlds_slowly(monkeypatch, seconds):
    """Like the mod, the stand-in then connects back at once, and is silent until its world is built."""
    dial = session.Session._dial

    def dial_and_build(self, sockets, channel):
        connection = dial(self, sockets, channel)
        if channel == "MissionControl":
            time.sleep(seconds)
        return connection

    monkeypatch.setattr(session.Session, "_dial", dial_and_build)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
