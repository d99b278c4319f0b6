"""The loop that joins a learner to an environment. It cannot tell the simulator from Minecraft."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add
from typing import Any, NamedTuple, Protocol

from ..missions.errors import MalmazeError
from ..missions.model.actions import MOTIONS
from ..missions.model.exact_solver import tidy
from ..missions.model.rules import Observation, Rules
from ..missions.model.simulator import Step
from ..missions.world.area import Position


class Learner(Protocol):
    """Built as `Learner(rules, settings)`. `finished`, `best_action` and `q_table` are optional extras."""

    def act(self, observation: Observation) -> int: ...

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None: ...


class Environment(Protocol):
    def reset(self) -> tuple[Observation, dict[str, Any]]: ...

    def step(self, action: int) -> Step: ...


class Run(NamedTuple):
    reward: float
    ending: str
    start: Position
    actions: str  # one letter a step, for what the learner chose
    moves: str  # the same, for what chance made of it


class Stretch(NamedTuple):
    """Steps in which nothing happened but that the agent moved and was charged."""

    letters: str
    rewards: list[float]
    after: Observation


def checked(action: Any, actions: int, method: str) -> int:
    if type(action) is int and 0 <= action < actions:  # as nearly all are
        return action
    if getattr(action, "ndim", 0) or action not in range(actions):
        raise MalmazeError(f"the learner chose {action!r}; {method} must return 0 to {actions - 1}")
    return int(action)


def has_finished(learner: Learner) -> bool:
    finished = getattr(learner, "finished", False)
    return bool(finished() if callable(finished) else finished)


def play_runs(
    environment: Environment,
    learner: Learner,
    rules: Rules,
    at_least: int = 0,
    coast: Callable[[Observation], Stretch | None] | None = None,
) -> Iterator[Run]:
    """Episodes until the learner is finished, if it ever is. `coast` may take many plain steps at once."""
    letters = [action.letter for action in rules.actions]
    while at_least > 0 or not has_finished(learner):
        at_least -= 1
        before, _ = environment.reset()
        start, total, actions, moves = before.position, 0.0, [], []
        while not before.ending:
            if coast and (stretch := coast(before)):
                before, total = stretch.after, reduce(add, stretch.rewards, total)
                actions.append(stretch.letters)
                moves.append(stretch.letters)
            action = checked(learner.act(before), len(letters), "act")
            after, reward, _, _, info = environment.step(action)
            learner.learn(before, action, reward, after)
            before, total = after, total + reward
            actions.append(letters[action])
            moves.append(MOTIONS[info["motion"]].letter)
        chosen = "".join(actions)
        yield Run(tidy(total), before.ending, start, chosen, chosen if moves == actions else "".join(moves))
