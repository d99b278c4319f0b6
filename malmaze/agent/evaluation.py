"""What a policy is really worth, worked out on the true maze."""

from collections.abc import Callable
from typing import NamedTuple

from ..missions.errors import MalmazeError
from ..missions.model.exact_solver import best_actions
from ..missions.model.maze import Maze
from ..missions.model.rules import FULL_LIFE, Observation
from ..missions.model.simulator import Simulator
from ..missions.model.states import State
from ..missions.model.value_iteration import NEGLIGIBLE
from ..missions.world.area import Position
from .loop import checked

Trail = tuple["Trail", int, Position] | None
PolicyKey = tuple[int, Position] | tuple[int, Position, int]
PolicyTable = dict[PolicyKey, int]  # the action for each step and state that the policy can meet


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


def policy_key(observation: Observation) -> PolicyKey:
    """The step and position, and the situation unless that is 0."""
    if situation := observation.situation:
        return observation.step, observation.position, situation
    return observation.step, observation.position


def evaluate(maze: Maze, best_action: Callable[[Observation], int], sight: int) -> Evaluation:
    def choose(_: State, observation: Observation) -> int:
        return checked(best_action(observation), len(maze.actions), "best_action")

    return _follow(Simulator(maze, sight), choose)


def exact_route(maze: Maze) -> Evaluation:
    """The solver's policy, reported as a learner's would be."""
    if maze.random_start:
        raise MalmazeError(f"{maze.file}: every run starts somewhere else, so there is no one route")
    best_action = best_actions(maze)
    return _follow(Simulator(maze), lambda state, observation: best_action(state, observation.step))


def _follow(simulator: Simulator, choose: Callable[[State, Observation], int]) -> Evaluation:
    """Follow every way that chance can fall, from every start. The route has the fewest mishaps."""
    maze, success = simulator.maze, simulator.maze.rules.success
    branches = {
        State(cell, FULL_LIFE, 0): _Branch(1 / len(maze.starts), 0, start, None)
        for cell, start in enumerate(maze.starts)
    }
    policy: PolicyTable = {}
    expected, best_finish = 0.0, None
    for step in range(maze.max_steps):
        following: dict[State, _Branch] = {}
        for state, (chance, mishaps, start, trail) in branches.items():
            simulator.place(state.cell, step, state.life, state.collected)
            observation = simulator.observe()
            action = policy[policy_key(observation)] = choose(state, observation)
            for mishap, variant in enumerate(maze.actions[action].variants):
                simulator.place(state.cell, step, state.life, state.collected)
                expected += chance * variant.chance * simulator.advance(action, mishap)
                way = (trail, action, simulator.position)
                branch = _Branch(chance * variant.chance, mishaps + mishap, start, way)
                if simulator.ending == success:
                    if best_finish is None or branch.mishaps < best_finish.mishaps:
                        best_finish = branch
                elif not simulator.ending:
                    after = State(simulator.cell, simulator.life, simulator.collected)
                    if other := following.get(after):
                        kept = branch if branch.mishaps < other.mishaps else other
                        branch = kept._replace(chance=branch.chance + other.chance)
                    following[after] = branch
        branches = {state: branch for state, branch in following.items() if branch.chance > NEGLIGIBLE}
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
