"""What one step reveals. The explorer is not told how chance fell, so it weighs each explanation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...missions.model.actions import MOTIONS, Motion, Variant
from ...missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE, Outcome
from ...missions.model.rules import Observation, Rules
from ...missions.world.area import Place, Position
from .beliefs import Belief, Beliefs

DOUBT = 1e-6  # a repeated result is put down to the maze once luck is this unlikely


class Fact(NamedTuple):
    note: Callable[[Belief, int, Any], None]
    place: Place
    y: int
    detail: Outcome | None = None


class Explanation(NamedTuple):
    motion: int
    outcome: Outcome
    facts: list[Fact]


class Inference:
    def __init__(self, rules: Rules, beliefs: Beliefs):
        self._rules, self._beliefs = rules, beliefs
        # How often each position and reward has followed a cell and an action, and left both variants open.
        self._results: dict[tuple[Position, int], Counter[tuple[Position, float]]] = defaultdict(Counter)
        self._has_guessed = False
        self.ambiguous: dict[Place, tuple[Position, int]] = {}  # with a motion that would settle it

    @property
    def doubt(self) -> float:
        """A bound on the chance that any conclusion so far is wrong, summed over all that were open."""
        return 1.0 if self._has_guessed else DOUBT * len(self._results)

    def conclude(
        self, start: Position, action: int, reward: float, after: Observation, known: Sequence[Outcome | None]
    ) -> tuple[list[Fact], list[Explanation]]:
        """The facts that are now certain, and the motions whose outcome is. `known` is by variant."""
        rules, place = self._rules, (after.position[0], after.position[2])
        known_outcomes = dict(zip(rules.actions[action].variants, known, strict=True))
        fitting = self._explanations(start, action, reward, after)
        if not rules.one_surface:
            fitting = {
                variant: each
                for variant, each in fitting.items()
                if (outcome := known_outcomes[variant]) is None or outcome[:2] == each.outcome[:2]
            } or fitting
        explanations = list(fitting.values())
        is_payoff_clear = explanations[0].outcome == explanations[-1].outcome
        if is_payoff_clear and after.position != start:
            self.ambiguous.pop(place, None)
        if len(explanations) == 1:
            return explanations[0].facts, explanations
        results = self._results[start, action]
        result = (after.position, explanations[0].outcome.payoff)
        results[result] += 1

        def is_past_luck(chance: float) -> bool:
            """Whether a variant with this chance cannot have come up every time."""
            is_past = chance ** results[result] < DOUBT
            self._has_guessed |= is_past and len(results) > 1  # the sum is for a result that never varies
            return is_past

        if not is_payoff_clear and after.position != start and rules.one_surface:
            # A slip can cost just what a walk and a trap do. Take the kinder reading, and try again later.
            harsher, kinder = sorted(fitting, key=lambda variant: fitting[variant].outcome.payoff)
            if not self._beliefs[place].surface:
                self.ambiguous[place] = (start, explanations[0].motion)
                return fitting[kinder].facts, []
            if place in self.ambiguous and is_past_luck(kinder.chance):
                del self.ambiguous[place]
                return fitting[harsher].facts, []
            return [], []
        if rules.one_surface:
            # The modest explanation follows from the other, so only the other has to have come up.
            luck = min(fitting, key=lambda variant: (len(fitting[variant].facts), -variant.chance)).chance
        else:
            luck = max((1 - each.chance for each in fitting if not known_outcomes[each]), default=0.0)
        if is_past_luck(luck):
            return [fact for each in explanations for fact in each.facts], explanations
        return [fact for fact in explanations[0].facts if fact in explanations[1].facts], []

    def _explanations(
        self, start: Position, action: int, reward: float, after: Observation
    ) -> dict[Variant, Explanation]:
        """Each variant of the action that can have led to what was observed."""
        rules = self._rules
        is_cut_off = after.ending == CUT_OFF or (rules.cut_off_by_quota and after.step == rules.max_steps)
        reward -= rules.zombie_reward * (after.ending == ZOMBIE) + rules.cut_off_reward * is_cut_off
        ending = after.ending if after.ending in (GOAL, HAZARD) else None
        fitting: dict[Variant, Explanation] = {}
        for variant in rules.actions[action].variants:
            outcome = Outcome(after.position, round(reward + variant.cost, 9), ending)
            facts = self._facts(start, MOTIONS[variant.motion], outcome)
            if facts is not None:
                fitting[variant] = Explanation(variant.motion, outcome, facts)
        for test in (self._pays_as_told, self._agrees_with_beliefs):
            fitting = {variant: each for variant, each in fitting.items() if test(each)} or fitting
        return fitting

    def _pays_as_told(self, explanation: Explanation) -> bool:
        outcome = explanation.outcome
        told = self._rules.ending_rewards if outcome.ending else self._rules.touch_rewards
        return any(abs(outcome.payoff - amount) < 1e-6 for amount in told)

    def _agrees_with_beliefs(self, explanation: Explanation) -> bool:
        blocked = (fact for fact in explanation.facts if fact.note is Belief.note_blocked)
        return not any(self._beliefs[fact.place].knows_free(fact.y) for fact in blocked)

    def _facts(self, start: Position, motion: Motion, outcome: Outcome) -> list[Fact] | None:
        """What must be true if this motion led to this outcome, or None if it cannot have."""
        (x, y, z), (to_x, to_y, to_z) = start, outcome.position
        distance = abs(to_x - x) + abs(to_z - z)
        top = y + (motion.rise or (self._rules.auto_jump and motion.reach > 0))
        if distance > motion.reach or to_y > top:
            return None
        line = [(x + motion.dx * step, z + motion.dz * step) for step in range(motion.reach + 1)]
        facts = [Fact(Belief.note_landing, line[distance], max(y, to_y), outcome)] if distance else []
        if self._rules.one_surface:
            facts += [Fact(Belief.note_free, place, top) for place in line[1:distance]]
            if distance < motion.reach:
                facts += [Fact(Belief.note_blocked, line[distance + 1], level) for level in range(y, top + 1)]
        elif to_y > y and distance:
            facts.append(Fact(Belief.note_free, line[0], to_y))
        elif motion.reach and not distance and top == y:
            bump = outcome if outcome.ending or outcome.payoff else None
            facts.append(Fact(Belief.note_blocked, line[1], y, bump))
        return facts
