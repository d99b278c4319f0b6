"""Which untried moves are worth trying, and in what order. No proof rests on this.

A probe's score is its chance of ending the episode, plus a little for being unpromising. So scores are
fractions of an episode, and the lowest goes first. Once a goal is known, a probe that can lead to no better
route is dropped.
"""

from array import array
from dataclasses import dataclass
from functools import cache
from heapq import heapify, heappop, heappush, heapreplace
from math import inf
from random import Random

from ...missions.model.actions import DIRECTIONS, MOTIONS
from ...missions.model.routes import FINISH
from ...missions.world.area import Position
from ..settings import Settings
from .known_graph import motions_in
from .lines import ByLine
from .memory import Memory
from .optimism import Optimism
from .path_tree import Move
from .prize_model import wanted_prizes, worth
from .retry_budget import RetryBudget

TOLERANCE = 1e-6
SAFE_ENOUGH = 0.3  # a score that is no real risk
_EVEN_ODDS = 0.5
_SMALL_GRAPH = 100  # positions
REVIEWS = 4  # while a graph of middle size doubles

# Prices, as fractions of an episode.
_LEAST_PROMISING = 0.5  # of the probes that could still lead to a better route
_AT_THE_START = 0.1  # from a corner, the goal tends to lie far away
_STEP = 0.01
_JUMP = 0.02  # a walk tells as much, unless there is a wall
_BLIND_LEAP = 0.3  # for each unknown column on the way, which could stop it short over a hazard
_NOTHING_NEW = 0.3  # for landing on known ground while a goal is still to be found
_TIE_BREAK = 0.005
_TIE_BREAKERS = 1_021  # random numbers, used over and over; a prime, so that they fall into no pattern
_STALE = 0.02  # a score that has risen by more is put back in its place
_WAYS = len(DIRECTIONS)
_STEPS = [(motion.dx, motion.dz) for motion in MOTIONS]
_LEAPS = {index for index, motion in enumerate(MOTIONS) if motion.reach > 1}

type Candidate = tuple[float, Move]  # a score, and the probe that has it


@dataclass(frozen=True, slots=True)
class _Outlook:
    """The part of a probe's danger that only news of the columns on its way can change."""

    price: float
    unknown_landing: int = 0  # how many columns ahead it would land on unknown ground, if it would
    is_known_ground: bool = False


@cache
def _in_order(motions: int, first: int) -> tuple[int, ...]:
    return motions_in(motions & first) + motions_in(motions & ~first)


class Frontier:
    def __init__(self, memory: Memory, settings: Settings):
        self._memory, self._graph, self._sight = memory, memory.graph, settings.sight
        self._width = self._graph.width
        rules = memory.rules
        self.retry_budget = RetryBudget()
        self.step_price = max(1 / rules.max_steps, _STEP)
        # What zombies, harm, the step limit and prizes left behind add to the cheapest known way.
        self.detour_cost = worth(rules, wanted_prizes(rules))
        self._optimism: Optimism | None = None
        self._best_hope = 0.0
        random = Random(settings.seed).random
        self._tie_breakers = [_TIE_BREAK * random() for _ in range(_TIE_BREAKERS)]  # by cell, then direction
        self._heap: list[Candidate] = []  # each cell's best probe, when it was last looked at
        self._listed = 0  # cells
        self._passed_over: dict[int, int] = {}  # by cell: its unknown motions at the time
        self._distances = array("i")  # by cell: how many columns from the start
        self._farthest = 1
        self._reviewed_at = 0  # discoveries
        self._outlooks = ByLine(self._graph.beliefs.rows, self._outlook)
        # Where a column has one surface, a jump shows all that a walk would, and at a wall one height more.
        jumps = (motion for motion, each in enumerate(MOTIONS) if each.rise and each.reach == 1)
        self._most_telling = sum(1 << motion for motion in jumps) if rules.one_surface else 0

    def review(self) -> None:
        """Score all probes anew: after every discovery in a small maze, now and then in a large one."""
        memory, graph = self._memory, self._graph
        news = memory.discoveries - self._reviewed_at
        is_due = news > 0 and news * (1 if graph.is_large else REVIEWS) > graph.size - _SMALL_GRAPH
        if is_due or (self._optimism is None and graph.knows_a_goal):
            self._reviewed_at = memory.discoveries
            if graph.knows_a_goal:
                self._hope_anew(memory.optimism())
            self.rebuild()

    def rebuild(self) -> None:
        self._measure_new_cells()
        self._listed = len(self._graph.positions)
        cells = self._graph.open_cells()
        self._heap = [best for cell in cells if (best := self.best_from(cell))]
        heapify(self._heap)
        self._passed_over.clear()

    def top(self) -> Candidate | None:
        heap = self._heap
        self._measure_new_cells()
        for cell in range(self._listed, len(self._graph.positions)):
            if best := self.best_from(cell):
                heappush(heap, best)
        self._listed = len(self._graph.positions)
        while heap:
            old_score, probe = heap[0]
            best = self.best_from(probe // self._width)
            if best is None:
                heappop(heap)
            elif best[0] > old_score + _STALE:
                heapreplace(heap, best)
            else:
                return best
        return None

    def drop_top(self) -> None:
        heappop(self._heap)

    def safe_probe_from(self, cell: int) -> Move | None:
        """For a large maze. A cell that has none is passed over until more is known of its moves."""
        unknown = self._graph.unknown[cell]
        if not unknown or self._passed_over.get(cell) == unknown:
            return None
        motion = self._first_motion(cell)
        if motion is not None and self._danger(cell, motion) < self._bearable_danger(motion):
            return cell * self._width + motion
        self._passed_over[cell] = unknown
        return None

    def _bearable_danger(self, motion: int) -> float:
        """Where hazards are common, any step is a risk, and a search for a safer one gains little."""
        if motion in _LEAPS:
            return SAFE_ENOUGH
        return min(max(2 * self._memory.risk.share, SAFE_ENOUGH), _EVEN_ODDS)

    def best_from(self, cell: int) -> Candidate | None:
        """A cell's best probe, if any is worth trying. In a large maze, one stands for them all."""
        graph = self._graph
        if not graph.unknown[cell]:
            return None
        if not graph.is_large:
            return self._best_of_all(cell)
        if (motion := self._first_motion(cell)) is None:
            return None
        probe = cell * self._width + motion
        return self._score(cell, motion, self._dullness(probe)), probe

    def _best_of_all(self, cell: int) -> Candidate | None:
        lowest, best, dullness = inf, None, None
        for motion in self._graph.open_motions(cell):
            probe = cell * self._width + motion
            if dullness is None or self._optimism:  # until a goal is known, a cell's probes are all as dull
                dullness = self._dullness(probe)
            if motion in _LEAPS and dullness + _BLIND_LEAP >= lowest and self._is_blind(cell, motion):
                continue  # it cannot be the best, and scoring it takes time
            is_open = dullness < lowest and probe not in self.retry_budget.spent
            if is_open and (score := self._score(cell, motion, dullness)) < lowest:
                lowest, best = score, probe
        return None if best is None else (lowest, best)

    def _score(self, cell: int, motion: int, dullness: float) -> float:
        way = cell * _WAYS + motion % _WAYS
        return self._danger(cell, motion) + dullness + self._tie_breakers[way % _TIE_BREAKERS]

    def _is_blind(self, cell: int, leap: int) -> bool:
        """Whether nothing is known of the first column that it would pass."""
        (x, _, z), (dx, dz) = self._graph.positions[cell], _STEPS[leap]
        return z + dz not in self._graph.beliefs.rows[x + dx]

    def _first_motion(self, cell: int) -> int | None:
        """The most telling of a cell's probes, if a better route could lead through the cell."""
        graph, optimism, spent = self._graph, self._optimism, self.retry_budget.spent
        if optimism:
            so_far, to_beat = graph.cheapest.costs[cell], self._cost_to_beat()
            if so_far + optimism.cost_from(cell) >= to_beat:
                return None
        for motion in _in_order(graph.unknown[cell] & graph.worth_trying, self._most_telling):
            probe = cell * self._width + motion
            if probe in spent:
                continue
            # A jump tells of its column for every route. Any other probe must be able to lie on a better one.
            if optimism is None or self._most_telling >> motion & 1:
                return motion
            if so_far + optimism.probe_cost(probe) < to_beat:
                return motion
        return None

    def _cost_to_beat(self) -> float:
        return self._graph.cheapest.costs[FINISH] + self.detour_cost - 100 * TOLERANCE

    def _hope_anew(self, optimism: Optimism) -> None:
        self._optimism, graph = optimism, self._graph
        probes = (
            cell * self._width + motion
            for cell in graph.open_cells()
            for motion in graph.open_motions(cell)[: 1 if graph.is_large else None]
        )
        self._best_hope = min((self._hope(optimism, probe) for probe in probes), default=0.0)

    def _hope(self, optimism: Optimism, probe: Move) -> float:
        """The least that a route by this probe can cost. In a large maze, its cell's bound will do."""
        graph, cell = self._graph, probe // self._width
        to_go = optimism.cost_from(cell) if graph.is_large else optimism.probe_cost(probe)
        return graph.cheapest.costs[cell] + to_go

    def _dullness(self, probe: Move) -> float:
        if self._optimism is None:
            if not self._memory.risk.is_start_in_a_corner:
                return 0.0
            return _AT_THE_START * (1 - self._distances[probe // self._width] / self._farthest)
        hope, to_beat = self._hope(self._optimism, probe), self._cost_to_beat()
        if hope >= to_beat:
            return inf
        return _LEAST_PROMISING * max(0.0, hope - self._best_hope) / max(to_beat - self._best_hope, TOLERANCE)

    def _danger(self, cell: int, chosen: int) -> float:
        """The chance that a probe kills if it goes as far as it can, plus the prices of its kind."""
        graph = self._graph
        position, (index, _) = graph.positions[cell], graph.facing[graph.headings[cell]][chosen]
        outlook = self._outlooks.answer(position, index)
        if distance := outlook.unknown_landing:
            (x, _, z), (dx, dz) = position, _STEPS[index]
            return outlook.price + self._memory.risk.at(x + dx * distance, z + dz * distance)
        return outlook.price + (_NOTHING_NEW if outlook.is_known_ground and self._optimism is None else 0)

    def _outlook(self, position: Position, index: int) -> _Outlook:
        (x, y, z), motion, beliefs = position, MOTIONS[index], self._graph.beliefs
        case = next(iter(beliefs.open_cases(position, index)), None)
        price = _JUMP * motion.rise
        if case is None or not case.distance:
            return _Outlook(price)
        for distance, height, _ in case.answers if motion.reach > 1 else ():
            if 0 < distance < motion.reach and distance <= case.distance:
                belief = beliefs[x + motion.dx * distance, z + motion.dz * distance]
                if belief.knows_free(y + height) is None:
                    price += _BLIND_LEAP
        belief = beliefs[x + motion.dx * case.distance, z + motion.dz * case.distance]
        if motion.reach <= self._sight and beliefs.rules.whole_blocks:
            return _Outlook(price)
        if belief.knows_free(y) is False and not belief.known_landing(y + case.height):
            return _Outlook(price)  # it has been bumped into, so it is solid
        if landing := belief.known_landing(y + case.height) or belief.known_landing(y):
            return _Outlook(price + 1) if landing.ending else _Outlook(price, is_known_ground=True)
        return _Outlook(price, case.distance)

    def _measure_new_cells(self) -> None:
        positions = self._graph.positions
        start_x, _, start_z = positions[0]
        for x, _, z in positions[len(self._distances) :]:
            self._distances.append(distance := abs(x - start_x) + abs(z - start_z))
            if distance > self._farthest:
                self._farthest = distance
