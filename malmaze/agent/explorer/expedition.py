"""Going after what only luck can reach, by the policy with the best chance of getting there in one episode.

That is value iteration with a reward for arriving and no other. Its value is the chance itself, which tells
how long the wait will be.
"""

from collections.abc import Sequence

import numpy as np

from ...missions.model.actions import MOTIONS
from ...missions.model.decision_process import Model
from ...missions.model.rules import Observation
from ...missions.model.transitions import ENDED
from ...missions.model.value_iteration import induce, motions_made
from .learned_model import cautious_states, chances_to_try
from .memory import Memory
from .path_tree import Move

_ARRIVAL = 10_000.0  # large enough that a slim chance still outweighs the planner's wish to hurry
# With a route in hand, a better one is not worth more than this wait.
_SLIMMEST_CHANCE = 1 / 10_000
_MOST_RUNS, _MOST_STEPS = 100_000, 2_000_000


class Expedition:
    """It heads for any of the probes or, without probes, tries to outlive the steps watched so far."""

    def __init__(self, memory: Memory, probes: Sequence[Move], has_route: bool):
        self.probes, self._memory, self._has_route = probes, memory, has_route
        self._knowledge = self._knowledge_now()
        self._runs = self._steps = 0
        self._states = cautious_states(memory)
        model = self._model()
        self._policy = induce(model, _ARRIVAL)
        chances = dict.fromkeys(probes, 0.0)
        for _, state, motion, chance in motions_made(model, self._policy):
            if model.wins[motion, state]:
                chances[self._states.move(state, motion)] += chance
        self.chance = sum(chances.values()) if probes else max(0.0, self._policy.value / _ARRIVAL)
        self._aim = f"a run that lasts past step {memory.patrol_model.until:,}, to watch the zombies"
        if probes:
            cell, motion = divmod(max(probes, key=chances.__getitem__), memory.graph.width)
            position = list(memory.graph.positions[cell])
            self._aim = f"a run that gets to try {MOTIONS[motion].name} from {position}"

    def __str__(self) -> str:
        runs = round(1 / self.chance)
        return self._aim + (f" (about 1 in {runs:,})" if runs > 1 else "")

    @property
    def is_current(self) -> bool:
        """Whether nothing has been learned since it was planned."""
        return self._knowledge == self._knowledge_now()

    @property
    def is_worth_going_on(self) -> bool:
        if not self._has_route:
            return self.chance > 0
        return self.chance >= _SLIMMEST_CHANCE and self._runs < _MOST_RUNS and self._steps < _MOST_STEPS

    def action(self, observation: Observation) -> int | None:
        """None once it has learned something, or has come where its policy does not reach."""
        state = self._states.number(self._memory, observation)
        if state is None or not self.is_current:
            return None
        if observation.step == 0:
            self._runs += 1
        self._steps += 1
        return self._policy.action(state, observation.step)

    def _knowledge_now(self) -> tuple[object, ...]:
        memory, graph = self._memory, self._memory.graph
        watched = memory.patrol_model.until if memory.patrol_model.visitors else None
        return graph, graph.known, len(graph.positions), len(memory.inference.ambiguous), watched

    def _model(self) -> Model:
        model, rules = self._states.model, self._memory.rules
        free_actions = tuple(
            action._replace(variants=tuple(variant._replace(cost=0.0) for variant in action.variants))
            for action in rules.actions
        )
        rules = rules._replace(
            actions=free_actions, zombie_reward=0.0, cut_off_reward=0.0, cut_off_by_quota=False
        )
        rules = rules._replace(goals=1)  # arriving is the goal, also in a mission that ends by the clock
        if not self.probes:
            rules = rules._replace(max_steps=self._memory.patrol_model.until + 1, cut_off_reward=_ARRIVAL)
        wins = np.zeros_like(model.wins)
        for state, motion in chances_to_try(self._memory, self._states, set(self.probes)):
            model.targets[motion, state], wins[motion, state] = ENDED, True
        return model._replace(rules=rules, payoffs=np.zeros_like(model.payoffs), wins=wins)
