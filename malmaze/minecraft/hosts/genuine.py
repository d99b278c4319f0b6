"""Malmo's compiled AgentHost, in a process of the Python that it was built for. `relay.py` runs there."""

import json
import os
import socket
import subprocess
import sys
import weakref
from contextlib import suppress
from time import sleep
from typing import Any

from ...missions.errors import MalmazeError
from ..control import find_version
from ..wire import Address, Dropped
from . import relay

PYTHON_VARIABLE = "MALMAZE_MALMO_PYTHON"
_ADVICE = f"set {PYTHON_VARIABLE} to a Python that has it, or leave the option out to do without"
_POLL_SECONDS = 0.001  # the compiled AgentHost has no call that blocks
_LEAVING_SECONDS = 2
_AGENT_PORTS = range(10000, 11001)  # from which it picks those that it listens on


class GenuineHost:
    def __init__(self, address: Address):
        self._address, self._has_found_client = address, False
        self._launch()

    def load(self, mission: str) -> None:
        if not self._end_process.alive:
            self._launch()
        try:
            self._ask("load", mission)
        except RuntimeError as error:
            raise MalmazeError(f"Malmo's bindings cannot read the mission: {error}") from None

    def start(self) -> None:
        if not self._has_found_client:
            find_version(self._address)  # which names a cause; the compiled host gives one error for all
        self._has_found_client = False
        self._ask("start", (socket.gethostbyname(self._address.host), self._address.port))
        self._has_found_client = True

    def send(self, commands: str) -> None:
        self._ask("send", commands)

    def await_news(self, dimensions: list[int], seconds: float) -> Any:
        sleep(min(seconds, _POLL_SECONDS))
        return self._ask("news", dimensions)

    def leave(self) -> None:
        with suppress(Dropped):
            self._ask("leave")

    def has_incoming_connection(self) -> bool:
        """AgentHost reports none, and the mod is silent while it builds a world, so ask the system."""
        import psutil  # type: ignore[import-untyped]

        process = psutil.Process(self._process.pid)
        family = [process, *process.children()]  # on Windows, a virtual environment's Python starts another
        sockets = [each for member in family for each in member.net_connections("tcp") if each.laddr]
        listening = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
        connected = {each.laddr.port for each in sockets if each.status == psutil.CONN_ESTABLISHED}
        return any(port in _AGENT_PORTS for port in listening & connected)

    def _launch(self) -> None:
        python = os.environ.get(PYTHON_VARIABLE) or sys.executable
        try:
            self._process = subprocess.Popen(
                [python, relay.__file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            self._end_process = weakref.finalize(self, _end, self._process)
            self._ask()
        except (OSError, RuntimeError, Dropped) as error:
            raise MalmazeError(
                f"--binding malmo needs MalmoPython, which {python} cannot load ({error}); {_ADVICE}"
            ) from None

    def _ask(self, *request: object) -> Any:
        """The relay's answer, or without a request its greeting. Malmo's errors are RuntimeErrors."""
        assert self._process.stdout
        try:
            if request:
                print(json.dumps(request), file=self._process.stdin, flush=True)
            result, error = json.loads(self._process.stdout.readline())
        except OSError, ValueError:
            self._end_process()
            raise Dropped("the process of Malmo's bindings has ended") from None
        except KeyboardInterrupt:
            self._end_process()  # or its answer would be taken for that to the next request
            raise
        if error is not None:
            raise RuntimeError(error)
        return result


def _end(process: subprocess.Popen[str]) -> None:
    """The relay leaves its mission when its input ends."""
    with process, suppress(subprocess.TimeoutExpired):
        try:
            process.communicate(timeout=_LEAVING_SECONDS)
        finally:
            process.kill()
