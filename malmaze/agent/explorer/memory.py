"""All that the explorer has learned, and how an observation adds to it.

The game has the last word. A step that goes against what is known ends every claim, but once may be an
accident, such as a push in Minecraft. When the same action surprises again, the explorer stops inferring
from the rule of movement and believes only what it has tried, the latest result first.
"""

from functools import cache
from itertools import filterfalse
from math import inf
from typing import NamedTuple

from ...missions.model.actions import MOTIONS, Action, facing
from ...missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE, Outcome
from ...missions.model.routes import FINISH
from ...missions.model.rules import FULL_LIFE, HEADINGS, Observation, Rules
from ...missions.world.area import Place, Position
from .beliefs import Beliefs
from .goals import Goals
from .inference import (
    OUT_OF_LIFE,
    SAME_REWARD,
    Explanation,
    Fact,
    Inference,
    Kind,
    Variants,
    as_variant,
    fits,
)
from .known_graph import KnownGraph
from .lessons import Lesson, Lessons, lesson_of
from .move_results import UNKNOWN
from .optimism import Optimism
from .path_tree import Move
from .patrol_model import PatrolModel
from .prize_model import PrizeModel, completes_the_items, worth
from .rays import Heading
from .risk import Risk
from .tried import Tried, relative

_NEWS = 0.25  # discoveries for each position


class Visit(NamedTuple):
    heading: Heading
    step: int
    life: int
    collected: int


def _compass_variants(action: Action, heading: Heading) -> Variants:
    return tuple(each._replace(motion=facing(each.motion, heading)[0]) for each in action.variants)


class Memory:
    def __init__(self, rules: Rules, first: Observation):
        self.start, self._first_heading = first.position, first.heading
        self.risk = Risk(self.start[::2])
        self.patrol_model = PatrolModel()
        self.prize_model = PrizeModel(rules)
        self.discoveries = 0
        self.first_visits = {self.start: Visit(first.heading, 0, first.life, first.collected)}
        self.surprises: set[tuple[Position, int]] = set()  # where, and at which compass motion
        self._intended = [action.variants[0] for action in rules.actions]
        # By action: whether the same move among the same blocks always comes out the same.
        self._is_repeatable = [len(action.variants) == 1 and not rules.prizes for action in rules.actions]
        self._compass_variants = {
            heading: [_compass_variants(action, heading) for action in rules.actions] for heading in HEADINGS
        }
        self._optimism: Optimism | None = None
        self._optimism_at = 0  # discoveries
        self._goals = Goals()
        self._tried = Tried()
        self._visit = cache(Visit)  # many are alike
        self._seen: set[Place] = set()
        self._believe(rules)
        self.look(first)

    def optimism(self, however_old: bool = False) -> Optimism:
        """Older bounds are still true, so a large maze makes do with them until enough has been learned."""
        allowed_news = 0.0
        if self.graph.is_large:
            allowed_news = inf if however_old else self.graph.size * _NEWS
        if self._optimism is None or self.discoveries - self._optimism_at > allowed_news:
            self._optimism = Optimism(
                self.graph, self._goals, timing_matters=bool(self.patrol_model.visitors)
            )
            self._optimism_at = self.discoveries
        return self._optimism

    def look(self, observation: Observation) -> None:
        if observation.step == self.patrol_model.until + 1:
            self.patrol_model.note(observation.zombies)
        if self.rules.whole_blocks and not observation.whole_blocks:
            self._believe(self.rules._replace(one_surface=False, whole_blocks=False))
        if observation.view and (fresh := [place for place in observation.view if place not in self._seen]):
            y = observation.position[1]
            self._seen.update(fresh)
            for place in fresh:
                column = observation.view[place]
                if self.rules.whole_blocks:
                    self.beliefs[place] = self.beliefs[place].with_seen(column)
                self.risk.note(place, column.is_free(y) and column.land(y).ending == HAZARD)
                if column.holds_goal():
                    self._goals.note_seen(place)
            self.discoveries += len(fresh)
            self.graph.update(fresh)

    def digest(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        graph, (_, motion, cost) = self.graph, self._intended[action]
        move = graph.include(before.position, before.heading) * graph.width + motion
        if not self._is_repeatable[action] or self.inference.ambiguous or after.step == self.rules.max_steps:
            self._examine(before, action, reward, after)
        elif graph.result_numbers[move] == UNKNOWN:
            self._digest_probe(before, action, reward, after)
        elif after.ending or after.life != before.life or not self._is_routine(move, cost, reward, after):
            self._examine(before, action, reward, after)
        if after.position not in self.first_visits and after.ending in (None, ZOMBIE):
            self._note_visit(after.position, after.step, after)

    def digest_routine(self, moves: list[Move], after: Observation) -> None:
        """Known moves that changed nothing but the position."""
        graph, first_step = self.graph, after.step - len(moves) + 1
        if [after.position] != graph.ends_of(moves[-1:]):
            cell, motion = divmod(moves[0], graph.width)
            self.surprises.add((graph.positions[cell], graph.compass_motion(cell, motion)))
        if len(self.first_visits) < len(graph.positions):  # some cells are known only by sight or inference
            positions = graph.ends_of(moves)
            for position in filterfalse(self.first_visits.__contains__, positions):
                self._note_visit(position, first_step + positions.index(position), after)

    def is_untried(self, probe: Move) -> bool:
        return (
            self.graph.result_numbers[probe] == UNKNOWN
            or probe in self.graph.doubtful_deaths
            or (bool(self.inference.ambiguous) and probe in self.retries())
        )

    def retries(self) -> dict[Move, Place]:
        """The probes that would tell whether a column is a trap, with that column."""
        ambiguous = self.inference.ambiguous.items()
        return {move: place for place, way in ambiguous for move in self.graph.moves_making(*way)}

    def _note_visit(self, position: Position, step: int, after: Observation) -> None:
        self.first_visits[position] = self._visit(after.heading, step, after.life, after.collected)

    def _is_routine(self, move: Move, cost: float, reward: float, after: Observation) -> bool:
        """A quick test for most steps of a training: a known move that went just as it always does."""
        graph = self.graph
        target = graph.targets[move]
        if target == FINISH or graph.headings[target] != after.heading:
            return False
        payoff = graph.results.outcomes[graph.result_numbers[move]].payoff
        return graph.positions[target] == after.position and payoff - cost == reward

    def _digest_probe(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        motion = self._compass_variants[before.heading][action][0].motion
        lessons, step = self._lessons.look_up(before, action, motion, reward, after)
        if lesson := lessons.get(step):
            self.discoveries += 1
            self._learn(before.position, lesson, after.position)
            return
        lesson = self._examine(before, action, reward, after)
        if lesson and not self.surprises and after.ending != GOAL:  # those two teach more than the lesson
            lessons[step] = lesson

    def _examine(self, before: Observation, action: int, reward: float, after: Observation) -> Lesson | None:
        """Reason about a step. It returns the lesson, if that is all that came of it."""
        graph, chosen, lesson = self.graph, self.rules.actions[action].variants, None
        cell = graph.include(before.position, before.heading)
        known = [graph.outcome_with(cell * graph.width + variant.motion, before.life) for variant in chosen]
        variants = self._compass_variants[before.heading][action]
        if not after.ending and after.heading != graph.facing[before.heading][chosen[0].motion][1]:
            self.surprises.add((before.position, variants[0].motion))
        observed = self._observed(before, reward, after)
        is_expected = all(known) and any(
            outcome and fits(outcome, as_variant(observed, variant))
            for variant, outcome in zip(variants, known, strict=True)
        )
        if not is_expected or after.position[::2] in self.inference.ambiguous:
            self.discoveries += 1
            if lesson := self._reason(before.position, variants, observed, known):
                self._learn(before.position, lesson, after.position)
        if self.rules.prizes and observed.ending != HAZARD:
            self._note_prizes(before, variants, observed, after)
        return lesson

    def _note_prizes(
        self, before: Observation, variants: Variants, observed: Outcome, after: Observation
    ) -> None:
        """Variants that cannot be told apart are taken to pay alike."""
        known = [self._tried.outcome(before.position, variant.motion) for variant in variants]
        for _, motion, _ in self.inference.explain(before.position, variants, observed, known):
            self.prize_model.note(before.position, motion, after.position, before.collected, after.collected)

    def _observed(self, before: Observation, reward: float, after: Observation) -> Outcome:
        """A step without what zombies, the cut-off and prizes added. The action's cost is still in it."""
        rules = self.rules
        ending = after.ending if after.ending in (GOAL, HAZARD) else None
        if after.ending == ZOMBIE:
            reward -= rules.zombie_reward
        if after.ending == CUT_OFF or (rules.cut_off_by_quota and after.step == rules.max_steps):
            reward -= rules.cut_off_reward
        if after.collected != before.collected:
            reward -= worth(rules, after.collected & ~before.collected)
            if ending == GOAL and completes_the_items(rules, after.collected):
                reward, ending = reward - rules.items_reward, None
        if ending == HAZARD and not after.life and before.life < FULL_LIFE:
            return Outcome(after.position, reward, HAZARD, OUT_OF_LIFE, damage=before.life)
        return Outcome(after.position, reward, ending, damage=max(0, before.life - after.life))

    def _learn(self, start: Position, lesson: Lesson, end: Position) -> None:
        probes = [move for motion, _ in lesson.results for move in self.graph.moves_making(start, motion)]
        self.graph.update(self._take_in(start, lesson), probes, here=end)

    def _reason(
        self, start: Position, variants: Variants, observed: Outcome, known: list[Outcome | None]
    ) -> Lesson | None:
        """What a step adds to what is known. One that overturns any of it is dealt with here instead."""
        place = observed.position[::2]
        was_ambiguous = place in self.inference.ambiguous
        fitting = self.inference.explain(start, variants, observed, known)
        is_surprise = not was_ambiguous and (
            all(known) or not any(each.agrees_with_beliefs for each in fitting.values())
        )
        if observed.ending == GOAL:
            intended = MOTIONS[variants[0].motion]
            self._goals.note_reached(self.rules, start, intended, observed.position)
        if is_surprise or not fitting:
            self._take_the_games_word(start, variants, observed, is_either=len(fitting) > 1)
            return None
        if all(map(self._pays_more_than_told, fitting.values())):
            self.surprises.add((start, variants[0].motion))
        facts, explanations = self.inference.conclude(start, variants, fitting, known)
        if not was_ambiguous or place in self.inference.ambiguous:
            return lesson_of(self.beliefs, start, facts, explanations)
        # The kinder reading of the column may have been wrong, with all that followed from it.
        self.beliefs[place] = self.beliefs.blank
        self._tried.forget_moves_into(place)
        self._take_in(start, lesson_of(self.beliefs, start, facts, explanations))
        self._draw_graph()
        return None

    def _pays_more_than_told(self, explanation: Explanation) -> bool:
        """Then the optimistic bounds were not optimistic enough."""
        outcome = explanation.outcome
        most = self.rules.goal_reward if outcome.ending else max(self.rules.touch_rewards)
        return outcome.ending != HAZARD and outcome.payoff > most + SAME_REWARD

    def _take_the_games_word(
        self, start: Position, variants: Variants, observed: Outcome, is_either: bool
    ) -> None:
        if (start, variants[0].motion) not in self.surprises:
            self.surprises.add((start, variants[0].motion))
            return
        for variant in variants:
            if is_either:  # it may be that of one variant only, so both are learned anew
                self._tried.forget(start, variant.motion)
            else:
                self._tried.note(start, variant.motion, relative(as_variant(observed, variant), start))
        self._believe(self.rules._replace(one_surface=False, whole_blocks=False))

    def _believe(self, rules: Rules) -> None:
        """Start the beliefs and the graph afresh, from the moves that were tried."""
        self.rules = rules
        self.beliefs = Beliefs(rules)
        self.inference = Inference(self.beliefs)
        self._lessons = Lessons(self.beliefs)
        if rules.whole_blocks:
            underfoot = Fact(Kind.LANDING, self.start[::2], self.start[1], Outcome(self.start))
            self._take_in(self.start, lesson_of(self.beliefs, self.start, [underfoot]))
        self._draw_graph()

    def _draw_graph(self) -> None:
        self.graph = KnownGraph(self.beliefs, self._tried, self.start, self._first_heading)
        self._optimism = None

    def _take_in(self, start: Position, lesson: Lesson) -> list[Place]:
        """It returns the columns of which there is news."""
        (x, _, z), places = start, []
        for dx, dz, belief in lesson.beliefs:
            places.append(place := (x + dx, z + dz))
            self.beliefs[place] = belief
        for dx, dz, is_deadly in lesson.dangers:
            self.risk.note((x + dx, z + dz), is_deadly)
        for motion, outcome in lesson.results:
            known = self._tried.result(start, motion)
            if not known or known.reason == OUT_OF_LIFE:
                self._tried.note(start, motion, outcome)
        return places
