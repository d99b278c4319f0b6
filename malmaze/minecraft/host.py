"""The missions of malmaze's own live runs, through our AgentHost or Malmo's compiled one."""

import importlib
import re
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep
from typing import Any

from ..missions.errors import MalmazeError
from . import binding
from .binding import client_end
from .control import find_version
from .messages import (
    COUNTING_DIMENSION,
    Closing,
    Ended,
    Payment,
    Tick,
    brief,
    no_dial_back,
    read_control,
    read_tick,
)
from .wire import Address, Dropped

BINDINGS = ("python", "malmo")
SILENCE_SECONDS = 20  # a running client speaks every tick
START_SECONDS = 120  # building a new world can take this long
_POLL_SECONDS = 0.001  # the compiled AgentHost has no call that blocks
_AGENT_PORTS = range(10000, 11001)  # from which it picks those that it listens on


class Host:
    def __init__(self, address: Address, binding_name: str = "python"):
        if binding_name not in BINDINGS:
            raise MalmazeError(f"unknown binding {binding_name!r}; use {' or '.join(BINDINGS)}")
        self.address = address
        self._is_compiled = binding_name == "malmo"
        self._malmo = _import_compiled() if self._is_compiled else binding
        self._end = client_end.ClientEnd(address, reads_in_a_thread=False)
        self._agent_host: Any = None
        self._mission: bytes | None = None
        self._has_dialled = self.has_played = False

    def start(self, mission: bytes) -> None:
        """Return once the mission has begun."""
        self.close()
        malmo = self._malmo
        self._agent_host = self._agent_host or self._new_agent_host()
        self._ticks: deque[Tick] = deque()
        self.payments: deque[Payment] = deque()
        self._closing: Closing | None = None
        self._failure: str | None = None
        self._has_begun, self._reward = False, 0.0
        pool = malmo.ClientPool()
        if self._is_compiled:
            pool.add(malmo.ClientInfo(socket.gethostbyname(self.address.host), self.address.port))
        if mission != self._mission:
            self._mission, self._spec = mission, malmo.MissionSpec(mission.decode(), True)
            named = map(int, re.findall(rb'dimension="\s*([-+]?\d+)', mission))
            self._dimensions = {0, *named} - {COUNTING_DIMENSION}
        try:
            self._agent_host.startMission(self._spec, pool, malmo.MissionRecordSpec(), 0, "malmaze")
        except RuntimeError as error:
            if isinstance(error.__cause__, MalmazeError):
                raise error.__cause__ from None
            raise Dropped(f"it is busy, or its version is not the binding's ({brief(str(error))})") from None
        if self._is_compiled:
            self._await_dial_back()
        self._poll(lambda: self._has_begun, START_SECONDS)
        if not self._has_begun:
            self._ending()
            raise Dropped("it ended the mission before it began")
        self.has_played = True

    def send(self, commands: list[str]) -> None:
        self._agent_host.sendCommand("\n".join(commands))

    def receive(self) -> Tick | Ended:
        self._poll(lambda: self._ticks, SILENCE_SECONDS)
        return self._ticks.popleft() if self._ticks else self._ending()

    def has_news(self) -> bool:
        """Whether `receive` would return at once."""
        if not self._ticks:
            self._read(self._next_state(0))
        return bool(self._ticks) or self.is_over

    @property
    def is_over(self) -> bool:
        return bool(self._closing or self._failure)

    def await_payment(self) -> None:
        """Return once `payments` holds one, or the mission is over."""
        self._poll(lambda: self.payments, SILENCE_SECONDS, "no reward")

    def total_reward(self) -> float:
        """All that the game has paid in a mission that has ended."""
        return self._reward

    def close(self) -> None:
        """Leave the mission, if there is one."""
        if self._agent_host and not self._is_compiled:
            self._agent_host._leave()
            self._agent_host._inbox.open(None)
        elif self._agent_host and self._agent_host.peekWorldState().is_mission_running:
            self._agent_host.sendCommand("quit")
            self._agent_host = None  # one that has lost its client would refuse every new mission

    def _new_agent_host(self) -> Any:
        if self._is_compiled:
            find_version(self.address)  # which names a cause; the compiled host gives one error for all
        agent_host = self._malmo.AgentHost() if self._is_compiled else binding.AgentHost(self._end)
        agent_host.setObservationsPolicy(self._malmo.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
        agent_host.setRewardsPolicy(self._malmo.RewardsPolicy.KEEP_ALL_REWARDS)
        return agent_host

    def _await_dial_back(self) -> None:
        dial_by = monotonic() + client_end.DIAL_SECONDS
        self._poll(lambda: self._has_begun or monotonic() > dial_by, START_SECONDS)
        if not (self._has_begun or self._closing or _has_incoming_connection()):
            raise no_dial_back(self.address, client_end.DIAL_SECONDS, self._has_dialled)
        self._has_dialled = True

    def _ending(self) -> Ended:
        if not self._closing:
            raise Dropped(self._failure)
        return self._closing.ending()

    def _poll(self, is_done: Callable[[], object], seconds: float, missing: str = "nothing") -> None:
        """Until it is done or the mission is over."""
        deadline = monotonic() + seconds
        while not (is_done() or self.is_over):
            if (left := deadline - monotonic()) < 0:
                raise Dropped(f"it sent {missing} for {seconds:g} s")
            self._read(self._next_state(left))

    def _next_state(self, seconds: float) -> Any:
        if self._is_compiled:
            sleep(min(seconds, _POLL_SECONDS))
            return self._agent_host.getWorldState()
        self._agent_host._link.read(seconds)
        return self._agent_host._inbox.take()

    def _read(self, state: Any) -> None:
        self._has_begun |= state.has_mission_begun
        self._ticks.extend(read_tick(each.text) for each in state.observations)
        for each in state.rewards:
            amount = sum(_value(each, dimension) for dimension in self._dimensions)
            self.payments.append(Payment(amount, round(_value(each, COUNTING_DIMENSION))))
            self._reward += amount
        for each in state.mission_control_messages:
            if "<MissionEnded" in each.text and isinstance(last := read_control(each.text.encode()), Closing):
                self._closing = last
        for each in state.errors:
            if "ended abnormally" in each.text:
                self._failure = each.text.partition(": ")[2]


def _value(reward: Any, dimension: int) -> float:
    return float(reward.getValueOnDimension(dimension)) if reward.hasValueOnDimension(dimension) else 0.0


def _import_compiled() -> Any:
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
