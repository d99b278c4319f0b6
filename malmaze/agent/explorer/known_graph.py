"""The explorer's own map: the cells that it knows it can reach, and the moves between them."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from math import inf

from ...missions.model.actions import MOTIONS, possible_motions
from ...missions.model.movement import GOAL, HAZARD, Outcome, resolve
from ...missions.model.routes import FINISH, Link, weight
from ...missions.model.rules import Rules
from ...missions.world.area import Place, Position
from .beliefs import Beliefs, Unknown

Probe = tuple[int, int]  # a cell, and a motion whose outcome from there is unknown
RAREST_TRIED = 0.001  # a motion that only comes about by a rarer mishap is left to expeditions


class KnownGraph:
    def __init__(
        self, rules: Rules, beliefs: Beliefs, tried: dict[tuple[Position, int], Outcome], start: Position
    ):
        self.rules, self.beliefs, self.tried = rules, beliefs, tried
        self.positions: list[Position] = []
        self.numbers: dict[Position, int] = {}
        self.outcomes: list[list[Outcome | None]] = []  # by cell, then motion
        self.open: list[list[int]] = []  # each cell's motions that are still to be tried
        self.links: list[list[Link]] = []
        self.known = 0  # how many outcomes are
        # The cheapest known ways from the start, without zombies.
        self.cost: dict[int, float] = defaultdict(lambda: inf, {0: 0.0})
        self.came_by: dict[int, tuple[int, int]] = {}

        by_chance = sorted(
            (v.chance, v.motion, a) for a, each in enumerate(rules.actions) for v in each.variants
        )
        self.action_for = {motion: action for chance, motion, action in by_chance if chance >= RAREST_TRIED}
        self.expected_costs = [
            sum(each.chance * each.cost for each in action.variants) for action in rules.actions
        ]
        self.least_cost = max(0.0, min(self.expected_costs))
        self._motions = possible_motions(rules.actions)
        self._variants = [action.variants for action in rules.actions]
        self.death_cost = max(rules.goal_reward - min(rules.ending_rewards, default=0), 100)
        # Under chance, a dearer link than this is one that can kill.
        self.safe_cost = (
            max(self.expected_costs) * 1.5 - min(rules.touch_rewards) if rules.has_chance else inf
        )
        self._waiting: dict[Place, list[Probe]] = defaultdict(list)
        self._pending: list[Probe] = []
        self._add(start)
        self.update(())

    def update(self, places: Iterable[Place], probes: Iterable[Probe] = ()) -> None:
        """Work out all that follows from news about these columns and these probes."""
        pending, changed = self._pending, set()
        pending += probes
        for place in places:
            pending += self._waiting.pop(place, ())
        while pending:
            cell, motion = probe = pending.pop()
            if self.outcomes[cell][motion]:
                continue
            position = self.positions[cell]
            try:
                outcome = self.tried.get((position, motion)) or resolve(
                    self.beliefs, position, MOTIONS[motion], self.rules.auto_jump
                )
            except Unknown as unknown:
                self._waiting[unknown.args[0]].append(probe)
                continue
            self.outcomes[cell][motion] = outcome
            self.known += 1
            if motion in self.action_for:
                self.open[cell].remove(motion)
            changed.add(cell)
            if not outcome.ending and outcome.position not in self.numbers:
                self._add(outcome.position)
        for cell in changed:
            self.links[cell] = self._links_of(cell)
        self._spread_costs(changed)

    def include(self, position: Position) -> None:
        """Take in a cell that the agent has come to, though it cannot tell by which motion."""
        if position not in self.numbers:
            self._add(position)
            self.update(())

    def untried(self) -> list[Probe]:
        return [
            (cell, motion)
            for cell, outcomes in enumerate(self.outcomes)
            for motion in self._motions
            if outcomes[motion] is None
        ]

    def relative_payoff(self, outcome: Outcome) -> float:
        """What an outcome pays, counted from the best goal for one that ends the run."""
        return outcome.payoff - self.rules.goal_reward if outcome.ending == GOAL else outcome.payoff

    def _add(self, position: Position) -> None:
        cell = self.numbers[position] = len(self.positions)
        self.positions.append(position)
        self.outcomes.append([None] * len(MOTIONS))
        self.open.append([motion for motion in self._motions if motion in self.action_for])
        self.links.append([])
        self._pending += [(cell, motion) for motion in self._motions]

    def _links_of(self, cell: int) -> list[Link]:
        """The cheapest action to each neighbour. Under chance, cost includes retries and risk."""
        outcomes = self.outcomes[cell]
        cheapest: dict[int, Link] = {}
        for action, variants in enumerate(self._variants):
            for chance, motion, _ in variants:
                outcome = outcomes[motion]
                if outcome is None or outcome.ending == HAZARD:
                    continue
                cost = self.expected_costs[action]
                if chance < 1:
                    other = outcomes[variants[motion == variants[0].motion].motion]
                    if other is None or other.ending == HAZARD:
                        cost += (1 - chance) * self.death_cost
                    if other is None or other.position != outcome.position:
                        cost /= chance
                target = FINISH if outcome.ending else self.numbers[outcome.position]
                link = (weight(self.relative_payoff(outcome) - cost), target, action)
                is_wait = not MOTIONS[motion].reach  # plainer than running into a wall at the same cost
                if target not in cheapest or link[0] < cheapest[target][0] + 1e-12 * is_wait:
                    cheapest[target] = link
        return list(cheapest.values())

    def _spread_costs(self, changed: Iterable[int]) -> None:
        costs = self.cost
        heap = sorted((costs[cell], cell) for cell in changed if costs[cell] < inf)
        while heap:
            so_far, cell = heappop(heap)
            if so_far > costs[cell] or cell == FINISH:
                continue
            for cost, target, action in self.links[cell]:
                if so_far + cost < costs[target]:
                    costs[target] = so_far + cost
                    self.came_by[target] = (cell, action)
                    heappush(heap, (so_far + cost, target))
