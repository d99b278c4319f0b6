"""The loop that joins a learner to an environment. It cannot tell the simulator from Minecraft."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from ..missions.actions import MOTIONS
from ..missions.errors import MalmazeError
from ..missions.movement import Position
from ..missions.rules import Observation, Rules
from ..missions.simulator import Step
from ..missions.solver import tidy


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


def play_runs(environment: Environment, learner: Learner, rules: Rules) -> Iterator[Run]:
    """Runs until the learner is finished, if it ever is."""
    letters, allowed = [action.letter for action in rules.actions], range(len(rules.actions))
    while not getattr(learner, "finished", False):
        before, _ = environment.reset()
        start, total, actions, moves = before.position, 0.0, [], []
        while not before.ending:
            action = learner.act(before)
            if action not in allowed:
                raise MalmazeError(f"the learner chose {action!r}; act must return 0 to {len(letters) - 1}")
            action = int(action)
            after, reward, _, _, info = environment.step(action)
            learner.learn(before, action, reward, after)
            before, total = after, total + reward
            actions.append(letters[action])
            moves.append(MOTIONS[info["motion"]].letter)
        yield Run(tidy(total), before.ending, start, "".join(actions), "".join(moves))
