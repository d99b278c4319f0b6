"""The stand-in's control port: it takes reservations and missions, one at a time, on loopback only."""

import os
import socketserver
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from random import Random
from threading import Event, Lock
from time import monotonic

from lxml import etree

from ...missions import limits
from ...missions.engine.game import Game
from ...missions.engine.kept import Kept
from ...missions.engine.mission import Mission
from ...missions.errors import MalmazeError
from ...missions.formats.malmo.markup import Node, parse_xml
from ...missions.formats.malmo.mission import read_mission
from ..wire import BUSY, CANCEL, ERROR, OK, RESERVE, frame
from .awkward import Awkward
from .session import Session

_RESERVED_SECONDS = 20
_REMEMBERED_NOTES = 1000
_RESET_SECONDS = {True: 0.25, False: 0.02}  # busy after a mission, by whether it keeps real time


class _Request(socketserver.StreamRequestHandler):
    timeout = 30
    server: StandIn

    def handle(self) -> None:
        with suppress(OSError):
            line = self.rfile.readline(limits.FRAME_BYTES)
            if line.endswith(b"\n"):
                self.server.serve_line(line.strip(), self.client_address[0], self._reply)

    def _reply(self, text: str) -> None:
        self.wfile.write(frame(text.encode()[:1000]))  # AgentHost reads no longer reply
        self.request.shutdown(1)


class StandIn(socketserver.ThreadingTCPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port
    daemon_threads = True

    def __init__(
        self,
        port: int,
        real_time: bool = False,
        version: str | None = None,
        log: Callable[[str], None] | None = None,
        world: Path | None = None,
        awkward: Collection[str] = (),
    ):
        """With a version it refuses every other, as the real mod does. `log` hears of refusals and notes.

        `world` stands in for any saved or natural world that a mission asks for.
        """
        self._log, self._world, self._rng = log, world, Random()
        self._awkward = Awkward(awkward)
        self._told: set[str] = set()
        self._real_time, self._version = real_time, version
        self._kept, self._lock, self._stop = Kept(), Lock(), Event()
        self._busy_until = 0.0
        self._reservation = ("", 0.0)
        self._last: tuple[bytes, Mission] | None = None
        try:
            super().__init__(("127.0.0.1", port), _Request)
        except (OSError, OverflowError) as error:
            raise MalmazeError(
                f"cannot listen on port {port} ({error}); choose another with --port"
            ) from None

    def server_close(self) -> None:
        self._stop.set()
        super().server_close()

    def serve_line(self, line: bytes, peer: str, reply: Callable[[str], None]) -> None:
        with self._lock:
            answer = (
                self._answer(line.decode(errors="replace"))
                if line.startswith(b"MALMO")
                else self._admit(line, peer)
            )
        if isinstance(answer, str):
            reply(answer)
        elif answer:
            try:
                reply(OK)
                answer.run(self._stop)
            finally:
                self._busy_until = monotonic() + _RESET_SECONDS[self._real_time]

    def _is_free_for(self, experiment: str | None) -> bool:
        holder, until = self._reservation
        return monotonic() >= self._busy_until and (monotonic() >= until or holder == experiment)

    def _answer(self, line: str) -> str | None:
        if line.startswith(RESERVE):
            version, _, experiment, *_ = [*line.removeprefix(RESERVE).split(":", 2), "", ""]
            if self._version not in (None, version):
                expected = f"expected {RESERVE}{self._version}: - check your path"
                return f"{ERROR}VERSIONMISMATCH in reservation string (Got {line}, {expected})"
            if not self._is_free_for(None):
                return BUSY
            self._reservation = (experiment, monotonic() + _RESERVED_SECONDS)
            return OK
        if line == CANCEL:
            was_reserved, self._reservation = monotonic() < self._reservation[1], ("", 0.0)
            return OK if was_reserved else f"{ERROR}There is no reservation to cancel."
        if line == "MALMO_KILL_CLIENT":
            return f"{ERROR}NOTKILLABLE" if self._is_free_for(None) else BUSY
        return "MALMONOSERVER" if line.startswith("MALMO_FIND_SERVER") else None

    def _admit(self, line: bytes, peer: str) -> Session | str | None:
        try:
            init = parse_xml(line, "the mission")
        except MalmazeError:
            return None  # the mod hangs up on what it cannot parse
        try:
            offered, experiment = init.text("PlatformVersion", ""), init.needs("ExperimentUID").text()
            if self._version not in (None, offered):
                return f"{ERROR}VERSIONMISMATCH (Got {offered}, expected {self._version})"
            if not self._is_free_for(experiment):
                return BUSY
            self._reservation = ("", 0.0)
            seed = self._rng.getrandbits(48)
            game = Game(self._read(init.needs("Mission"), seed), self._kept, seed)
            session = Session(line, init, peer, game, self._real_time, self._tell, self._awkward)
        except MalmazeError as error:
            self._tell(f"Refused {error}", every_time=True)  # AgentHost throws the reason away
            return f"{ERROR}{error}"
        self._busy_until = float("inf")
        return session

    def _read(self, root: Node, seed: int) -> Mission:
        text = etree.tostring(root.element)
        if self._last is None or self._last[0] != text or self._last[1].is_random:
            self._last = (text, read_mission(root, seed, self._world))
            for note in self._last[1].notes:
                self._tell(note)
        return self._last[1]

    def _tell(self, text: str, every_time: bool = False) -> None:
        """A mission arrives on one line, so its line numbers tell nothing."""
        if self._log and (every_time or text not in self._told):
            if len(self._told) >= _REMEMBERED_NOTES:
                self._told.clear()
            self._told.add(text)
            self._log(text.replace(", line 1:", ":", 1))
