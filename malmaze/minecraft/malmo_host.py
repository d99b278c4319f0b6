"""A host on top of Malmo's own compiled AgentHost."""

import importlib
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep
from typing import Any

from ..missions.errors import MalmazeError
from .control import find_version
from .messages import (
    DIAL_SECONDS,
    SILENCE_SECONDS,
    START_SECONDS,
    Ended,
    Tick,
    brief,
    no_dial_back,
    read_control,
    read_tick,
)
from .wire import Address, Dropped

_POLL_SECONDS = 0.001  # AgentHost has no call that blocks
_AGENT_PORTS = range(10000, 11001)  # from which AgentHost picks those that it listens on


def _import_binding() -> Any:
    # The official package holds the module; the other builds put it on the path.
    for name in ("malmo.MalmoPython", "MalmoPython"):
        with suppress(ImportError):
            return importlib.import_module(name)
    raise MalmazeError(
        "--binding malmo needs MalmoPython, which is not installed; leave the option out to do without"
    )


def _has_incoming_connection() -> bool:
    """AgentHost reports no connections, and the mod is silent while it builds a world, so ask the system."""
    import psutil  # type: ignore[import-untyped]

    sockets = [each for each in psutil.Process().net_connections("tcp") if each.laddr]
    listening = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
    connected = {each.laddr.port for each in sockets if each.status == psutil.CONN_ESTABLISHED}
    return any(port in _AGENT_PORTS for port in listening & connected)


class MalmoHost:
    def __init__(self, address: Address):
        self.address = address
        self._malmo = _import_binding()
        self._host: Any = None
        self._ticks: deque[Tick] = deque()
        self._ended: Ended | None = None
        self._has_begun = self._has_dialled = False

    def start(self, mission: bytes) -> None:
        malmo = self._malmo
        if self._host is None:
            self._version = find_version(self.address)  # AgentHost gives one error for every cause
            self._host = malmo.AgentHost()
            self._host.setObservationsPolicy(malmo.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
        pool = malmo.ClientPool()
        pool.add(malmo.ClientInfo(socket.gethostbyname(self.address.host), self.address.port))
        self._ticks.clear()
        self._ended, self._has_begun = None, False
        try:
            self._host.startMission(
                malmo.MissionSpec(mission.decode(), True), pool, malmo.MissionRecordSpec(), 0, "malmaze"
            )
        except (malmo.MissionException, RuntimeError) as error:
            cause = f"it is busy, or its version {self._version} is not the binding's ({brief(str(error))})"
            raise Dropped(cause) from None
        dial_by = monotonic() + DIAL_SECONDS
        self._poll(lambda: self._has_begun or self._ended or monotonic() > dial_by, START_SECONDS)
        if not (self._has_begun or self._ended or _has_incoming_connection()):
            raise no_dial_back(self.address, self._has_dialled)
        self._has_dialled = True
        self._poll(lambda: self._has_begun or self._ended, START_SECONDS)

    def send(self, commands: list[str]) -> None:
        self._host.sendCommand("\n".join(commands))

    def receive(self) -> Tick | Ended:
        self._poll(lambda: self._ticks or self._ended, SILENCE_SECONDS)
        return self._ended if self._ended and not self._ticks else self._ticks.popleft()

    def close(self) -> None:
        if self._host and self._host.peekWorldState().is_mission_running:
            self._host.sendCommand("quit")
            self._host = None  # one that has lost its client would refuse every new mission

    def _poll(self, is_done: Callable[[], object], seconds: float) -> None:
        deadline = monotonic() + seconds
        while not is_done():
            if monotonic() > deadline:
                raise Dropped(f"it sent nothing for {seconds:g} s")
            state = self._host.getWorldState()
            self._has_begun |= state.has_mission_begun
            self._ticks.extend(read_tick(each.text) for each in state.observations)
            for each in state.mission_control_messages:
                if isinstance(message := read_control(each.text.encode()), Ended):
                    self._ended = message
            if not is_done():
                sleep(_POLL_SECONDS)
