"""What a learner's final policy is really worth, worked out on the true maze."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..missions.expectation import NEGLIGIBLE
from ..missions.maze import Maze
from ..missions.movement import GOAL, Position
from ..missions.rules import Observation
from ..missions.simulator import Simulator
from ..missions.solver import tidy
from .loop import checked

Trail = tuple["Trail", int, Position] | None
PolicyTable = dict[tuple[int, Position], int]  # the action for each step and cell that the policy can meet


class Grade(NamedTuple):
    actions: list[str]
    path: list[Position]
    reward: float | None
    policy: PolicyTable


class _Branch(NamedTuple):
    chance: float
    mishaps: int
    trail: Trail  # the way here with the fewest mishaps


def grade(maze: Maze, best_action: Callable[[Observation], int], sight: int) -> Grade:
    """Follow every way that chance can fall. The route is the one on which it interferes least."""
    simulator = Simulator(maze, sight)
    table = maze.transitions
    branches: dict[tuple[int, frozenset[Hashable]], _Branch] = {(0, frozenset()): _Branch(1.0, 0, None)}
    policy: PolicyTable = {}
    expected, best_finish = 0.0, None
    for step in range(maze.max_steps):
        following: dict[tuple[int, frozenset[Hashable]], _Branch] = {}
        for (cell, paid), (chance, mishaps, trail) in branches.items():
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
                    chance * variant.chance, mishaps + mishap, (trail, action, simulator.outcome.position)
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
        return Grade([], [], None, {})
    actions, path, trail = [], [], best_finish.trail
    while trail:
        trail, action, position = trail
        actions.append(maze.actions[action].name)
        path.append(position)
    reward = round(expected, 5) + 0.0 if maze.rules.has_chance else tidy(expected)
    return Grade(actions[::-1], [maze.starts[0], *path[::-1]], reward, policy)
