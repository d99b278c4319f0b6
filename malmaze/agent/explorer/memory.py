"""All that the explorer has learned, and how an observation adds to it."""

from collections.abc import Iterable

from ...missions.model.actions import MOTIONS
from ...missions.model.movement import GOAL, HAZARD, Outcome
from ...missions.model.rules import Observation, Rules
from ...missions.world.area import Place, Position
from .beliefs import Belief, Beliefs
from .inference import Fact, Inference
from .known_graph import KnownGraph, Probe
from .optimism import Optimism
from .patrol_model import PatrolModel
from .risk import Risk


class Memory:
    def __init__(self, rules: Rules, first: Observation):
        x, y, z = first.position
        self.rules = rules
        self.beliefs = Beliefs(rules.one_surface)
        self.inference = Inference(rules, self.beliefs)
        self.risk = Risk((x, z))
        self.patrol_model = PatrolModel()
        self.discoveries = 0
        self.visited = {first.position: 0}  # with the step of the first visit
        self._goals: set[Place] = set()
        self._maybe_goals: set[Place] = set()
        self._tried: dict[tuple[Position, int], Outcome] = {}
        self._note([Fact(Belief.note_landing, (x, z), y, Outcome(first.position))])
        self.graph = KnownGraph(rules, self.beliefs, self._tried, first.position)
        self.look(first)

    def optimism(self) -> Optimism:
        all_found = len(self._goals) >= self.rules.goals
        return Optimism(
            self.graph, self._goals | self._maybe_goals, all_found, bool(self.patrol_model.visitors)
        )

    def look(self, observation: Observation) -> None:
        if observation.step > self.patrol_model.until:
            self.patrol_model.note(observation.zombies)
        if observation.view and (
            fresh := [place for place in observation.view if not self.beliefs[place].seen]
        ):
            y = observation.position[1]
            for place in fresh:
                column = observation.view[place]
                self.beliefs[place].note_seen(column)
                self.risk.note(place, column.is_free(y) and column.land(y).ending == HAZARD)
                if column.holds_goal():
                    self._goals.add(place)
            self.discoveries += len(fresh)
            self.graph.update(fresh)

    def digest(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        graph = self.graph
        cell = graph.numbers[before.position]
        known = [graph.outcomes[cell][variant.motion] for variant in self.rules.actions[action].variants]
        expected = all(known) and any(outcome and outcome.position == after.position for outcome in known)
        place = (after.position[0], after.position[2])
        ambiguous = place in self.inference.ambiguous
        if ambiguous or not expected:
            facts, explanations = self.inference.conclude(before.position, action, reward, after, known)
            if not self.rules.one_surface:
                self._tried.update({(before.position, each.motion): each.outcome for each in explanations})
            if after.ending == GOAL:
                self._note_goal(before.position, action, after.position)
            if settled := ambiguous and place not in self.inference.ambiguous:
                self.beliefs[place].surface = None
            self._note(facts)
            self.discoveries += 1
            graph.update([fact.place for fact in facts], [(cell, each.motion) for each in explanations])
            is_off_graph = after.position not in graph.numbers and after.ending not in (GOAL, HAZARD)
            if settled or (is_off_graph and self.rules.one_surface) or (all(known) and not expected):
                self._redraw(facts)
            if not after.ending:
                self.graph.include(after.position)
        if not after.ending:
            self.visited.setdefault(after.position, after.step)
        self.look(after)

    def is_untried(self, probe: Probe) -> bool:
        cell, motion = probe
        return not self.graph.outcomes[cell][motion] or (
            bool(self.inference.ambiguous) and probe in self.retries()
        )

    def retries(self) -> dict[Probe, Place]:
        """The probes that would tell whether a column is a trap, with that column."""
        numbers = self.graph.numbers
        return {
            (numbers[start], motion): place
            for place, (start, motion) in self.inference.ambiguous.items()
            if start in numbers
        }

    def _redraw(self, facts: list[Fact]) -> None:
        """Start the known graph afresh, after a slip was misread or a run of luck passed for a wall."""
        for fact in facts:
            belief = self.beliefs[fact.place]
            belief.lowest = min(belief.lowest, belief.highest)
        self.graph = KnownGraph(self.rules, self.beliefs, self._tried, self.graph.positions[0])

    def _note(self, facts: Iterable[Fact]) -> None:
        for note, place, y, detail in facts:
            note(self.beliefs[place], y, detail)
            if note is not Belief.note_free:
                self.risk.note(place, detail is not None and detail.ending == HAZARD)

    def _note_goal(self, start: Position, action: int, end: Position) -> None:
        (x, _, z), motion = start, MOTIONS[self.rules.actions[action].variants[0].motion]
        ahead = (x + motion.dx, z + motion.dz)
        if (end[0], end[2]) != (x, z):
            self._goals.add((end[0], end[2]))
        elif motion.rise or self.rules.auto_jump or self.rules.has_chance:  # it may have been overhead
            self._maybe_goals |= {(x, z), ahead}
        else:
            self._goals.add(ahead)
