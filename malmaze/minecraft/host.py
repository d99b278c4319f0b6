"""The missions of malmaze's own live runs, through our AgentHost or Malmo's compiled one."""

import re
from collections import deque
from collections.abc import Callable
from time import monotonic

from ..missions.errors import MalmazeError
from .binding import client_end
from .hosts.genuine import GenuineHost
from .hosts.own import OwnHost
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


class Host:
    def __init__(self, address: Address, binding_name: str = "python"):
        if binding_name not in BINDINGS:
            raise MalmazeError(f"unknown binding {binding_name!r}; use {' or '.join(BINDINGS)}")
        self.address = address
        self._agent_host = GenuineHost(address) if binding_name == "malmo" else OwnHost(address)
        self._mission: bytes | None = None
        self._has_dialled = self.has_played = False

    def start(self, mission: bytes) -> None:
        """Return once the mission has begun."""
        self.close()
        self._ticks: deque[Tick] = deque()
        self.payments: deque[Payment] = deque()
        self._closing: Closing | None = None
        self._failure: str | None = None
        self._has_begun, self._reward = False, 0.0
        if mission != self._mission:
            self._mission, self._text = mission, mission.decode()
            named = map(int, re.findall(rb'dimension="\s*([-+]?\d+)', mission))
            self._dimensions = [*{0, *named} - {COUNTING_DIMENSION}, COUNTING_DIMENSION]
        self._agent_host.load(self._text)
        try:
            self._agent_host.start()
        except RuntimeError as error:
            if isinstance(error.__cause__, MalmazeError):
                raise error.__cause__ from None
            raise Dropped(f"it is busy, or its version is not the binding's ({brief(str(error))})") from None
        if isinstance(self._agent_host, GenuineHost):
            self._await_dial_back(self._agent_host)
        self._poll(lambda: self._has_begun, START_SECONDS)
        if not self._has_begun:
            self._ending()
            raise Dropped("it ended the mission before it began")
        self.has_played = True

    def send(self, commands: list[str]) -> None:
        self._agent_host.send("\n".join(commands))

    def receive(self) -> Tick | Ended:
        self._poll(lambda: self._ticks, SILENCE_SECONDS)
        return self._ticks.popleft() if self._ticks else self._ending()

    def has_news(self) -> bool:
        """Whether `receive` would return at once."""
        if not self._ticks:
            self._read(0)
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
        self._agent_host.leave()

    def _await_dial_back(self, genuine: GenuineHost) -> None:
        dial_by = monotonic() + client_end.DIAL_SECONDS
        self._poll(lambda: self._has_begun or monotonic() > dial_by, START_SECONDS)
        if not (self._has_begun or self._closing or genuine.has_incoming_connection()):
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
            self._read(left)

    def _read(self, seconds: float) -> None:
        has_begun, observations, rewards, messages, errors = self._agent_host.await_news(
            self._dimensions, seconds
        )
        self._has_begun |= has_begun
        self._ticks.extend(map(read_tick, observations))
        for *amounts, commands in rewards:
            amount = sum(amounts)
            self.payments.append(Payment(amount, round(commands)))
            self._reward += amount
        for text in messages:
            if "<MissionEnded" in text and isinstance(last := read_control(text.encode()), Closing):
                self._closing = last
        for text in errors:
            if "ended abnormally" in text:
                self._failure = text.partition(": ")[2]
