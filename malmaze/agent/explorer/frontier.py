"""Which untried motions are worth trying, and in what order. No proof rests on this."""

from heapq import heapify, heappop, heappush, heapreplace
from math import inf
from random import Random

from ...missions.model.actions import MOTIONS
from ...missions.model.routes import FINISH
from .known_graph import KnownGraph, Probe
from .optimism import Optimism
from .retry_budget import RetryBudget
from .risk import Risk

TOLERANCE = 1e-6
# Prices, as fractions of a run.
_LEAST_PROMISING = 0.5
_AT_THE_START = 0.1
_STEP = 0.01


class Frontier:
    """A probe's score is its chance of ending the run, plus a little for being unpromising."""

    def __init__(self, graph: KnownGraph, risk: Risk, sight: int, seed: int):
        self._graph, self._risk, self._sight = graph, risk, sight
        self._random = Random(seed)
        self.retry_budget = RetryBudget(graph.rules.has_chance)
        self.step_price = max(1 / graph.rules.max_steps, _STEP)
        self.optimism: Optimism | None = None
        self.delay = 0.0  # what zombies and the step limit add to the best known route
        self._best_hope = 0.0
        self._hopes: dict[Probe, float] = {}
        self._tie_breakers: list[float] = []
        self._heap: list[tuple[float, int, int]] = []
        self._listed = 0
        self._farthest = 1

    def rebuild(self, optimism: Optimism | None = None) -> None:
        graph = self._graph
        self._list_new_cells()
        probes = [(cell, motion) for cell, motions in enumerate(graph.open) for motion in motions]
        if optimism:
            self.optimism = optimism
            self._hopes = {probe: optimism.probe_cost(*probe) for probe in probes}
            self._best_hope = min(
                (graph.cost[cell] + hope for (cell, _), hope in self._hopes.items()), default=0
            )
        self._heap = [(score, *probe) for probe in probes if (score := self.score(*probe)) < inf]
        heapify(self._heap)

    def top(self) -> tuple[float, int, int] | None:
        self._list_new_cells()
        heap = self._heap
        while heap:
            listed, cell, motion = heap[0]
            score = inf if self._graph.outcomes[cell][motion] else self.score(cell, motion)
            if score == inf:
                heappop(heap)
            elif score > listed + 0.02:
                heapreplace(heap, (score, cell, motion))
            else:
                return score, cell, motion
        return None

    def drop_top(self) -> None:
        heappop(self._heap)

    def score(self, cell: int, index: int) -> float:
        graph = self._graph
        if self.retry_budget.spent and (cell, index) in self.retry_budget.spent:
            return inf
        x, y, z = graph.positions[cell]
        if self.optimism is None:
            # Goals tend to lie far from the start.
            start_x, _, start_z = graph.positions[0]
            dullness = _AT_THE_START * (1 - (abs(x - start_x) + abs(z - start_z)) / self._farthest)
        else:
            hope = self._hopes.get((cell, index))
            if hope is None:
                hope = self._hopes[cell, index] = self.optimism.probe_cost(cell, index)
            hope += graph.cost[cell]
            to_beat = graph.cost[FINISH] + self.delay
            if hope >= to_beat - 100 * TOLERANCE:
                return inf
            dullness = (
                _LEAST_PROMISING
                * max(0.0, hope - self._best_hope)
                / max(to_beat - self._best_hope, TOLERANCE)
            )
        return self._danger(x, y, z, index) + dullness + self._tie_breakers[cell * 4 + index % 4]

    def _danger(self, x: int, y: int, z: int, index: int) -> float:
        motion, beliefs = MOTIONS[index], self._graph.beliefs
        top, landing, blind = y + motion.rise, None, 0
        for distance in range(1, motion.reach + 1):
            belief = beliefs[x + motion.dx * distance, z + motion.dz * distance]
            free = belief.knows_free(top)
            if free is False:
                break
            landing, blind = belief, blind + (free is None and distance < motion.reach)
        reluctance = 0.02 * motion.rise + 0.3 * blind
        if landing is None or (motion.reach <= self._sight):
            return reluctance
        if known := landing.known_landing(top) or landing.landings.get(y):
            return reluctance + (1.0 if known.ending else 0.3 * (self.optimism is None))
        if landing.lowest > y or y in landing.bumps:  # it has been bumped into, so it is solid
            return reluctance
        return reluctance + self._risk(landing.place)

    def _list_new_cells(self) -> None:
        graph = self._graph
        start_x, _, start_z = graph.positions[0]
        for cell in range(self._listed, len(graph.positions)):
            x, _, z = graph.positions[cell]
            self._farthest = max(self._farthest, abs(x - start_x) + abs(z - start_z))
            self._tie_breakers += [0.005 * self._random.random() for _ in range(4)]
            for motion in graph.open[cell]:
                if (score := self.score(cell, motion)) < inf:
                    heappush(self._heap, (score, cell, motion))
        self._listed = len(graph.positions)
