"""A live mission with no map. All comes from the game, and states are discovered as they are met."""

from copy import deepcopy
from math import ceil, floor

from lxml import etree

from ...minecraft.messages import reasons_in
from ...missions.engine.handlers import DIED, ONCE_ONLY, Quit, Reward
from ...missions.engine.mission import TICK_MS
from ...missions.engine.player import CREATIVE, Point
from ...missions.formats.changed_handlers import goal_at
from ...missions.formats.malmo.markup import Node
from ...missions.model.actions import MOTIONS, Motion, facing, has_heading, possible_motions
from ...missions.model.column import Column
from ...missions.model.movement import CUT_OFF, GOAL, HAZARD, resolve
from ...missions.model.rules import Observation
from ...missions.model.step import ENDINGS, close_step
from ...missions.world.area import Area, Place, Position
from ...missions.world.scenery import WORLD_HEIGHT
from .course import (
    Expected,
    Finding,
    Move,
    Opening,
    Report,
    Sighting,
    Start,
    cell_of,
    ending_of,
    is_same_reward,
)
from .mission_text import Reach, add_handlers, add_heartbeat, place, remove
from .survey import Profile, Survey, profiles
from .unmapped_mission import UnmappedMission

_GRID_HEIGHT = 8  # blocks above and below the feet, and one more for each column of sight
_STEP_UP = 0.4  # from this far up a cell, a walk leads onto a whole block
_PICK_UP_TICKS = 3  # from reaching an item to the server's word of it
_LAST_TICKS = 20  # before the clock runs out, in which no new action is begun


class UnmappedCourse:
    def __init__(self, mission: UnmappedMission, sight: int = 0, tick_ms: int | None = None):
        self.mission, self._sight, self._tick_ms = mission, sight, tick_ms
        # With sight a learner may reason from the blocks. Blind, it cannot know that they are whole ones.
        self.rules = mission.rules._replace(whole_blocks=bool(sight))
        self.findings: list[Finding] = []
        motions = possible_motions(self.rules.actions)
        self._has_heading = has_heading(motions)
        reach = max(MOTIONS[motion].reach for motion in motions)
        self._reach, self._looks = Reach(max(sight, reach, 1), _GRID_HEIGHT + sight), sight > 0 or reach > 1
        self._area = Area(*mission.changes.area) if mission.changes.area else None
        self._goal = mission.changes.goal if isinstance(mission.changes.goal, tuple) else None
        self._survey = Survey(mission.handlers, self.rules.can_hurt)
        self._columns: dict[Place, Column] = {}
        self._plain: set[Place] = set()
        self._has_whole_blocks = True
        self._looked_from: set[Position] = set()
        self._last_positions: dict[tuple[Position, Motion], Position] = {}
        self._prizes: dict[tuple[Position, float], int] = {}  # the bit of what was paid there
        self._opening: Opening | None = None
        self._saved: dict[Position, Sighting] | None = None
        self._ground: Point | None = None  # under a start that was given without a height
        clocks = filter(None, (mission.handlers.agent_time_limit, mission.handlers.server_time_limit))
        self._clock = min(clocks, default=None)

    @property
    def start(self) -> Point | None:
        return next((each.point for each in self.findings[:1] if isinstance(each, Start)), None)

    def opening(self) -> Opening:
        self._opening = self._opening or self._make_opening()
        return self._opening

    def begin(self, run: int, report: Report) -> Observation:
        self._run, opening = run, self.opening()
        if opening.is_trial:
            self._ground, self._opening = report.point, None
        elif self.start is None:
            self.findings.append(Start(0, report.point, report.heading))
            self._opening = None
        elif opening.start and opening.start.position != report.position:  # it is not a bad spawn, then
            self._opening = opening._replace(start=None, column=None)
        if not opening.is_trial:
            self._look(report)
        heading = report.heading if self._has_heading else None
        return self._completed(Observation(report.position, (), 0, None, None, heading=heading))

    def must_look_from(self, position: Position) -> bool:
        return self._looks and position not in self._looked_from

    def plan(self, before: Observation, action: int, is_mishap: bool) -> Move:
        self._variant = self.rules.actions[action].variants[is_mishap]
        motion = MOTIONS[self._variant.motion]
        self._compass = compass = MOTIONS[facing(self._variant.motion, before.heading)[0]]
        x, _, z = before.position
        move = Move(motion, before.collected, is_last=before.step + 1 == self.rules.max_steps)
        if motion.reach > 1 and (end := self._resolve(self._columns, before.position)) and end[::2] != (x, z):
            x, y, z = end
            move = move._replace(landing=(x + 0.5, y, z + 0.5))
        else:
            x, z = x + compass.dx, z + compass.dz
        if motion.kind == "wait" or (self._area and not self._area.holds(x, z)):
            return move._replace(motion=None, landing=None)
        return move

    def judge(self, before: Observation, move: Move, report: Report) -> tuple[Observation, float]:
        position, paid, ending = report.position, report.paid, None if report.can_move else HAZARD
        life, step = max(before.life - ceil(report.damage), 1), before.step + 1
        is_last = step == self.rules.max_steps
        if report.has_ended and report.reasons == self.opening().clock:
            ending, is_last = CUT_OFF, False  # the game has paid for it
        elif report.reasons is not None:
            ending = ending_of(report, self.mission.handlers)
            if ending == GOAL and self._goal and paid <= 0:
                ending = HAZARD
            position = self._last_position(before.position, move, report)
            life = 0 if DIED in report.reasons else life
        else:
            self._look(report)
            if self._is_goal(position):
                ending, paid = GOAL, paid + self.mission.goal_reward
            elif self._clock:  # so that no action is cut short, which would teach something false
                ticks = self._clock.ms / TICK_MS
                is_last = is_last or report.ticks >= ticks - min(_LAST_TICKS, ticks / 4)
        collected = before.collected | (0 if report.has_ended else self._prize(before, position, report.paid))
        number, reward = close_step(
            self.rules, ENDINGS.index(ending), paid - self._variant.cost, False, is_last
        )
        heading = report.heading if self._has_heading else None
        after = Observation(position, (), step, ENDINGS[number], None, life, collected, heading)
        return self._completed(after), reward

    def recall(self, before: Observation | None, after: Observation, paid: float) -> Observation:
        if self._saved is None:
            self._saved = {each.position: each for each in self.findings if isinstance(each, Sighting)}
        if after.ending != HAZARD and (sighting := self._saved.pop(after.position, None)):
            self._take_in(sighting)
        if before and after.collected != before.collected:
            self._prize(before, after.position, paid)
        if not before and self._has_heading:
            after = after._replace(
                heading=next(each.heading for each in self.findings if isinstance(each, Start))
            )
        return self._completed(after)

    def _make_opening(self) -> Opening:
        mission, given = self.mission, self.mission.changes.start
        root = Node(deepcopy(mission.root.element), mission.root.file)
        agent = root.needs("AgentSection")
        point, is_trial = mission.placement, False
        if given and len(given) == 3:
            point = given[0], given[1], given[2]
        elif given:
            point = self.start or self._ground
            if is_trial := point is None:  # a harmless fall from the sky finds the surface
                point = given[0], WORLD_HEIGHT, given[1]
                agent.element.set("mode", CREATIVE)
                own = agent.needs("AgentHandlers")
                remove(own, *(each.tag for each in own.children() if each.tag.startswith("AgentQuit")))
                remove(root, "ServerSection/ServerHandlers/ServerQuitFromTimeUp")
        elif point is None and not mission.is_placed_by_decorator:
            point = self.start  # or Minecraft would begin each mission where the last one ended
        if point:
            point = floor(point[0]) + 0.5, point[1], floor(point[2]) + 0.5
            place(agent, point)
        add_handlers(root, self._tick_ms, self._reach)
        add_heartbeat(root)
        return Opening(
            etree.tostring(root.element),
            agent.needs("Name").text(),
            start=self.start and Expected(cell_of(self.start)),
            column=point and cell_of(point)[::2],
            moved_to=point if mission.is_placed_by_decorator else None,
            is_trial=is_trial,
            has_heartbeat=True,
            lingering_ticks=_PICK_UP_TICKS if mission.has_items else 0,
            clock=self._clock and reasons_in(self._clock.description),
        )

    def _is_goal(self, position: Position) -> bool:
        return self._goal in (position, position[::2])

    def _look(self, report: Report) -> None:
        if self.must_look_from(report.position) and report.surroundings:
            x, _, z = report.position
            fresh = set(Area(x, z, x, z).grown(self._reach.sideways).places()) - self._plain
            sighting = Sighting(
                self._run,
                report.position,
                report.point[1],
                list(profiles(report.surroundings, self._reach, fresh)),
            )
            self.findings.append(sighting)
            self._take_in(sighting)

    def _take_in(self, sighting: Sighting) -> None:
        self._looked_from.add(sighting.position)
        if _STEP_UP <= sighting.height % 1 < 0.999:
            self._has_whole_blocks = False
        for profile in sighting.columns:
            place = profile[:2]
            self._columns[place] = self._column(profile)
            if self._survey.is_plain(profile) and not (self._area and not self._area.holds(*place)):
                self._plain.add(place)

    def _column(self, profile: Profile) -> Column:
        (x, z), column = profile[:2], self._survey.column(profile)
        if self._goal is None or (self._goal[0], self._goal[-1]) != (x, z):
            return column
        y = self._goal[1] if len(self._goal) == 3 else column.floor_under(WORLD_HEIGHT)
        marker = goal_at((x + 0.5, y, z + 0.5))
        return self._survey.column(
            profile, Quit(marker, GOAL, True), Reward(marker, self.mission.goal_reward, ONCE_ONLY)
        )

    def _resolve(self, columns: dict[Place, Column], start: Position) -> Position | None:
        try:
            return resolve(columns, start, self._compass, self.rules.auto_jump, self.rules.auto_fall).position
        except KeyError:  # a column that has not been seen
            return None

    def _last_position(self, start: Position, move: Move, report: Report) -> Position:
        """Malmo does not show where an episode ends, so it is worked out from the blocks last seen."""
        if move.landing or not move.motion:
            return cell_of(move.landing) if move.landing else start
        if report.reasons and DIED in report.reasons:  # a body lies there for a second
            return report.position
        if (start, self._compass) not in self._last_positions:
            seen = profiles(report.surroundings, self._reach) if report.surroundings else ()
            end = self._resolve({each[:2]: self._survey.column(each) for each in seen}, start)
            ahead = start[0] + self._compass.dx, start[1], start[2] + self._compass.dz
            self._last_positions[start, self._compass] = end or ahead
        return self._last_positions[start, self._compass]

    def _prize(self, before: Observation, position: Position, paid: float) -> int:
        """The bit of the prize that this payment was, or 0. Equal prizes are told apart by place."""
        bits = [1 << index for index, amount in enumerate(self.rules.prizes) if is_same_reward(amount, paid)]
        bits = [bit for bit in bits if not before.collected & bit]
        if not bits:
            return 0
        key = position, round(paid, 3)
        if self._prizes.get(key) not in bits:
            self._prizes[key] = next((bit for bit in bits if bit not in self._prizes.values()), bits[0])
        return self._prizes[key]

    def _completed(self, observation: Observation) -> Observation:
        if not self._sight:
            return observation
        x, _, z = observation.position
        places = Area(x, z, x, z).grown(self._sight).places()
        return observation._replace(
            whole_blocks=self._has_whole_blocks,
            view={place: self._columns[place] for place in places if place in self._plain},
        )
