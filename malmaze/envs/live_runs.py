"""A client that plays an environment's runs. It is connected to at the first reset."""

from contextlib import ExitStack
from typing import Any

from ..minecraft.wire import Address
from ..missions.model.simulator import Simulator


class LiveRuns:
    def __init__(self, address: str):
        Address.parse(address)  # a wrong one is refused at once
        self._address, self._connection = address, ExitStack()
        self._join: Any = None
        self._environment: Any = None

    def begin(self, simulator: Simulator) -> None:
        """Restart the simulator, and the game with it."""
        if self._join is None:
            from ..agent.live.environment import connected

            self._join = self._connection.enter_context(connected(self._address))
        self._environment = self._join(simulator)
        self._environment.reset()

    def advance(self, action: int) -> float:
        """Step the simulator, and return when the game has done the same."""
        reward: float = self._environment.step(action)[1]
        return reward

    def close(self) -> None:
        self._connection.close()
        self._join = None
