"""The loop that joins a learner to an environment. It cannot tell the simulator from Minecraft."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any, NamedTuple, Protocol

from ..missions.actions import MOTIONS
from ..missions.errors import MalmazeError
from ..missions.movement import Position
from ..missions.rules import Observation
from ..missions.simulator import Step
from ..missions.solver import tidy
from .settings import Settings


class Learner(Protocol):
    """Built as `Learner(rules, settings)`. `finished`, `best_action` and `q_table` are optional extras."""

    def act(self, observation: Observation) -> int: ...

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None: ...


class Environment(Protocol):
    def reset(self, *, seed: int | None = None) -> tuple[Observation, dict[str, Any]]: ...

    def step(self, action: int) -> Step: ...


class Run(NamedTuple):
    reward: float
    ending: str
    start: Position
    moves: str  # one letter a step, for the motion that came out


def play_runs(environment: Environment, learner: Learner, settings: Settings, actions: int) -> Iterator[Run]:
    allowed = range(actions)
    for number in islice(count(), settings.runs):
        before, _ = environment.reset(seed=None if number else settings.seed)
        start, total, moves = before.position, 0.0, []
        while not before.ending:
            action = learner.act(before)
            if action not in allowed:
                raise MalmazeError(f"{settings.agent} chose the action {action!r}; act must return 0 to {actions - 1}")
            after, reward, _, _, info = environment.step(action)
            learner.learn(before, action, reward, after)
            before, total = after, total + reward
            moves.append(MOTIONS[info["motion"]].letter)
        yield Run(tidy(total), before.ending, start, "".join(moves))
        if getattr(learner, "finished", False):
            return
