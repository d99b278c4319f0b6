"""Classic tabular learners, one step at a time."""

from ..missions.model.movement import CUT_OFF
from ..missions.model.rng import LEARNER, next_random, seeded
from ..missions.model.rules import Observation, Rules
from ..missions.world.area import Position
from .primitives import greedy
from .settings import Settings
from .update_rules import choose, next_epsilon, threshold_for, updated

State = tuple[Position, int]  # the agent's position, and `state_number`
QTable = dict[State, list[float]]
Zombies = tuple[Position, ...]


def first_values(rules: Rules) -> list[float]:
    return [
        0.0 if action.kind in ("walk", "wait", "forward", "back", "turn") else -2.0
        for action in rules.actions
    ]


def state_number(rules: Rules, scene: int, situation: int) -> int:
    """One number for all of a state but its position. A run shows at most one new scene a step."""
    return situation * (rules.max_steps + 1) + scene


class Scenes:
    """Numbers each arrangement of the zombies, with the way that they came, in the order first seen."""

    def __init__(self) -> None:
        self.by_step: list[int] = []
        self._numbers: dict[tuple[Zombies, Zombies], int] = {}
        self._last: Zombies = ()

    def number(self, step: int, zombies: Zombies) -> int:
        if not zombies:
            return 0
        if step == len(self.by_step):  # patrols are the same in every run
            self.by_step.append(self._numbers.setdefault((self._last, zombies), len(self._numbers)))
            self._last = zombies
        return self.by_step[step]


class QLearner:
    on_policy = False

    def __init__(self, rules: Rules, settings: Settings):
        self.q_table: QTable = {}
        self.scenes = Scenes()
        self._rules, self._settings = rules, settings
        self._has_situations = rules.can_hurt or bool(rules.prizes)
        self._first_values = first_values(rules)
        self._rng = seeded(settings.seed, LEARNER)
        self._epsilon = settings.epsilon
        self._runs_done = 0
        self._promised: int | None = None

    def act(self, observation: Observation) -> int:
        return self._choose(self._values(observation)) if self._promised is None else self._promised

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        values, future, settings = self._values(before), 0.0, self._settings
        if after.ending in (None, CUT_OFF):
            following = self._values(after)
            if self.on_policy:
                self._promised = self._choose(following)
                future = following[self._promised]
            else:
                future = max(following)
        values[action] = updated(values[action], reward, future, settings.alpha, settings.gamma)
        if after.ending:
            self._promised = None
            self._runs_done += 1
            self._epsilon = next_epsilon(
                self._epsilon, self._runs_done, settings.epsilon_decay, settings.decay_after
            )

    def best_action(self, observation: Observation) -> int:
        values = self.q_table.get(self._state(observation), self._first_values)
        return values.index(max(values))

    def _state(self, observation: Observation) -> State:
        number = self.scenes.number(observation.step, observation.zombies)
        if self._has_situations or observation.heading:
            number = state_number(self._rules, number, observation.situation)
        return observation.position, number

    def _values(self, observation: Observation) -> list[float]:
        state = self._state(observation)
        if state not in self.q_table:
            self.q_table[state] = self._first_values.copy()
        return self.q_table[state]

    def _choose(self, values: list[float]) -> int:
        self._rng = next_random(self._rng)
        _, ties = greedy(values, 0, len(values))
        return choose(ties, len(values), threshold_for(self._epsilon), self._rng)


class SarsaLearner(QLearner):
    on_policy = True
