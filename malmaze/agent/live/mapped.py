"""A live maze whose map is known. The simulator says what to expect, and each difference is noted."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil

from lxml import etree

from ...minecraft.messages import brief, reasons_in
from ...missions.engine.handlers import EACH_LANDING
from ...missions.formats.malmo.exporter import AGENT_NAME, mission_xml
from ...missions.formats.malmo.markup import parse_xml
from ...missions.formats.malmo.rebuilding import lift_of
from ...missions.model.actions import MOTIONS, facing
from ...missions.model.maze import Maze
from ...missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE, Outcome, resolve
from ...missions.model.played import STUCK, resting_height
from ...missions.model.rules import Observation
from ...missions.model.simulator import Simulator
from ...missions.model.step import ENDINGS, close_step
from ...missions.world.area import Area, Position
from .course import Difference, Expected, Finding, Move, Opening, Report, ending_of
from .mission_text import add_handlers

_NO_ZOMBIES = "the game does not put the zombies where it is told; are cheats on, and is it above Peaceful?"


class MappedCourse:
    def __init__(self, maze: Maze, sight: int = 0, tick_ms: int | None = None):
        self.maze, self.rules, self._sight = maze, maze.rules, sight
        self.findings: list[Finding] = []
        root = parse_xml(mission_xml(maze, live=True), maze.file)
        add_handlers(root, tick_ms)
        self._xml = etree.tostring(root.element)
        self._lift = lift_of(maze)
        self._simulator = Simulator(maze)
        headings = maze.transitions.headings
        self._start = Expected(maze.starts[0], headings[0] if headings else None)
        self._traps = [each.amount for each in maze.world.handlers.rewards if each.behaviour == EACH_LANDING]

    def opening(self) -> Opening:
        return Opening(self._xml, AGENT_NAME, self._start, zombies=self.maze.patrols.at(0), lift=self._lift)

    def begin(self, run: int, report: Report) -> Observation:
        self._run, self._touched = run, {report.position[::2]}
        if report.position != self._start.position:
            self._note(f"at the start: the rules have {list(self._start.position)}, but {_in_words(report)}")
            self._start = self._start._replace(position=report.position)
        heading = self._start.heading and report.heading
        return self._completed(Observation(report.position, (), 0, None, None, heading=heading))

    def must_look_from(self, position: Position) -> bool:
        return False

    def plan(self, before: Observation, action: int, is_mishap: bool) -> Move:
        simulator, handlers = self._simulator, self.maze.world.handlers
        self._variant = self.rules.actions[action].variants[is_mishap]
        motion = MOTIONS[self._variant.motion]
        compass, heading = facing(self._variant.motion, before.heading)
        move = Move(
            motion if motion.kind != "wait" else None,
            before.collected,
            zombies=self.maze.patrols.at(before.step + 1),
            is_last=before.step + 1 == self.rules.max_steps,
        )
        if (cell := self._cells.get((before.position, before.heading))) is None:  # the rules never come here
            self._forecast = None
            outcome = resolve(
                self.maze.world, before.position, MOTIONS[compass], handlers.auto_jump, handlers.auto_fall
            )
        else:
            simulator.place(cell, before.step, before.life, before.collected)
            reward = simulator.advance(action, is_mishap)
            self._forecast, outcome = (simulator.observe(), reward), simulator.outcome
            move = self._expecting(move, before, outcome, heading, reward)
        self._outcome = outcome
        if (motion.reach > 1 or motion.climbs) and outcome.position != before.position:
            x, y, z = outcome.position
            height = resting_height(self.maze.world.voxels, outcome.position)
            move = move._replace(landing=(x + 0.5, y if height is None else height, z + 0.5))
        return move

    def judge(self, before: Observation, move: Move, report: Report) -> tuple[Observation, float]:
        if report.lacks_zombies:
            self._note(_NO_ZOMBIES)
        expected, position = move.expected, self._outcome.position
        if self._forecast and (expected is None or expected.is_met_by(report)):
            return self._completed(self._forecast[0]), self._forecast[1]
        if expected:
            doing = f"{MOTIONS[self._variant.motion].name} from {list(before.position)}"
            self._note(f"{doing}: {_ruled(expected)}, but {_in_words(report)}{self._blocks(before.position)}")
        life, collected = max(before.life - ceil(report.damage), 1), before.collected
        if self._forecast and expected and expected.is_place_of(report):
            life, collected = self._forecast[0].life, self._forecast[0].collected
        ending = None if report.can_move else HAZARD
        if report.has_ended:
            ending = ending_of(report, self.maze.world.handlers)
        else:
            position = report.position
        step, zombies = before.step + 1, self.maze.patrols.at(before.step + 1)
        has_swapped = position in before.zombies and before.position in zombies
        number, reward = close_step(
            self.rules,
            ENDINGS.index(ending),
            report.paid - self._variant.cost,
            not ending and (position in zombies or has_swapped),
            step == self.rules.max_steps,
        )
        heading = before.heading and report.heading
        after = Observation(position, (), step, ENDINGS[number], None, life, collected, heading)
        return self._completed(after), reward

    def recall(self, before: Observation | None, after: Observation, paid: float) -> Observation:
        return self._completed(after if before else after._replace(heading=self._start.heading))

    @cached_property
    def _cells(self) -> dict[tuple[Position, str | None], int]:
        table = self.maze.transitions
        headings: Sequence[str | None] = table.headings or [None] * len(table.positions)
        return {state: cell for cell, state in enumerate(zip(table.positions, headings, strict=True))}

    def _expecting(
        self, move: Move, before: Observation, outcome: Outcome, heading: str | None, reward: float
    ) -> Move:
        ending = self._simulator.ending
        # Malmo knows nothing of the zombies' catch, and it heals, which the rules never do.
        if ending == ZOMBIE or outcome.reason == STUCK or (ending in (GOAL, HAZARD) and not outcome.ending):
            return move._replace(is_last=True, is_decided=True)
        payoff = reward + self._variant.cost
        if move.is_last and (ending == CUT_OFF or self.rules.cut_off_by_quota):
            payoff -= self.rules.cut_off_reward
        # The rules charge a trap at each landing, and Malmo at the first touch, even if that is a bump.
        payoffs, (x, _, z) = [payoff], outcome.position
        if (x, z) in self._touched:
            payoffs += [payoff - amount for amount in self._traps]
        if move.motion and ((x, z) == before.position[::2] or not before.step):
            payoffs += [payoff + amount for amount in self._traps]
            self._touched.add((x + move.motion.dx, z + move.motion.dz))
        self._touched.add((x, z))
        reasons = reasons_in(outcome.reason) if outcome.ending else None
        return move._replace(expected=Expected(outcome.position, heading, tuple(payoffs), reasons))

    def _completed(self, observation: Observation) -> Observation:
        x, _, z = observation.position
        places = Area(x, z, x, z).grown(self._sight).places()
        view = {place: self.maze.world[place] for place in places} if self._sight else None
        return observation._replace(zombies=self.maze.patrols.at(observation.step), view=view)

    def _blocks(self, start: Position) -> str:
        """What a reader of a bug report needs to draw the case."""
        (x, y, z), motion = start, MOTIONS[self._variant.motion]
        places = dict.fromkeys([(x, z), (x + motion.dx, z + motion.dz), self._outcome.position[::2]])
        columns = (
            f"{list(place)} {' '.join(self.maze.world[place].block(y + up) for up in range(-1, 3))}"
            for place in places
        )
        return f". The map's columns from y = {y - 1} up: {'; '.join(columns)}"

    def _note(self, text: str) -> None:
        if not any(isinstance(each, Difference) and each.text == text for each in self.findings):
            self.findings.append(Difference(self._run, text))


def _ruled(expected: Expected) -> str:
    paying = f"and pay {(expected.payoffs or (0,))[0]:g}"
    if expected.reasons is None:
        return f"the rules go on at {list(expected.position)} {paying}"
    return f"the rules end the run at {list(expected.position)} with {_words(expected.reasons)} {paying}"


def _in_words(report: Report) -> str:
    if report.reasons is not None:
        return f"the game ended it with {_words(report.reasons)} and paid {report.paid:g}"
    return "the game went on at ({:g}, {:g}, {:g}) and paid {:g}".format(*report.point, report.paid)


def _words(reasons: frozenset[str]) -> str:
    return f"'{brief(';'.join(sorted(reasons)))}'"
