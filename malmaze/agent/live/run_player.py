"""Making the moves of an episode in a client, as quickly as is safe, and through whatever goes wrong.

Waiting for a command's echo takes two ticks. But Malmo runs all queued commands in one tick, in order, so a
move that this training has seen to be quiet (at once at rest, paying nothing and hurting nothing) is answered
from memory and held back. Those held back go out together with the next known move that is not quiet, or just
before an untried one. If they do not end where they should, they are forgotten and the agent is put back.

An episode that breaks is played again in a new mission, unseen by the learner.
"""

from collections.abc import Callable
from functools import partial
from math import dist
from typing import NamedTuple

from ...minecraft.host import Host
from ...minecraft.wire import Dropped
from ...missions.engine.player import Point
from ...missions.errors import MalmazeError
from ...missions.model.commands import RELATIVE_COMMANDS, VERBS, command_for
from ...missions.world.area import Position
from .course import Expected, Move, Opening, Report, cell_of
from .mission_driver import MissionDriver
from .mission_text import spell_point
from .retrying import Retrying
from .zombie_sync import ZombieSync

_SPAWNS = 4  # tries for a mission that begins in the right place
_PUSHES = 8  # tries for a move that a push spoils; among mobs, three in a row come up in a long training
_MOST_HELD = 32  # commands
_FARTHEST_HELD = 8  # blocks; Minecraft's server takes back a move of more than ten in one tick


class _Cause(NamedTuple):
    position: Position
    heading: str
    collected: int
    motion: str


class RunPlayer:
    def __init__(self, host: Host, is_pipelined: bool = True):
        self._host, self._is_pipelined = host, is_pipelined
        self._seen: dict[_Cause, Report] = {}
        self._paying: set[Position] = set()
        self._retrying = Retrying(host, self._lose_mission)
        self._sequence = 0
        self.has_lost_zombies = False
        self.driver: MissionDriver | None = None

    def start(self, opening: Opening) -> Report:
        self._opening = opening
        self._made: list[tuple[Move, Report]] = []
        self.finish()
        self._first = self._retrying.until_done(self._open)
        return self._first

    def make(self, move: Move, must_look: Callable[[Position], bool]) -> Report:
        def attempt(is_first: bool) -> Report | None:
            """None if the mission ended, but perhaps not because of this move."""
            if self.driver is None and (early_end := self._replay()):
                return early_end
            assert self.driver
            report, is_own = self._make(move)
            if is_first and not is_own:
                return None
            if not report.has_ended and must_look(report.position):
                self._send_held()
                report = report._replace(surroundings=self.driver.look())
            return report

        report = self._retrying.until_done(lambda: attempt(True))
        if report is None:
            self.finish()
            report = self._retrying.until_done(lambda: attempt(False))
        assert report
        self._made.append((move, report._replace(surroundings=None)))
        return report

    def look(self, report: Report) -> Report:
        """The report of the start, with the blocks around it."""

        def attempt() -> Report:
            if self.driver is None:
                self._open()
            assert self.driver
            return report._replace(surroundings=self.driver.look())

        return self._retrying.until_done(attempt)

    def finish(self) -> float:
        """End the mission, and return what it has paid since the last move."""
        driver, self.driver = self.driver, None
        try:
            return driver.quit() if driver else 0.0
        except Dropped:  # the episode is whole, and the next one looks for the client
            self._host.close()
            return 0.0

    def _lose_mission(self) -> None:
        self.driver = None

    def _open(self) -> Report:
        """Malmo can start the agent in the wrong place, above all in a new world. Then it is asked again."""
        opening = self._opening
        for _ in range(_SPAWNS):
            self.finish()
            self.driver = driver = self._retrying.when_free(partial(MissionDriver, self._host, opening))
            self._held: list[tuple[_Cause, str]] = []
            self._zombies = ZombieSync()
            report = driver.carry_out([], None if opening.moved_to else opening.start)
            if opening.moved_to and not report.has_ended:
                report = driver.carry_out([self._tp(opening.moved_to)], opening.start)
            if not (report.has_ended or report.can_move):
                report = self._centre(report)
            is_placed = not opening.start or opening.start.position == report.position
            if not report.has_ended and is_placed and opening.column in (None, report.position[::2]):
                break
        if report.has_ended:
            words = ";".join(sorted(report.reasons or ()))
            raise MalmazeError(f"the mission ends before the first move, with {words!r}; move the start")
        self._told = self._confirmed = report
        if opening.zombies:
            self._send([], opening.zombies, Expected(report.position))
        return report

    def _replay(self) -> Report | None:
        """Bring a new mission to where the learner is. Returns the report of an ending on the way."""
        self._open()
        self._told = self._confirmed = self._first
        for move, told in self._made:
            if (report := self._make(move)[0]).has_ended:
                return report
            self._told = told
            if not self._held:
                self._confirmed = told
        return None

    def _make(self, move: Move) -> tuple[Report, bool]:
        """The report, and whether it surely is this move's doing."""
        assert self.driver
        told, driver = self._told, self.driver
        cause = _Cause(told.position, told.heading, move.collected, move.motion.name if move.motion else "")
        seen = self._seen.get(cause) if move.motion else told._replace(paid=0, damage=0, is_instant=True)
        commands = self._commands(move)
        if seen and self._may_hold_back(move, seen):
            is_far = dist(seen.position, self._confirmed.position) > _FARTHEST_HELD
            if (is_far or len(self._held) >= _MOST_HELD) and (ending := self._send_held()):
                return ending, False
            self._held += [(cause, command) for command in commands]
            self._told = seen._replace(ticks=driver.ticks) if self._opening.clock else seen
            return self._told, True
        expected = move.expected
        if seen and not (expected and expected.is_met_by(seen)):  # the game's word goes before the rules'
            expected = Expected(seen.position, seen.heading, None, seen.reasons)
        if not seen and (ending := self._send_held()):
            return ending, False
        if move.is_decided:
            expected = None
        elif move.landing and not expected:
            expected = Expected(cell_of(move.landing))
        for tries_left in reversed(range(_PUSHES)):
            if ending := self._put_back():
                return ending, False
            held, self._held = self._held, []
            is_ending = move.is_last or (expected is not None and expected.reasons is not None)
            report = self._send(
                [*(command for _, command in held), *commands],
                None if is_ending else move.zombies,
                expected,
                0 if seen and not seen.paid else self._opening.lingering_ticks,
            )
            if held and expected and not expected.is_place_of(report):
                self._forget(held)
                if report.has_ended:
                    return report, False
            elif report.has_ended or report.can_move or move.is_decided:
                break
            elif not tries_left:
                report = self._centre(report)
            self._confirmed, commands = told, self._commands(move)
        driver.settle()
        if report.has_ended and report.reasons == self._opening.clock:
            return (seen or told)._replace(paid=report.paid, reasons=report.reasons), bool(seen)
        if report.paid and not report.has_ended:
            self._paying.add(report.position)
        if not move.is_decided:
            was_instant = report.is_instant or bool(seen and seen.is_instant and seen.point == report.point)
            self._seen[cause] = report._replace(surroundings=None, is_instant=was_instant)
        self._told = self._confirmed = report
        return report, True

    def _may_hold_back(self, move: Move, seen: Report) -> bool:
        is_quiet = seen.is_instant and seen.can_move and not (seen.has_ended or seen.paid or seen.damage)
        if not (self._is_pipelined and is_quiet) or move.is_last or move.landing:
            return False
        is_as_ruled = move.expected is None or move.expected.is_met_by(seen)
        is_clear = seen.position not in self._zombies.cells.values()  # where they were last put
        return is_as_ruled and is_clear and not (move.motion and seen.position in self._paying)

    def _commands(self, move: Move) -> list[str]:
        if move.landing:
            return [self._tp(move.landing)]
        if not move.motion:
            return []
        self._sequence += 1  # Malmo ignores the number, and echoes it
        if move.motion.name in RELATIVE_COMMANDS:
            return [command_for(move.motion.name, self._sequence)]
        return [
            f"{VERBS[('jump-' if move.motion.rise else 'walk-') + move.motion.direction]} {self._sequence}"
        ]

    def _send(
        self,
        commands: list[str],
        zombies: tuple[Position, ...] | None,
        expected: Expected | None,
        lingering_ticks: int = 0,
    ) -> Report:
        """The zombies go first, since Malmo drops the command that follows an ending."""
        assert self.driver
        if not zombies or self.has_lost_zombies:
            if not commands:
                return self.driver.catch_up()
            return self.driver.carry_out(commands, expected, lingering_ticks=lingering_ticks)
        chat = self._zombies.move_to(zombies, (expected or self._told).position)
        report = self.driver.carry_out([*chat, *commands], expected, self._zombies.cells, lingering_ticks)
        self.has_lost_zombies = self.driver.lacks_zombies and not report.has_ended
        return report

    def _send_held(self) -> Report | None:
        """Bring the agent to where the learner has it. Returns the report of an ending on the way."""
        if not self._held:
            return None
        if ending := self._put_back():
            return ending
        held, self._held, told = self._held, [], self._told
        expected = Expected(told.position, told.heading)
        report = self._send([command for _, command in held], None, expected)
        if not expected.is_place_of(report):
            self._forget(held)
        self._confirmed = told
        return report if report.has_ended else None

    def _forget(self, held: list[tuple[_Cause, str]]) -> None:
        for cause, _ in held:
            self._seen.pop(cause, None)

    def _put_back(self) -> Report | None:
        """Undo a push. Returns the report if the mission has ended."""
        assert self.driver
        now, home = self.driver.catch_up(), self._confirmed
        is_home = now.can_move and now.position == home.position and now.heading == home.heading
        if not (is_home or now.has_ended):
            commands = [f"setYaw {home.yaw:.0f}", self._tp(home.point)]
            now = self.driver.carry_out(commands, Expected(home.position, home.heading))
        return now if now.has_ended else None

    def _centre(self, report: Report) -> Report:
        assert self.driver
        x, _, z = report.position
        return self.driver.carry_out([self._tp((x + 0.5, report.point[1], z + 0.5))])

    def _tp(self, point: Point) -> str:
        x, y, z = point
        return f"tp {spell_point((x, y + self._opening.lift, z))}"
