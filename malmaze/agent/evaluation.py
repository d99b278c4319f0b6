"""What a learner's final policy is really worth, worked out on the true maze."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..missions.model.maze import Maze
from ..missions.model.movement import GOAL
from ..missions.model.rules import Observation
from ..missions.model.simulator import Simulator
from ..missions.model.value_iteration import NEGLIGIBLE
from ..missions.world.area import Position
from .loop import checked

Trail = tuple["Trail", int, Position] | None
PolicyTable = dict[tuple[int, Position], int]  # the action for each step and cell that the policy can meet


class Evaluation(NamedTuple):
    actions: list[str]
    path: list[Position]
    reward: float | None
    policy: PolicyTable


class _Branch(NamedTuple):
    chance: float
    mishaps: int
    start: Position
    trail: Trail  # the way here with the fewest mishaps


def evaluate(maze: Maze, best_action: Callable[[Observation], int], sight: int) -> Evaluation:
    """Follow every way that chance can fall, from every start. The route has the fewest mishaps."""
    simulator = Simulator(maze, sight)
    table = maze.transitions
    branches: dict[tuple[int, frozenset[Hashable]], _Branch] = {
        (cell, frozenset()): _Branch(1 / len(maze.starts), 0, start, None)
        for cell, start in enumerate(maze.starts)
    }
    policy: PolicyTable = {}
    expected, best_finish = 0.0, None
    for step in range(maze.max_steps):
        following: dict[tuple[int, frozenset[Hashable]], _Branch] = {}
        for (cell, paid), (chance, mishaps, start, trail) in branches.items():
            position = table.positions[cell]
            if (step, position) not in policy:
                simulator.place(cell, step, paid)
                policy[step, position] = checked(
                    best_action(simulator.observe()), len(maze.actions), "best_action"
                )
            action = policy[step, position]
            for mishap, variant in enumerate(maze.actions[action].variants):
                simulator.place(cell, step, paid)
                expected += chance * variant.chance * simulator.apply(variant)
                branch = _Branch(
                    chance * variant.chance,
                    mishaps + mishap,
                    start,
                    (trail, action, simulator.outcome.position),
                )
                if simulator.ending == GOAL and (best_finish is None or branch.mishaps < best_finish.mishaps):
                    best_finish = branch
                elif not simulator.ending:
                    key = (simulator.cell, simulator.paid)
                    if other := following.get(key):
                        kept = branch if branch.mishaps < other.mishaps else other
                        branch = kept._replace(chance=branch.chance + other.chance)
                    following[key] = branch
        branches = {key: branch for key, branch in following.items() if branch.chance > NEGLIGIBLE}
        if not branches:
            break
    if best_finish is None:
        return Evaluation([], [], None, {})
    actions, path, trail = [], [], best_finish.trail
    while trail:
        trail, action, position = trail
        actions.append(maze.actions[action].name)
        path.append(position)
    reward = round(expected, decimal_places(maze)) + 0.0
    return Evaluation(actions[::-1], [best_finish.start, *path[::-1]], reward, policy)


def decimal_places(maze: Maze) -> int:
    """As many as the exact solver gives its optimum."""
    return 5 if maze.rules.has_chance else 7
