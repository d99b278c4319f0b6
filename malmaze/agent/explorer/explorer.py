"""The explorer: it spends thought to save episodes.

It is a model-based learner that explores by optimism under uncertainty, like R-max, but it learns blocks
rather than transitions, so one step tells it of many. It has three parts:

- the memory, which holds what has been learned;
- the pilot, which chooses the moves within an episode;
- the strategy, which says between episodes what the next one is for, or that none is needed. Without chance
  that is a proof of the best route, and under chance an audit of the best policy.
"""

from ...missions.model.rules import Observation, Rules
from ..q_learning import QTable
from ..settings import Settings
from .audit import PolicyAudit
from .memory import Memory
from .packed_table import PackedTable
from .pilot import Pilot
from .proof import RouteProof


class Explorer:
    """Its parts are made at the first observation, which tells where the start is."""

    memory: Memory

    def __init__(self, rules: Rules, settings: Settings):
        self._rules, self._settings = rules, settings
        self._strategy: RouteProof | PolicyAudit | None = None

    @property
    def finished(self) -> bool:
        return self._strategy is not None and self._strategy.finished

    @property
    def proved(self) -> bool:
        """Whether no better route exists."""
        return self._strategy is not None and self._strategy.proved

    @property
    def confidence(self) -> float | None:
        """Under chance, how sure it is that its policy is near the optimum."""
        return self._strategy.confidence if self._strategy else None

    @property
    def waiting_for(self) -> str | None:
        """The stroke of luck without which it cannot go on."""
        return self._strategy.waiting_for if self._strategy else None

    @property
    def q_table(self) -> QTable:
        return self._strategy.packed_table.unpacked() if self._strategy else QTable()

    @property
    def packed_table(self) -> PackedTable | QTable:
        return self._strategy.packed_table if self._strategy else QTable()

    def best_action(self, observation: Observation) -> int:
        return self._strategy.best_action(observation) if self._strategy else 0

    def act(self, observation: Observation) -> int:
        if self._strategy is None:
            self.memory = Memory(self._rules, observation)
            self._strategy = self._start_on_the_graph()
        if self._strategy.finished:
            return self._strategy.best_action(observation)
        return self._strategy.act(self._pilot, observation)

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        assert self._strategy, "it learns only from its own actions"
        self.memory.digest(before, action, reward, after)
        if not self._pilot.is_dozing(before.step):
            self.memory.look(after)
        self._strategy.note_step(before, action, reward, after)
        if self.memory.graph is not self._pilot.graph:
            self._strategy = self._start_on_the_graph()
        if after.ending:
            self._pilot.end_run()
            self._strategy.end_run(after)
            if not self._strategy.finished:
                self._strategy.plan_run(self._pilot)

    def routine(self, observation: Observation) -> list[int]:
        """The next actions, as far as they can teach nothing and change no plan."""
        if not isinstance(self._strategy, RouteProof) or self._strategy.finished:
            return []
        if not (moves := self._pilot.routine(observation)):
            return []
        action_for, width = self.memory.graph.action_for, self.memory.graph.width
        if moves[0] == moves[-1] and moves.count(moves[0]) == len(moves):  # a long wait
            return [action_for[moves[0] % width]] * len(moves)
        return [action_for[move % width] for move in moves]

    def skip(self, rewards: list[float], after: Observation) -> None:
        """In place of `act` and `learn`, for the first actions of the routine."""
        assert isinstance(self._strategy, RouteProof)
        moves = self._pilot.skip(len(rewards))
        self.memory.digest_routine(moves, after)
        self._strategy.note_routine(moves, rewards)

    def _start_on_the_graph(self) -> RouteProof | PolicyAudit:
        """A graph that is drawn afresh numbers its cells anew, so no plan outlives it."""
        self._pilot = Pilot(self.memory, self._settings)
        return PolicyAudit(self.memory) if self._rules.has_chance else RouteProof(self.memory)
