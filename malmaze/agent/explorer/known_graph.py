"""The explorer's own map: the cells that it knows it can reach, and the moves between them.

A cell is a position with a heading, if the agent has one. Outcomes are learned for positions and compass
motions, so what was learned facing one way holds for all.

A move is a motion from a cell, numbered `cell * MOVES_A_CELL + motion`. What is known of the moves is held in
flat arrays by that number. A probe is a move whose outcome is still unknown.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from math import inf, nan

import numpy as np

from ...missions.model.actions import DIRECTIONS, facing, possible_motions
from ...missions.model.movement import GOAL, HAZARD, Outcome
from ...missions.model.routes import FINISH, weight
from ...missions.world.area import Place, Position
from .beliefs import Beliefs, Unknown
from .inference import OUT_OF_LIFE
from .path_tree import MOVES_A_CELL, Move, PathTree, moves_of

Heading = str | None
Tried = dict[tuple[Position, int], Outcome]  # by position and compass motion
LARGE_GRAPH = 1_000  # positions
RAREST_TRIED = 0.001  # a motion that only comes about by a rarer mishap is left to expeditions
_GROWTH_BETWEEN_REFRESHES = 1.15
_LEAST_DEATH_COST = 100.0
_RETRY_MARGIN = 1.5  # a move that only has to be tried again now and then costs less than this many actions
# On the quickest ways, a step weighs 1. Cost only breaks ties, and harm is worth a long way round.
_WEIGHT_OF_COST, _WEIGHT_OF_DAMAGE = 0.01, 100.0
# A new cell's part of each table.
_NO_TARGETS = array("i", [FINISH]) * MOVES_A_CELL
_NO_PAYOFFS = array("d", [nan]) * MOVES_A_CELL
_NO_DAMAGES = array("b", [0]) * MOVES_A_CELL


class KnownGraph:
    def __init__(self, beliefs: Beliefs, tried: Tried, start: Position, heading: Heading):
        rules = self.rules = beliefs.rules
        self.beliefs, self._tried = beliefs, tried
        self.positions: list[Position] = []
        self.headings: list[Heading] = []
        self.numbers: dict[tuple[Position, Heading], int] = {}
        self.open: list[list[int]] = []  # each cell's motions that are still to be tried
        self.outcomes: list[Outcome | None] = []
        self.targets = array("i")  # a cell; FINISH where the move ends the run or is unknown
        self.payoffs = array("d")  # nan where it is unknown
        self.damages = array("b")
        self.weights = array("d")  # what it costs to get about by a move; inf where it leads nowhere
        self.doubtful_deaths: set[Move] = set()  # moves that killed an agent that was already hurt
        self.known = 0  # how many outcomes are
        self.is_large = False
        self.changed_columns: set[Place] = set()  # since the frontier last looked
        # The ways from the start, without zombies.
        self.cheapest = PathTree(self.targets, self.weights)
        self.quickest = PathTree(self.targets, array("f"))

        by_chance = sorted(
            (variant.chance, variant.motion, number)
            for number, action in enumerate(rules.actions)
            for variant in action.variants
        )
        self.action_for = {motion: action for _, motion, action in by_chance}  # the likeliest to make it
        self.chance_of = {motion: chance for chance, motion, _ in by_chance}
        self.expected_costs = [
            sum(each.chance * each.cost for each in action.variants) for action in rules.actions
        ]
        self._motions = possible_motions(rules.actions)
        self._worth_trying = list(filter(self.is_worth_trying, self._motions))
        self._has_chance = rules.has_chance
        self._death_cost = max(rules.goal_reward - min(rules.ending_rewards, default=0), _LEAST_DEATH_COST)
        self.safe_cost = inf  # a move that weighs as much can kill
        if rules.has_chance:
            self.safe_cost = max(self.expected_costs) * _RETRY_MARGIN - min(rules.touch_rewards)
        self._waiting: dict[Place, list[Move]] = defaultdict(list)  # for news of a column
        self._refreshed_at = 0  # known outcomes
        self._pending: list[Move] = []
        self._links: dict[int, dict[int, Move]] = {}  # by cell, until one of its moves is weighed
        # By heading, then motion: the compass motion that it comes to, and the heading afterwards.
        self.facing = {
            each: {motion: facing(motion, each) for motion in self._motions}
            for each in (DIRECTIONS if heading else [None])
        }
        self.include(start, heading)

    @property
    def size(self) -> int:
        """Roughly how many positions it has."""
        return len(self.positions) // len(self.facing)

    @property
    def knows_a_goal(self) -> bool:
        return self.cheapest.costs[FINISH] < inf

    def include(self, position: Position, heading: Heading) -> int:
        """A cell's number. The agent may have come to it without knowing by which motion."""
        if (position, heading) not in self.numbers:
            self._add(position, heading)
            self.update(())
        return self.numbers[position, heading]

    def compass_motion(self, cell: int, motion: int) -> int:
        return self.facing[self.headings[cell]][motion][0]

    def moves_making(self, position: Position, compass_motion: int) -> list[Move]:
        """The moves that come to this motion from this position, whatever the heading."""
        return [
            self.numbers[position, heading] * MOVES_A_CELL + motion
            for heading, motions in self.facing.items()
            if (position, heading) in self.numbers
            for motion, (made, _) in motions.items()
            if made == compass_motion
        ]

    def links(self, cell: int) -> dict[int, Move]:
        """The cheapest move to each neighbour."""
        if cell in self._links:
            return self._links[cell]
        links: dict[int, Move] = {}
        weights = self.weights
        for move in moves_of(cell):
            if weights[move] < inf:
                target = self.targets[move]
                if target not in links or weights[move] < weights[links[target]]:
                    links[target] = move
        if not self.is_large:  # there, they would take more room than the graph
            self._links[cell] = links
        return links

    def update(self, places: Iterable[Place], probes: Iterable[Move] = ()) -> None:
        """Work out all that follows from news about these columns and these probes."""
        pending, outcomes, learned = self._pending, self.outcomes, []
        for move in probes:
            if move in self.doubtful_deaths:
                self.doubtful_deaths.remove(move)
                outcomes[move] = None
            pending.append(move)
        for place in places:
            pending += self._waiting.pop(place, ())
            self.changed_columns.add(place)
        tried, predict = self._tried, self.beliefs.predict
        while pending:
            move = pending.pop()
            if outcomes[move]:
                continue
            cell, motion = divmod(move, MOVES_A_CELL)
            position = self.positions[cell]
            made, heading = self.facing[self.headings[cell]][motion]
            try:
                outcome = tried.get((position, made)) or predict(position, made)
            except Unknown as unknown:
                self._waiting[unknown.args[0]].append(move)
                continue
            if outcome:
                outcomes[move] = outcome
                self.payoffs[move], self.damages[move] = outcome.payoff, outcome.damage
                learned.append(move)
                if motion in self.open[cell]:
                    self.open[cell].remove(motion)
                if not outcome.ending:
                    target = self.numbers.get((outcome.position, heading))
                    self.targets[move] = self._add(outcome.position, heading) if target is None else target
                elif outcome.reason == OUT_OF_LIFE:
                    self.doubtful_deaths.add(move)
        self.known += len(learned)
        if self._has_chance:  # a move's risk depends on the other moves from its cell
            learned = [move for cell in {move // MOVES_A_CELL for move in learned} for move in moves_of(cell)]
        self._weigh(learned)

    def refresh(self) -> bool:
        """Make the ways from the start the shortest again. It returns whether any were not."""
        stale = [tree for tree in (self.cheapest, self.quickest) if tree.is_stale]
        for tree in stale:
            tree.refresh()
        self._refreshed_at = self.known
        return bool(stale)

    def untried(self) -> list[Move]:
        """The probes, and the moves that more life might survive."""
        moves = np.flatnonzero(np.isnan(self.payoffs))
        return [*moves[np.isin(moves % MOVES_A_CELL, self._motions)].tolist(), *sorted(self.doubtful_deaths)]

    def is_worth_trying(self, move: Move) -> bool:
        """Whether an action makes this move often enough to set out for it."""
        return self.chance_of[move % MOVES_A_CELL] >= RAREST_TRIED

    def outcome_with(self, move: Move, life: int) -> Outcome | None:
        """What a move is known to do to an agent with this much life."""
        return None if move in self.doubtful_deaths and life > self.damages[move] else self.outcomes[move]

    def relative_payoff(self, outcome: Outcome) -> float:
        """What an outcome pays, counted from the best goal for one that ends the run."""
        return outcome.payoff - self.rules.goal_reward if outcome.ending == GOAL else outcome.payoff

    def _add(self, position: Position, heading: Heading) -> int:
        cell = self.numbers[position, heading] = len(self.positions)
        self.headings.append(heading)
        self.positions.append(position)
        self.open.append(self._worth_trying.copy())
        self.outcomes += [None] * MOVES_A_CELL
        self.targets += _NO_TARGETS
        self.payoffs += _NO_PAYOFFS
        self.damages += _NO_DAMAGES
        self.is_large = len(self.positions) > LARGE_GRAPH * len(self.facing)
        self.cheapest.add_cell()
        self.quickest.add_cell()
        self._pending += [cell * MOVES_A_CELL + motion for motion in self._motions]
        return cell

    def _weigh(self, moves: list[Move]) -> None:
        links = []
        for move in moves:
            self._links.pop(move // MOVES_A_CELL, None)
            outcome = self.outcomes[move]
            if outcome and outcome.ending != HAZARD:
                cost = self.expected_costs[self.action_for[move % MOVES_A_CELL]]
                if self._has_chance:
                    cost = self._with_risk(move, outcome, cost)
                cost = self.weights[move] = weight(self.relative_payoff(outcome) - cost)
                self.quickest.weights[move] = 1 + _WEIGHT_OF_COST * cost + _WEIGHT_OF_DAMAGE * outcome.damage
                links.append(move)
        if links:
            self.cheapest.relax(links, in_full=not self.is_large)
            self.quickest.relax(links, in_full=not self.is_large)
        if self.known > self._refreshed_at * _GROWTH_BETWEEN_REFRESHES:
            self.refresh()

    def _with_risk(self, move: Move, outcome: Outcome, cost: float) -> float:
        """An action's cost with its retries, and with the chance that its other variant kills."""
        motion = move % MOVES_A_CELL
        chance = self.chance_of[motion]
        for variant in self.rules.actions[self.action_for[motion]].variants:
            if variant.motion != motion:
                other = self.outcomes[move - motion + variant.motion]
                if other is None or other.ending == HAZARD:
                    cost += variant.chance * self._death_cost
                if other is None or other.position != outcome.position:
                    cost /= chance
        return cost
