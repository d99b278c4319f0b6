"""Taking the explorer over known ground in the simulator, many steps at a time.

Most of its steps in a large maze only bring it to its next probe, and teach it nothing. They need no
observation and no choice. A training comes out the same with coasting as without, which is how it is resumed.
"""

from ..missions.model.rules import Observation
from ..missions.model.simulator import Simulator
from .explorer.explorer import Explorer
from .loop import Stretch


def coast(simulator: Simulator, explorer: Explorer, before: Observation) -> Stretch | None:
    actions = explorer.routine(before)
    if not actions:
        return None
    positions, rewards = simulator.coast(actions)
    if not positions:
        return None
    after = simulator.observe()
    explorer.skip(positions, rewards, after)
    letters = [action.letter for action in simulator.maze.rules.actions]
    return Stretch("".join([letters[action] for action in actions[: len(rewards)]]), rewards, after)
