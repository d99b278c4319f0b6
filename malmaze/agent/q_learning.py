"""The tabular learners, one step at a time. They differ only in their rule, which is in update_rules.py."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from msgspec import Meta

from ..missions import limits
from ..missions.model.movement import CUT_OFF
from ..missions.model.rng import LEARNER, seeded
from ..missions.model.rules import Observation, Rules
from ..missions.world.area import Position
from . import update_rules
from .settings import SCHEDULE, Settings
from .update_rules import TERMINAL, UNDECIDED, Rates, epsilon_greedy, next_epsilon, threshold_for

State = tuple[Position, int]  # the agent's position, and `state_number`
QTable = dict[State, list[float]]
Zombies = tuple[Position, ...]
InitialValue = Annotated[float, Meta(ge=-1e15, le=1e15)] | None  # far from overflowing
_JUMP_VALUE = -2.0


def first_values(rules: Rules, value: float | None = None, jump_value: float | None = None) -> list[float]:
    """Jumps and leaps start lower by default, so that they are tried once the walks have disappointed."""
    if jump_value is None:
        jump_value = _JUMP_VALUE if value is None else value
    return [
        float((value or 0) if action.kind in ("walk", "wait", "forward", "back", "turn") else jump_value)
        for action in rules.actions
    ]


def state_number(rules: Rules, scene: int, situation: int) -> int:
    """One number for all of a state but its position. An episode shows at most one new scene a step."""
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
        if step == len(self.by_step):  # patrols are the same in every episode
            self.by_step.append(self._numbers.setdefault((self._last, zombies), len(self._numbers)))
            self._last = zombies
        return self.by_step[step]


class Rule(NamedTuple):
    """An update rule, and the room that it needs in each state's row."""

    update: Callable[..., None]
    estimates: int = 1  # columns that start at the initial values
    notes: int = 0  # columns after those, which start at 0
    keeps_list: bool = False
    chooses_ahead: bool = False  # it sets `agent.next_action` after every step but an episode's last


@dataclass(slots=True)
class _Table:
    values: list[float]
    slots: list[int]


@dataclass(slots=True)
class _Agent:
    """What a rule may use of the compiled loop's lane."""

    rng: int
    epsilon: float
    threshold: int
    next_action: int = UNDECIDED
    step: int = 0
    first_slot: int = 0
    listed: int = 0


class TabularLearner:
    rule: Rule

    def __init__(
        self,
        rules: Rules,
        settings: Settings,
        initial_value: InitialValue = None,
        initial_jump_value: InitialValue = None,
    ):
        self.scenes = Scenes()
        self.rates = rates_of(settings)
        self._rules, self._actions = rules, len(rules.actions)
        self._has_situations = rules.can_hurt or bool(rules.prizes)
        self.first_row = first_values(rules, initial_value, initial_jump_value) * self.rule.estimates
        self.first_row += [0.0] * self._actions * self.rule.notes
        self._table = _Table(self.first_row.copy(), [])  # that row stands for every state not yet met
        self._rows: dict[State, int] = {}  # where each begins
        self._agent = _Agent(
            seeded(settings.seed, LEARNER), settings.epsilon, threshold_for(settings.epsilon)
        )
        self._episodes_done = 0
        self._update = self.rule.update
        self._latest: Observation | None = None  # an observation comes three times, and is looked up once
        self._latest_row = 0

    @property
    def q_table(self) -> QTable:
        return {state: self._table.values[row : row + self._actions] for state, row in self._rows.items()}

    @property
    def epsilon(self) -> float:
        return self._agent.epsilon

    def act(self, observation: Observation) -> int:
        agent = self._agent
        if agent.next_action != UNDECIDED:
            return agent.next_action
        return epsilon_greedy(self._table.values, agent, self._actions, self._row_seen(observation))

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        agent, here = self._agent, self._row_seen(before)
        following = self._row_seen(after) if after.ending in (None, CUT_OFF) else TERMINAL
        agent.step = before.step
        self._update(self._table, agent, self.rates, self._actions, here, action, reward, following)
        if after.ending:
            agent.next_action = UNDECIDED
            self._episodes_done += 1
            self._set_epsilon(next_epsilon(agent.epsilon, self._episodes_done, self.rates))

    def best_action(self, observation: Observation) -> int:
        row = self._rows.get(self._state(observation), 0)
        values = self._table.values[row : row + self._actions]
        return values.index(max(values))

    def take_over(self, earlier: TabularLearner) -> None:
        """Go on from what another of this class has learned. So does epsilon, under the same schedule."""
        self.scenes, self._table, self._rows = earlier.scenes, earlier._table, earlier._rows
        self._table.values[: len(self.first_row)] = self.first_row
        self._agent.listed = earlier._agent.listed
        if all(getattr(self.rates, name) == getattr(earlier.rates, name) for name in ("epsilon", *SCHEDULE)):
            self._episodes_done = earlier._episodes_done
            self._set_epsilon(earlier._agent.epsilon)

    def set_values(self, state: State, values: list[float]) -> None:
        row = self._row(state)
        self._table.values[row : row + len(values)] = values

    def _set_epsilon(self, epsilon: float) -> None:
        self._agent.epsilon, self._agent.threshold = epsilon, threshold_for(epsilon)

    def _state(self, observation: Observation) -> State:
        number = self.scenes.number(observation.step, observation.zombies)
        if self._has_situations or observation.heading:
            number = state_number(self._rules, number, observation.situation)
        return observation.position, number

    def _row_seen(self, observation: Observation) -> int:
        if observation is not self._latest:
            self._latest, self._latest_row = observation, self._row(self._state(observation))
        return self._latest_row

    def _row(self, state: State) -> int:
        row = self._rows.get(state)
        if row is None:
            row = self._rows[state] = len(self._table.values)
            self._table.values += self.first_row
            if self.rule.keeps_list:
                self._table.slots += [0] * self._actions
        return row


def rates_of(settings: Settings) -> Rates:
    return Rates(
        float(settings.epsilon),
        float(settings.alpha),
        float(settings.gamma),
        float(settings.epsilon_decay),
        settings.decay_after,
        float(settings.min_epsilon),
    )


class QLearner(TabularLearner):
    rule = Rule(update_rules.q_learning)


class SarsaLearner(TabularLearner):
    rule = Rule(update_rules.sarsa, chooses_ahead=True)


class ExpectedSarsaLearner(TabularLearner):
    rule = Rule(update_rules.expected_sarsa)


class DoubleQLearner(TabularLearner):
    rule = Rule(update_rules.double_q, estimates=3)


class QLambdaLearner(TabularLearner):
    rule = Rule(update_rules.q_lambda, notes=1, keeps_list=True)

    def __init__(
        self,
        rules: Rules,
        settings: Settings,
        initial_value: InitialValue = None,
        initial_jump_value: InitialValue = None,
        lambda_: Annotated[float, Meta(ge=0, le=1)] = 0.8,
    ):
        super().__init__(rules, settings, initial_value, initial_jump_value)
        self.rates = self.rates._replace(own=(float(lambda_),))


class DynaQLearner(TabularLearner):
    rule = Rule(update_rules.dyna_q, notes=3, keeps_list=True)

    def __init__(
        self,
        rules: Rules,
        settings: Settings,
        initial_value: InitialValue = None,
        initial_jump_value: InitialValue = None,
        planning_steps: Annotated[int, Meta(ge=0, le=limits.PLANNING_STEPS)] = 10,
    ):
        super().__init__(rules, settings, initial_value, initial_jump_value)
        self.rates = self.rates._replace(own=(planning_steps,))
