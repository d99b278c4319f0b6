"""The distinct results that moves are known to have, each with what it weighs in a search.

Moves from different cells mostly come out alike, shifted. So the graph keeps only a number for each move, and
all else is looked up here by that number.
"""

from collections.abc import Sequence
from math import inf, nan

from ...missions.model.movement import GOAL, HAZARD, Outcome
from ...missions.model.routes import weight
from ...missions.model.rules import Rules
from ...missions.world.area import Position

UNKNOWN = 0  # the number of a move whose result is not known
_LEAST_DEATH_COST = 100.0
_RETRY_MARGIN = 1.5  # a move that only has to be tried again now and then costs less than this many actions
# On the quickest ways, a step weighs 1. Cost only breaks ties, and harm is worth a long way round.
_WEIGHT_OF_COST, _WEIGHT_OF_DAMAGE = 0.01, 100.0


class MoveResults:
    def __init__(self, rules: Rules):
        self._rules = rules
        # By number:
        self.outcomes: list[Outcome] = [Outcome((0, 0, 0), payoff=nan)]  # as if from (0, 0, 0)
        self.weights = [inf]  # what it costs to get about by the move; inf where it leads nowhere
        self.quick_weights = [inf]
        self.damages = [0]
        self.can_hurt = False
        self._numbers: dict[tuple[Outcome, float], int] = {}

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
        self._death_cost = max(rules.goal_reward - min(rules.ending_rewards, default=0), _LEAST_DEATH_COST)
        self.safe_cost = inf  # a move that weighs as much can kill
        if rules.has_chance:
            self.safe_cost = max(self.expected_costs) * _RETRY_MARGIN - min(rules.touch_rewards)

    def number(self, motion: int, outcome: Outcome) -> int:
        return self._number(outcome, self.expected_costs[self.action_for[motion]])

    def offset(self, number: int) -> Position | None:
        """Where a result leads from (0, 0, 0), unless it ends the episode."""
        outcome = self.outcomes[number]
        return None if outcome.ending else outcome.position

    def with_risk(self, motion: int, numbers: Sequence[int]) -> int:
        """Under chance, an action also costs its retries, and the chance that its other variant kills.

        `numbers` are those of all the moves from the cell, by motion.
        """
        action, outcome = self.action_for[motion], self.outcomes[numbers[motion]]
        cost = self.expected_costs[action]
        for variant in self._rules.actions[action].variants:
            if variant.motion != motion:
                other = None if numbers[variant.motion] == UNKNOWN else self.outcomes[numbers[variant.motion]]
                if other is None or other.ending == HAZARD:
                    cost += variant.chance * self._death_cost
                if other is None or other.position != outcome.position:
                    cost /= self.chance_of[motion]
        return self._number(outcome, cost)

    def relative_payoff(self, outcome: Outcome) -> float:
        """What an outcome pays, counted from the best goal for one that ends the episode."""
        return outcome.payoff - self._rules.goal_reward if outcome.ending == GOAL else outcome.payoff

    def _number(self, outcome: Outcome, cost: float) -> int:
        number = self._numbers.setdefault((outcome, cost), len(self.outcomes))
        if number == len(self.outcomes):
            total = inf if outcome.ending == HAZARD else weight(self.relative_payoff(outcome) - cost)
            self.outcomes.append(outcome)
            self.weights.append(total)
            self.quick_weights.append(1 + _WEIGHT_OF_COST * total + _WEIGHT_OF_DAMAGE * outcome.damage)
            self.damages.append(outcome.damage)
            self.can_hurt |= outcome.damage > 0
        return number
