"""Going after what only luck can reach, by the policy with the best chance of getting there in one run.

That is value iteration with a reward for arriving and no other. Its value is the chance itself, which tells
how long the wait will be.
"""

from collections.abc import Sequence

import numpy as np

from ...missions.model.actions import MOTIONS
from ...missions.model.decision_process import Model
from ...missions.model.transitions import ENDED
from ...missions.model.value_iteration import induce, motions_made
from .known_graph import Probe
from .learned_model import cautious_model
from .memory import Memory

_ARRIVAL = 10_000.0  # large enough that a slim chance still outweighs the planner's wish to hurry
# With a route in hand, a better one is not worth more than this wait.
_SLIMMEST_CHANCE = 1 / 10_000
_MOST_RUNS, _MOST_STEPS = 100_000, 2_000_000


class Expedition:
    """It heads for any of the probes or, without probes, tries to outlive the steps watched so far."""

    def __init__(self, memory: Memory, probes: Sequence[Probe], has_route: bool):
        self.probes, self._memory, self._has_route = probes, memory, has_route
        self._knowledge = self._knowledge_now()
        self._runs = self._steps = 0
        model = self._model()
        self._policy = induce(model, _ARRIVAL)
        chances = dict.fromkeys(probes, 0.0)
        for _, cell, motion, chance in motions_made(model, self._policy):
            if (cell, motion) in chances:
                chances[cell, motion] += chance
        self.chance = sum(chances.values()) if probes else max(0.0, self._policy.value / _ARRIVAL)
        self._aim = f"a run that lasts past step {memory.patrol_model.until:,}, to watch the zombies"
        if probes:
            cell, motion = max(probes, key=chances.__getitem__)
            self._aim = f"a run that gets to try {MOTIONS[motion].name} from {list(model.positions[cell])}"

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

    def action(self, cell: int, step: int) -> int:
        self._runs += step == 0
        self._steps += 1
        return self._policy.action(cell, step)

    def _knowledge_now(self) -> tuple[object, ...]:
        memory, graph = self._memory, self._memory.graph
        watched = memory.patrol_model.until if memory.patrol_model.visitors else None
        return graph, graph.known, len(graph.positions), len(memory.inference.ambiguous), watched

    def _model(self) -> Model:
        model, rules = cautious_model(self._memory), self._memory.rules
        free_actions = tuple(
            action._replace(variants=tuple(variant._replace(cost=0.0) for variant in action.variants))
            for action in rules.actions
        )
        rules = rules._replace(actions=free_actions, zombie_reward=0.0, cut_off_reward=0.0)
        if not self.probes:
            rules = rules._replace(max_steps=self._memory.patrol_model.until + 1, cut_off_reward=_ARRIVAL)
        wins = np.zeros_like(model.wins)
        for cell, motion in self.probes:
            model.targets[motion, cell], wins[motion, cell] = ENDED, True
        return model._replace(rules=rules, payoffs=np.zeros_like(model.payoffs), wins=wins)
