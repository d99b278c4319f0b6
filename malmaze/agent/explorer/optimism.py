"""Lower bounds on the cost of reaching a goal, assuming the best of every unknown block.

This is optimism under uncertainty. Where each column has one surface, the bound is the cheapest way over a
relaxed map, in which an unknown column takes whatever height the way needs. Elsewhere any column may hide a
tunnel or carry a bridge, so only distance counts. Zombies, harm and prizes are left out.

The proof rests on the bounds never being too high. A bound stays valid as more is learned.
"""

from array import array
from collections.abc import Callable, Iterator
from functools import cache
from heapq import heapify, heappop, heappush
from itertools import chain
from math import inf, isnan, nan

from ...missions.model.actions import LONGEST_REACH, MOTIONS
from ...missions.model.movement import GOAL, HAZARD
from ...missions.world.area import Area, Place
from .column_beliefs import SurfaceBelief
from .goals import Goals
from .known_graph import KnownGraph
from .lines import MOST_REMEMBERED
from .path_tree import Move

ToGo = Callable[[Place, int], float]  # from entering a column no higher than y
Labels = tuple[tuple[float, float], ...]  # of a column: each a height that is needed, and a cost


class Optimism:
    def __init__(self, graph: KnownGraph, goals: Goals, timing_matters: bool):
        rules = graph.rules
        self._graph, self._goals = graph, goals.places
        # An episode that ends by collecting, or by the clock, can end anywhere.
        ends_on_a_goal = not (rules.items_needed or rules.ends_by_clock)
        self._all_goals_found = ends_on_a_goal and goals.count >= rules.goals
        self._best_touch = max(rules.touch_rewards)
        self._own_costs = self._motion_costs()  # by the motion as it is chosen
        self._compass_costs: dict[int, float] = {}  # turning is taken to be free
        for motions in graph.facing.values():
            for motion, (made, _) in motions.items():
                self._compass_costs[made] = min(self._compass_costs.get(made, inf), self._own_costs[motion])
        # Being stopped short by a wall is no gain where another action goes that far for as little.
        self._useful_distances = {
            index: [
                distance
                for distance in range(MOTIONS[index].reach + 1)
                if distance == MOTIONS[index].reach
                or self._may_gain_by_stopping(index, distance, timing_matters)
            ]
            for index in self._compass_costs
        }
        self._costs_after: dict[Move, float] = {}  # of the probes that were asked about lately
        self._costs_from = array("d")  # by cell; nan until it is asked about
        self._knows_heights = rules.one_surface and ends_on_a_goal
        self.to_go = self._over_heights() if self._knows_heights else self._as_the_crow_flies()

    def probe_cost(self, probe: Move) -> float:
        """The least that it can cost to make an untried move and go on to a goal."""
        return self._own_costs[probe % self._graph.width] + self.cost_after(probe)

    def cost_from(self, cell: int) -> float:
        """The least that it can cost to get from a cell to a goal, by any move."""
        costs = self._costs_from
        if cell >= len(costs):
            costs += array("d", [nan]) * (len(self._graph.positions) - len(costs))
        if isnan(costs[cell]):
            x, y, z = self._graph.positions[cell]
            costs[cell] = self._after_staying((x, z), y)
        return costs[cell]

    def cost_after(self, probe: Move) -> float:
        if probe not in self._costs_after:
            if len(self._costs_after) >= MOST_REMEMBERED:
                self._costs_after.clear()
            self._costs_after[probe] = self._cost_after(probe)
        return self._costs_after[probe]

    def _cost_after(self, probe: Move) -> float:
        cell, chosen = divmod(probe, self._graph.width)
        index = self._graph.compass_motion(cell, chosen)
        x, y, z = position = self._graph.positions[cell]
        motion, useful = MOTIONS[index], self._useful_distances[index]
        if not self._knows_heights:
            line = [(x + motion.dx * step, z + motion.dz * step) for step in range(motion.reach + 1)]
            if motion.reach == 1 and self._is_a_pit(line, y):
                line = line[:1] if 0 in useful else []
            return min((self.to_go(place, y) for place in line), default=inf)
        least = inf
        for _, distance, height, _ in self._graph.beliefs.open_cases(position, index):
            if distance in useful:
                place = (x + motion.dx * distance, z + motion.dz * distance)
                least = min(
                    least, self.to_go(place, y + height) if distance else self._after_staying(place, y)
                )
        return least

    def _is_a_pit(self, line: list[Place], y: int) -> bool:
        """Whether all that falls into the last column past y dies, with no goal to touch on the way."""
        landing = self._graph.beliefs[line[-1]].known_landing(y)
        is_deadly = landing is not None and landing.ending == HAZARD
        return is_deadly and self._all_goals_found and self._goals.isdisjoint(line)

    def _after_staying(self, place: Place, y: int) -> float:
        """Staying in a column does not set off its trap again."""
        surface = self._graph.beliefs[place].known_landing(y)
        return max(
            0.0, self.to_go(place, y) + min(0.0, surface.payoff if surface else 0.0) - self._best_touch
        )

    def _motion_costs(self) -> dict[int, float]:
        """The least that each motion costs. Under chance these bound the expected cost."""
        costs: dict[int, float] = {}
        for action, expected in zip(
            self._graph.rules.actions, self._graph.results.expected_costs, strict=True
        ):
            for variant in action.variants:
                cost = expected if variant is action.variants[0] else max(expected, variant.cost)
                costs[variant.motion] = min(costs.get(variant.motion, inf), max(0.0, cost - self._best_touch))
        return costs

    def _may_gain_by_stopping(self, index: int, distance: int, timing_matters: bool) -> bool:
        motion, rules = MOTIONS[index], self._graph.rules
        if rules.prizes or (rules.has_chance and distance):
            return True
        if self._graph.headings[0]:  # the other action may need a turn first
            return bool(distance) or timing_matters
        as_good = (
            (MOTIONS[other].reach == distance and cost <= self._compass_costs[index])
            and (
                not distance
                or (MOTIONS[other].direction == motion.direction and MOTIONS[other].rise >= motion.rise)
            )
            for other, cost in self._compass_costs.items()
        )
        return (bool(distance) or timing_matters) and not any(as_good)

    def _as_the_crow_flies(self) -> ToGo:
        if not self._all_goals_found:
            return lambda place, y: 0.0
        costs = self._compass_costs.items()
        per_column = min(cost / MOTIONS[index].reach for index, cost in costs if MOTIONS[index].reach)

        @cache
        def distance(place: Place) -> int:
            return min(abs(place[0] - x) + abs(place[1] - z) for x, z in self._goals)

        return lambda place, y: per_column * distance(place)

    def _moves_by_distance(self) -> list[list[tuple[float, int]]]:
        """The cheapest cost with and without a rise for going 1, 2 and 3 columns."""
        moves = []
        for distance in range(1, max(MOTIONS[index].reach for index in self._compass_costs) + 1):
            cheapest = [inf, inf]
            for index, cost in self._compass_costs.items():
                if MOTIONS[index].reach >= distance:
                    rise = MOTIONS[index].rise | self._graph.rules.auto_jump
                    cheapest[rise] = min(cheapest[rise], cost)
            moves.append(
                [
                    (cost, rise)
                    for rise, cost in enumerate(cheapest)
                    if cost < min(cheapest[rise + 1 :], default=inf)
                ]
            )
        return moves

    def _over_heights(self) -> ToGo:
        """Search backward from the goals. An unknown column takes the height that the way on needs."""
        graph = self._graph

        def informative() -> Iterator[tuple[Place, SurfaceBelief]]:
            for place, belief in graph.beliefs.items():
                if isinstance(belief, SurfaceBelief) and belief.lowest > -inf:
                    yield place, belief

        # Beyond one ring of unknown columns, a detour gains nothing that the ring cannot offer.
        columns = chain(
            (position[::2] for position in graph.positions), (place for place, _ in informative())
        )
        area = Area.around(columns).grown(1)
        padded = area.grown(LONGEST_REACH)
        size, stride = padded.width * padded.depth, padded.depth
        ground = min(y for _, y, _ in graph.positions)

        x1, z1, x2, z2 = area
        origin = padded.x1 * stride + padded.z1

        def index_of(place: Place) -> int:
            x, z = place
            if not (x1 <= x <= x2 and z1 <= z <= z2):
                x, z = min(max(x, x1), x2), min(max(z, z1), z2)
            return x * stride + z - origin

        lowest: list[float] = [ground] * size
        is_known, is_ring, penalties = [False] * size, [False] * size, [0.0] * size
        cheapest = [-inf] * size  # at a column's lowest height; -inf where nothing can be stood on
        for x in range(area.x1, area.x2 + 1):
            first, last = index_of((x, area.z1)), index_of((x, area.z2))
            cheapest[first : last + 1] = [inf] * area.depth
            is_ring[first : last + 1] = [x in (area.x1, area.x2)] * area.depth
            is_ring[first] = is_ring[last] = True
        heap: list[tuple[float, float, int]] = []
        for place, belief in informative():
            here = index_of(place)
            lowest[here] = max(belief.lowest, ground)
            if surface := belief.landing:
                is_known[here] = True
                if not surface.prizes:
                    penalties[here] = max(0.0, -graph.results.relative_payoff(surface))
                if surface.ending:
                    cheapest[here] = -inf
                if surface.ending == GOAL:
                    heap.append((0.0, lowest[here], here))
        if not self._all_goals_found:
            heap += [
                (0.0, lowest[here], here) for here in range(size) if cheapest[here] > 0 and not is_known[here]
            ]
        for place in self._goals:  # one that was only seen may lie under a roof
            heap.append((0.0, lowest[index_of(place)], index_of(place)))
        labels = _search_backward(
            heap, self._moves_by_distance(), stride, lowest, is_known, is_ring, penalties, cheapest
        )

        def to_go(place: Place, y: int) -> float:
            for need, cost in labels[index_of(place)]:
                if need <= y:
                    return cost
            return inf

        return to_go


def _search_backward(
    heap: list[tuple[float, float, int]],
    moves: list[list[tuple[float, int]]],
    stride: int,
    lowest: list[float],
    is_known: list[bool],
    is_ring: list[bool],
    penalties: list[float],
    cheapest: list[float],
) -> list[Labels]:
    """For each column, the heights that are needed there and the cost from entering it, cheapest first."""
    labels: list[Labels] = [()] * len(lowest)
    distinct: dict[Labels, Labels] = {}  # columns that are as far from a goal share their labels
    least_need = [inf] * len(lowest)
    climb = min((cost for options in moves for cost, rise in options if rise), default=inf)
    heapify(heap)
    while heap:
        cost, need, here = heappop(heap)
        if need >= least_need[here]:
            continue
        least_need[here] = need
        if is_ring[here] and need > lowest[here] and climb < inf:
            heappush(heap, (cost + climb, need - 1, here))
        cost += penalties[here]
        longer = (*labels[here], (need, cost))
        labels[here] = distinct.setdefault(longer, longer)
        for step in (1, -1, stride, -stride):
            source, top = here, need
            for options in moves:
                source += step
                floor = lowest[source]
                for price, rise in options:
                    total = cost + price
                    if total < cheapest[source]:
                        if top - rise <= floor:
                            cheapest[source] = total
                            heappush(heap, (total, floor, source))
                        elif not is_known[source] and top - rise < least_need[source]:
                            heappush(heap, (total, top - rise, source))
                if floor > top:
                    top = floor
    return labels
