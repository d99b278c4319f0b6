"""Taking the explorer over known ground in the simulator, many steps at a time.

Most of its steps in a large maze only bring it to its next probe, and teach it nothing. They need no
observation and no choice. A training comes out the same with coasting as without, which is how it is resumed.
"""

from ..missions.model.rules import Observation
from ..missions.model.simulator import Simulator
from .explorer.explorer import Explorer
from .loop import Stretch


class Coaster:
    def __init__(self, simulator: Simulator, explorer: Explorer):
        self._simulator, self._explorer = simulator, explorer
        letters = "".join(action.letter for action in simulator.maze.actions).encode()
        self._to_letters = bytes.maketrans(bytes(range(len(letters))), letters)

    def coast(self, before: Observation) -> Stretch | None:
        actions = self._explorer.routine(before)
        if not actions:
            return None
        rewards = self._simulator.coast(actions)
        if not rewards:
            return None
        after = self._simulator.observe()
        self._explorer.skip(rewards, after)
        return Stretch(bytes(actions[: len(rewards)]).translate(self._to_letters).decode(), rewards, after)
