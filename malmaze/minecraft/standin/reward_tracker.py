"""What a mission in the stand-in has paid, and whether it has ended."""

from collections.abc import Hashable

from ...missions.engine.handlers import Handlers
from ...missions.model.movement import Outcome, claim


class RewardTracker:
    def __init__(self, handlers: Handlers):
        self.reason: str | None = None  # why it has ended
        self.reward: float | None = None  # what has been earned and not yet sent
        self._handlers = handlers
        self._paid: frozenset[Hashable] = frozenset()

    def earn(self, amount: float) -> None:
        self.reward = (self.reward or 0.0) + amount

    def end(self, description: str) -> None:
        self.reason = ";".join(filter(None, (self.reason, description)))
        if amount := self._handlers.end_reward(description):
            self.earn(amount)

    def touched(self, outcome: Outcome) -> bool:
        """Count what the body has set off, and say whether the mission goes on."""
        payoff, self._paid = claim(outcome, self._paid)
        if payoff:
            self.earn(payoff)
        if outcome.ending:
            self.reason = outcome.reason
        return not outcome.ending
