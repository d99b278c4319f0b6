"""Lower bounds on the cost of reaching a goal, if every unknown column is as kind as it could be.

The proof rests on these never being too high. A bound stays valid as more is learned.
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from math import inf

from ...missions.model.actions import LONGEST_REACH, MOTIONS
from ...missions.model.movement import GOAL, HAZARD
from ...missions.world.area import Area, Place
from .known_graph import KnownGraph

ToGo = Callable[[Place, int], float]  # from entering a column no higher than y


class Optimism:
    def __init__(self, graph: KnownGraph, goals: set[Place], all_goals_found: bool, timing_matters: bool):
        self._graph, self._goals, self._all_goals_found = graph, set(goals), all_goals_found
        rules = graph.rules
        self._kindness = max(rules.touch_rewards)
        self._costs = self._motion_costs()
        # Being stopped short by a wall is no loss where no action goes that far for as little.
        self._distances = {
            index: [
                distance
                for distance in range(MOTIONS[index].reach + 1)
                if distance == MOTIONS[index].reach
                or self._may_gain_by_stopping(index, distance, timing_matters)
            ]
            for index in self._costs
        }
        self._to_go = self._over_heights() if rules.one_surface else self._as_the_crow_flies

    def probe_cost(self, cell: int, index: int) -> float:
        """The least that it can cost to take an untried motion and go on to a goal."""
        return self._costs[index] + self.cost_after(cell, index)

    def cost_after(self, cell: int, index: int) -> float:
        (x, y, z), motion, beliefs = self._graph.positions[cell], MOTIONS[index], self._graph.beliefs
        top = y + (motion.rise or self._graph.rules.auto_jump)
        least = inf
        if beliefs.one_surface:
            for distance in range(motion.reach + 1):
                place = (x + motion.dx * distance, z + motion.dz * distance)
                if distance in self._distances[index]:
                    beyond = beliefs[place[0] + motion.dx, place[1] + motion.dz]
                    if distance == motion.reach or not beyond.knows_free(top):
                        least = min(least, self._to_go(place, top) if distance else self._stay(place, y))
                if beliefs[place].knows_free(top) is False:
                    return min(least, self._stopped_before(cell, index, distance))
        else:
            line = [(x + motion.dx * step, z + motion.dz * step) for step in range(motion.reach + 1)]
            below = beliefs[line[-1]].landings.get(y) if motion.reach == 1 else None
            if below and below.ending == HAZARD and self._all_goals_found and self._goals.isdisjoint(line):
                line = line[:1] if 0 in self._distances[index] else []
            least = min((self._to_go(place, top) for place in line), default=inf)
        return least

    def _stay(self, place: Place, y: int) -> float:
        surface = self._graph.beliefs[place].surface
        return max(0.0, self._to_go(place, y) + min(0.0, surface.payoff if surface else 0.0) - self._kindness)

    def _stopped_before(self, cell: int, index: int, distance: int) -> float:
        (x, y, z), motion = self._graph.positions[cell], MOTIONS[index]
        place = (x + motion.dx * (distance - 1), z + motion.dz * (distance - 1))
        return self._to_go(place, y + 1) if distance > 1 else self._stay(place, y)

    def _motion_costs(self) -> dict[int, float]:
        """The least that each motion costs. Under chance these bound the expected cost."""
        costs: dict[int, float] = {}
        for action, expected in zip(self._graph.rules.actions, self._graph.expected_costs, strict=True):
            for variant in action.variants:
                cost = expected if variant is action.variants[0] else max(expected, variant.cost)
                costs[variant.motion] = min(costs.get(variant.motion, inf), max(0.0, cost - self._kindness))
        return costs

    def _may_gain_by_stopping(self, index: int, distance: int, timing_matters: bool) -> bool:
        motion = MOTIONS[index]
        if self._graph.rules.has_chance and distance:
            return True
        as_good = (
            (MOTIONS[other].reach == distance and cost <= self._costs[index])
            and (
                not distance
                or (MOTIONS[other].direction == motion.direction and MOTIONS[other].rise >= motion.rise)
            )
            for other, cost in self._costs.items()
        )
        return (bool(distance) or timing_matters) and not any(as_good)

    def _as_the_crow_flies(self, place: Place, _: int) -> float:
        """Any column may hide a tunnel or carry a bridge, so only distance is certain."""
        if not self._all_goals_found:
            return 0.0
        per_column = min(
            cost / MOTIONS[index].reach for index, cost in self._costs.items() if MOTIONS[index].reach
        )
        return per_column * min(abs(place[0] - x) + abs(place[1] - z) for x, z in self._goals)

    def _moves_by_distance(self) -> list[list[tuple[float, int]]]:
        """The cheapest cost with and without a rise for going 1, 2 and 3 columns."""
        moves = []
        for distance in range(1, max(MOTIONS[index].reach for index in self._costs) + 1):
            cheapest = [inf, inf]
            for index, cost in self._costs.items():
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
        informative = {place: each for place, each in graph.beliefs.items() if each.lowest > -inf}
        # Beyond one ring of unknown columns, a detour gains nothing that the ring cannot offer.
        area = Area.around([*informative, *((x, z) for x, _, z in graph.positions)]).grown(1)
        padded = area.grown(LONGEST_REACH)
        size, stride = padded.width * padded.depth, padded.depth
        ground = min(y for _, y, _ in graph.positions)

        def index_of(place: Place) -> int:
            x, z = min(max(place[0], area.x1), area.x2), min(max(place[1], area.z1), area.z2)
            return (x - padded.x1) * stride + z - padded.z1

        lowest: list[float] = [ground] * size
        is_known, is_ring, penalties = [False] * size, [False] * size, [0.0] * size
        cheapest = [-inf] * size  # at a column's lowest height; -inf where nothing can be stood on
        for x in range(area.x1, area.x2 + 1):
            first, last = index_of((x, area.z1)), index_of((x, area.z2))
            cheapest[first : last + 1] = [inf] * area.depth
            is_ring[first : last + 1] = [x in (area.x1, area.x2)] * area.depth
            is_ring[first] = is_ring[last] = True
        heap: list[tuple[float, float, int]] = []
        for (x, z), belief in informative.items():
            here = (x - padded.x1) * stride + z - padded.z1
            lowest[here] = max(belief.lowest, ground)
            if surface := belief.surface:
                is_known[here], penalties[here] = True, max(0.0, -graph.relative_payoff(surface))
                if surface.ending:
                    cheapest[here] = -inf
                if surface.ending == GOAL:
                    heap.append((0.0, lowest[here], here))
        if not self._all_goals_found:
            heap += [
                (0.0, lowest[here], here) for here in range(size) if cheapest[here] > 0 and not is_known[here]
            ]
        for place in self._goals:  # seen, but under a roof
            heap.append((0.0, lowest[index_of(place)], index_of(place)))
        labels = _search_backward(
            heap, self._moves_by_distance(), stride, lowest, is_known, is_ring, penalties, cheapest
        )

        def to_go(place: Place, y: int) -> float:
            return next((cost for need, cost in labels.get(index_of(place), ()) if need <= y), inf)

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
) -> dict[int, list[tuple[float, float]]]:
    """For each column, the heights that are needed there and the cost from entering it, cheapest first."""
    labels: dict[int, list[tuple[float, float]]] = {}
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
        labels.setdefault(here, []).append((need, cost))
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
