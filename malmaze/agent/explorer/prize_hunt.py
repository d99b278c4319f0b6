"""Looking for prizes that known moves may hide, in a maze with chance.

It plays the policy that would be best if each move paid every prize that has not been ruled out for it. That
either finds a prize or rules one out, and then the policy is worked out again.
"""

from ...missions.model.rules import Observation
from ...missions.model.value_iteration import best_policy
from .learned_model import cautious_states, states_with_hidden_prizes
from .memory import Memory

_PATIENCE = 20  # episodes without news; what takes more luck than that is left


class PrizeHunt:
    def __init__(self, memory: Memory, least_gain: float):
        self._memory, self._news, self._runs = memory, memory.prize_model.news, 0
        self._states = states_with_hidden_prizes(memory)
        self._policy = best_policy(self._states.model)
        self._could_gain = self._policy.value - best_policy(cautious_states(memory).model).value > least_gain

    @property
    def is_current(self) -> bool:
        return self._news == self._memory.prize_model.news

    @property
    def is_worth_going_on(self) -> bool:
        return self._could_gain and self._runs < _PATIENCE

    def action(self, observation: Observation) -> int | None:
        """None once a hope has failed, which leaves the episode in a state that was not foreseen."""
        if observation.step == 0:
            self._runs += 1
        state = self._states.number(self._memory, observation)
        return None if state is None or not self.is_current else self._policy.action(state, observation.step)
