"""What one step reveals about the terrain.

The facts that follow from a step are those that all the cases which end that way have in common. The explorer
is not told how chance fell, so each variant of the action is an explanation to weigh. Where two fit, only
what they share is certain, until the result has come too often to be luck.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...missions.model.actions import MOTIONS, Variant
from ...missions.model.movement import HAZARD, Outcome
from ...missions.world.area import Place, Position
from .beliefs import Beliefs
from .cases import Case

Variants = tuple[Variant, ...]  # of one action, as compass motions
Result = tuple[Position, float]  # where an action led, and what it paid

_MOST_TRIES = 200  # to tell apart two variants that are about as likely
DOUBT = 1e-6  # a repeated result is put down to the maze once luck is this unlikely
OUT_OF_LIFE = "out of life"  # the reason of a death that more life might have survived
SAME_REWARD = 1e-6


class Kind(Enum):
    FREE = auto()
    BLOCKED = auto()
    BUMP = auto()  # what running into the column sets off
    LANDING = auto()


class Fact(NamedTuple):
    kind: Kind
    place: Place
    y: int
    outcome: Outcome | None = None


class Explanation(NamedTuple):
    motion: int
    outcome: Outcome
    facts: list[Fact]
    agrees_with_beliefs: bool


def fits(known: Outcome, observed: Outcome) -> bool:
    """Whether a move with the known outcome can have been observed so."""
    if observed.reason == OUT_OF_LIFE:
        return known.ending == HAZARD or known.damage >= observed.damage
    return (
        known.position == observed.position
        and known.ending == observed.ending
        and (known.ending == HAZARD or known.damage >= observed.damage)  # in Minecraft, life can come back
        and abs(known.payoff - observed.payoff) < SAME_REWARD
    )


def as_variant(observed: Outcome, variant: Variant) -> Outcome:
    """The outcome, if the reward that was observed had this variant's cost taken off it."""
    return Outcome(observed.position, round(observed.payoff + variant.cost, 9), *observed[2:])


def _ending_so(cases: Sequence[Case], distance: int, rise: int) -> list[Case]:
    return [case for case in cases if case.distance == distance and case.height >= rise]


class Inference:
    def __init__(self, beliefs: Beliefs):
        self._rules, self._beliefs = beliefs.rules, beliefs
        # How often each position and reward has followed a cell and an action, and left both variants open.
        self._results: dict[tuple[Position, Variants], Counter[Result]] = defaultdict(Counter)
        self._has_guessed = False
        self.ambiguous: dict[Place, tuple[Position, int]] = {}  # maybe traps, with a motion that would tell

    @property
    def doubt(self) -> float:
        """A bound on the chance that any conclusion so far is wrong, summed over all that were open."""
        return 1.0 if self._has_guessed else DOUBT * len(self._results)

    def explain(
        self, start: Position, variants: Variants, observed: Outcome, known: Sequence[Outcome | None]
    ) -> dict[Variant, Explanation]:
        """Each variant of the action that can have led to what was observed. `known` is by variant."""
        fitting = {
            variant: explanation
            for variant in variants
            if (explanation := self._explanation(start, variant.motion, as_variant(observed, variant)))
        }
        if len(fitting) < 2:
            return fitting
        expected = {variant.motion: outcome for variant, outcome in zip(variants, known, strict=True)}

        def is_as_expected(explanation: Explanation) -> bool:
            outcome = expected[explanation.motion]
            return self._rules.one_surface or outcome is None or fits(outcome, explanation.outcome)

        for test in (self._pays_as_told, lambda each: each.agrees_with_beliefs, is_as_expected):
            fitting = {variant: each for variant, each in fitting.items() if test(each)} or fitting
        return fitting

    def conclude(
        self,
        start: Position,
        variants: Variants,
        fitting: dict[Variant, Explanation],
        known: Sequence[Outcome | None],
    ) -> tuple[list[Fact], list[Explanation]]:
        """The facts that are now certain, and the motions whose outcome is."""
        rules, explanations = self._rules, list(fitting.values())
        outcome = explanations[0].outcome
        place, has_moved = outcome.position[::2], outcome.position != start
        is_payoff_clear = outcome == explanations[-1].outcome
        if is_payoff_clear and has_moved:
            self.ambiguous.pop(place, None)
        if len(explanations) == 1:
            return explanations[0].facts, explanations
        results = self._results[start, variants]
        result = (outcome.position, outcome.payoff)
        results[result] += 1

        def is_past_luck(chance: float) -> bool:
            """Whether a variant with this chance cannot have come up every time."""
            is_past = chance ** results[result] < DOUBT
            self._has_guessed |= is_past and len(results) > 1  # the sum is for a result that never varies
            return is_past

        if not is_payoff_clear and has_moved and rules.one_surface:
            # A slip can cost just what a walk and a trap do. Take the kinder reading, and try again later.
            harsher, kinder = sorted(fitting, key=lambda variant: fitting[variant].outcome.payoff)
            if not self._beliefs[place].known_landing(outcome.position[1]):
                self.ambiguous[place] = (start, explanations[0].motion)
                return fitting[kinder].facts, []
            if place in self.ambiguous and is_past_luck(kinder.chance):
                del self.ambiguous[place]
                return fitting[harsher].facts, []
            return [], []
        if len(results) > 1 and not rules.one_surface:  # so the two variants end differently
            likelier = self._is_the_likelier(variants, results, result) and not any(known)
            by_chance = fitting[max(fitting, key=lambda variant: variant.chance)]
            return (by_chance.facts, [by_chance]) if likelier else ([], [])
        if rules.one_surface:
            # The modest explanation follows from the other, so only the other has to have come up.
            luck = min(fitting, key=lambda variant: (len(fitting[variant].facts), -variant.chance)).chance
        else:
            pairs = zip(variants, known, strict=True)
            luck = max((1 - variant.chance for variant, each in pairs if not each), default=0.0)
        if is_past_luck(luck):
            return [fact for each in explanations for fact in each.facts], explanations
        return [fact for fact in explanations[0].facts if fact in explanations[1].facts], []

    def _is_the_likelier(self, variants: Variants, results: Counter[Result], result: Result) -> bool:
        """Whether a result has outnumbered the others so far that it must be the likelier variant's."""
        lead = 2 * results[result] - results.total()
        less, more = sorted(variant.chance for variant in variants)
        if lead > 0 and (less / more) ** lead < DOUBT:  # Wald's sequential probability ratio test
            return True
        is_a_guess = lead > 0 and results.total() > _MOST_TRIES
        self._has_guessed |= is_a_guess
        return is_a_guess

    def _pays_as_told(self, explanation: Explanation) -> bool:
        outcome = explanation.outcome
        told = self._rules.ending_rewards if outcome.ending else self._rules.touch_rewards
        return any(abs(outcome.payoff - amount) < SAME_REWARD for amount in told)

    def _explanation(self, start: Position, motion: int, outcome: Outcome) -> Explanation | None:
        """What must be true if this motion led to this outcome, or None if it cannot have."""
        (x, y, z), (to_x, to_y, to_z), way = start, outcome.position, MOTIONS[motion]
        distance = abs(to_x - x) + abs(to_z - z)
        if distance > way.reach or (to_x, to_z) != (x + way.dx * distance, z + way.dz * distance):
            return None
        if not self._rules.whole_blocks:
            return Explanation(motion, outcome, [], agrees_with_beliefs=True)

        open_cases = self._beliefs.open_cases(start, motion)
        agreeing = cases = _ending_so(open_cases, distance, to_y - y)
        if not agreeing and not (cases := _ending_so(self._beliefs.cases[motion], distance, to_y - y)):
            return None
        return Explanation(motion, outcome, self._facts(start, motion, cases, outcome), bool(agreeing))

    def _facts(self, start: Position, motion: int, cases: list[Case], outcome: Outcome) -> list[Fact]:
        (x, y, z), way, rules, first = start, MOTIONS[motion], self._rules, cases[0]
        answers = first.answers
        for case in cases[1:]:
            answers = tuple(answer for answer in answers if answer in case.answers)
        facts = []
        for distance, height, is_free in answers:
            if not (rules.one_surface and is_free and distance == first.distance):  # the landing tells more
                place = (x + way.dx * distance, z + way.dz * distance)
                facts.append(Fact(Kind.FREE if is_free else Kind.BLOCKED, place, y + height))
        if first.distance and self._is_the_floors_doing(start, motion, outcome):
            facts.append(Fact(Kind.LANDING, outcome.position[::2], max(y, outcome.position[1]), outcome))
        elif not rules.one_surface and all(case.bump_height == case.height == 0 for case in cases):
            bump = outcome if outcome.ending or outcome.payoff else None
            facts.append(Fact(Kind.BUMP, (x + way.dx, z + way.dz), y, bump))
        return facts

    def _is_the_floors_doing(self, start: Position, motion: int, outcome: Outcome) -> bool:
        """Whether a shorter fall into the same column would come out the same."""
        if self._rules.one_surface:
            return True
        if (outcome.damage or outcome.ending == HAZARD) and self._beliefs.may_hurt(start, motion, outcome):
            return False
        return bool(self._rules.auto_fall or outcome.ending or not outcome.payoff)
