"""One mission in a client: commands are sent, and followed until the body rests and the rewards are in.

Observations and rewards come on separate sockets, and either can overtake the other. So each has its own
acknowledgement: a command's echo among the observations, and its count among the rewards. A reward is taken
from the stream once, so one that comes too late for its own step goes to the next, and none is lost.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from math import dist
from time import monotonic

from ...minecraft.host import Host
from ...minecraft.messages import Ended, Entity, Tick
from ...minecraft.wire import Dropped
from ...missions.model.movement import SAFE_DROP
from ...missions.model.rules import FULL_LIFE
from ...missions.world.area import Position
from .course import Expected, Opening, Report, cell_of

_PATIENT_TICKS, _PATIENT_SECONDS = 20, 0.5  # without change, after which the game's result is final
_STILL_TICKS = 8  # after which a body rests, though it stands on nothing
_HEALTH_TICKS = 3  # from a blow to the server's word of it, or to the next blow of lava or fire
_UNHEARD_TICKS, _UNHEARD_SECONDS = 200, 10  # without an echo, after which a command is lost
_MOST_TICKS = 600  # for a body to come to rest
_STANDING_SPEED = -0.0784  # one tick of gravity, which the ground has just taken away again
_SAME_CELL, _LEAST_MOVE, _SPEED_ROUNDING = 0.5, 1e-9, 1e-4  # blocks
_GRID_TICKS = 2  # in a row at the agent's place, since the statistics and the grid are separate answers


class MissionDriver:
    def __init__(self, host: Host, opening: Opening):
        self._host, self._opening = host, opening
        self.commands_sent = self._commands_counted = 0
        self.latest = Report.at((0.0, 0.0, 0.0), 0.0)
        self.lacks_zombies = False  # the last commands did not bring them all to their cells
        self.ticks = self._payments_since_count = 0
        self._time: int | None = None
        self._unseen_ticks = 0  # since the last echo: those whose observation never came
        self._paid = self._damage = 0.0
        self._life: float = FULL_LIFE
        self._agent: Entity | None = None
        self._entities: list[Entity] = []
        self._surroundings: Tick | None = None
        self._reasons: frozenset[str] | None = None
        host.start(opening.xml)

    @property
    def is_running(self) -> bool:
        return self._reasons is None

    def catch_up(self) -> Report:
        """Read what came while the learner was thinking."""
        while self.is_running and self._host.has_news():
            self._receive()
        return self._report()

    def carry_out(
        self,
        commands: Sequence[str],
        expected: Expected | None = None,
        zombies: Mapping[str, Position] = {},
        lingering_ticks: int = 0,
    ) -> Report:
        """What was paid and lost stays in the reports until `settle` is called."""
        height = self.latest.point[1]
        ticks = 0 if self._send(commands) else lingering_ticks + 1
        still, life, hurt_at, blows = 0, self._life, -_MOST_TICKS, 0
        changed_at, report = monotonic(), self._report()
        # Without a command or after a teleport, a body in the air looks for a tick as if it stood.
        least_still = 0 if commands and not commands[-1].startswith("tp") else 2
        for ticks in range(ticks, _MOST_TICKS):  # noqa: B020
            if not self.is_running:
                break
            if self._life < life:
                hurt_at, blows = ticks, blows + 1
            life = self._life
            is_standing = self._is_standing()
            fall = height - report.point[1] if commands else 0
            is_unharmed = life > 0 and ticks - hurt_at > (_PATIENT_TICKS + 1 if blows > 1 else _HEALTH_TICKS)
            needs = max(lingering_ticks, _HEALTH_TICKS if fall >= SAFE_DROP and not expected else 0)
            if expected and expected.is_place_of(report) and (is_standing or still > 1) and life > 0:
                self._take_payments(ticks)
                report = self._report()
                if expected.is_met_by(report) and still >= needs and self._has_placed(zombies):
                    break
            if is_unharmed and not (expected or zombies):
                if still >= max(needs, least_still if is_standing else _STILL_TICKS):
                    break
            elif is_unharmed and still >= _PATIENT_TICKS and monotonic() - changed_at >= _PATIENT_SECONDS:
                break
            before = report.point
            self._receive()
            report = self._report()
            still += 1
            if dist(before, report.point) > _LEAST_MOVE:
                still, changed_at = 0, monotonic()
        else:
            return self._report()._replace(can_move=False)
        self._take_payments(ticks)
        self.lacks_zombies = not self._has_placed(zombies)
        return self._report()._replace(is_instant=ticks == 0)

    def settle(self) -> None:
        """What was paid and lost so far has been passed on."""
        self._paid = self._damage = 0.0

    def look(self) -> Tick | None:
        """An observation whose grid lies around where the agent is now."""
        fresh = 0
        for _ in range(_UNHEARD_TICKS):
            if not self.is_running or fresh >= _GRID_TICKS:
                return self._surroundings
            tick = self._receive()
            if tick and tick.grid and tick.x is not None and tick.y is not None and tick.z is not None:
                fresh = fresh + 1 if dist((tick.x, tick.y, tick.z), self.latest.point) < _SAME_CELL else 0
        raise Dropped("it did not show the blocks around the agent")

    def quit(self) -> float:
        """End the mission, and return what it has paid since `settle`."""
        if self.is_running:
            self._host.send(["quit"])
            sent_at = monotonic()
            for ticks in count():
                if self._receive() is None:
                    break
                self._require_answer(ticks, sent_at)
        return self._report().paid

    def _send(self, commands: Sequence[str]) -> bool:
        """Return once the game shows the agent, with the commands done. Tells whether their echo came."""
        if commands and self.is_running:
            self._host.send(list(commands))
            self.commands_sent += len(commands)
        unheard = {commands[-1].lower()} if commands else set()
        sent_at, ticks_since_count = monotonic(), 0
        for ticks in count():
            if (tick := self._receive() if self.is_running else None) is None:
                break
            unheard -= {echo.lower() for echo in tick.echoes}
            if not unheard and self._agent:
                break
            self._take_payments()
            # Observations that have piled up may be older than the count, so only the latest is counted.
            if self._commands_counted >= self.commands_sent and not self._host.has_news():
                ticks_since_count += 1
            if self._agent and ticks_since_count > _PATIENT_TICKS:  # the echo's observation was lost
                return False
            self._require_answer(ticks, sent_at)
        return True

    def _require_answer(self, ticks: int, sent_at: float) -> None:
        if ticks > _UNHEARD_TICKS and monotonic() - sent_at > _UNHEARD_SECONDS:
            raise Dropped("it did not acknowledge a command" if self._agent else "it did not show the agent")

    def _receive(self) -> Tick | None:
        """None once the mission has ended."""
        tick = self._host.receive()
        if isinstance(tick, Ended):
            self._reasons = tick.reasons
            self._take_payments()
            return None
        self.ticks += 1
        if tick.echoes:
            self._unseen_ticks = 0
        elif tick.time is not None and self._time is not None:
            unseen = self._unseen_ticks + max(tick.time - self._time - 1, 0)
            self._unseen_ticks = min(unseen, _PATIENT_TICKS)
        self._time = tick.time
        if tick.grid and tick.x is not None:
            self._surroundings = tick
        self._entities = tick.entities or self._entities
        for entity in tick.entities:
            if entity.name == self._opening.agent_name and entity != self._agent:
                self._agent = entity
                self.latest = Report.at((entity.x, entity.y - self._opening.lift, entity.z), entity.yaw)
                if entity.life is not None:
                    self._damage += max(0, self._life - entity.life)
                    self._life = entity.life
        return tick

    def _take_payments(self, ticks_since_echo: int | None = None) -> None:
        """With a number of ticks, wait until the rewards have come as far."""
        host, wanted = self._host, 0
        if self._opening.has_heartbeat and ticks_since_echo is not None:
            wanted = ticks_since_echo + self._unseen_ticks
        while True:
            while host.payments:
                amount, commands = host.payments.popleft()
                self._paid += amount
                self._commands_counted += commands
                self._payments_since_count = 0 if commands else self._payments_since_count + 1
            if ticks_since_echo is None or not self.is_running:
                return
            if host.is_over:
                self.catch_up()
            elif self._commands_counted < self.commands_sent or self._payments_since_count < wanted:
                host.await_payment()
            else:
                return

    def _is_standing(self) -> bool:
        rising = self._agent.rising if self._agent else None
        return rising is not None and abs(rising - _STANDING_SPEED) < _SPEED_ROUNDING

    def _has_placed(self, zombies: Mapping[str, Position]) -> bool:
        cells = {
            each.name: cell_of((each.x, each.y, each.z)) for each in self._entities if each.name in zombies
        }
        return cells == zombies

    def _report(self) -> Report:
        paid = self._paid and float(f"{self._paid:.7g}")  # Malmo pays in single precision
        return self.latest._replace(
            paid=paid,
            damage=self._damage,
            reasons=self._reasons,
            ticks=self.ticks,
            surroundings=self._surroundings,
        )
