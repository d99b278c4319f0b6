"""One mission in a client: each move is sent, and followed until the game has acknowledged its result."""

from collections.abc import Sequence
from itertools import count
from math import floor
from time import monotonic
from typing import NamedTuple

from ...minecraft.host import Host
from ...minecraft.messages import Ended, Entity, brief, reasons_in
from ...minecraft.wire import Dropped
from ...missions.errors import MalmazeError
from ...missions.formats.malmo.exporter import AGENT_NAME, QUIT_REASON
from ...missions.model.actions import Motion
from ...missions.model.commands import TICK_MS, VERBS, command_for, is_centred
from ...missions.model.movement import Outcome
from ...missions.world.area import Position
from .zombie_sync import CLEAR, ZombieSync, spell

_SETTLED_TICKS = 60  # without change, after which the game's result is final
_UNHEARD_TICKS = 200  # without an echo, after which a command is lost
_MOST_TICKS = 600
_DROP_HEIGHT = 0.2  # of a leap's tp above its landing; a body that high still fits under a ceiling


class Disagreement(MalmazeError):
    """The game did something else than the rules say."""


class Move(NamedTuple):
    """A step as the rules see it."""

    motion: Motion
    start: Position
    outcome: Outcome
    zombies: Sequence[Position]  # afterwards
    is_caught: bool


class MissionDriver:
    def __init__(self, host: Host, mission: bytes, start: Position, zombies: Sequence[Position]):
        self._host, self._sequence = host, 0
        self.commands_sent = 0
        self.is_running = True
        self._zombie_sync = ZombieSync()
        host.start(mission)
        self._carry_out([], Outcome(start), {})
        if zombies:
            self._carry_out(
                [CLEAR, *self._zombie_sync.move_to(zombies, start)], Outcome(start), self._zombie_sync.cells
            )

    def make(self, move: Move) -> Position:
        """Where the game has the agent afterwards. A mission's last position is the one the rules give."""
        motion, outcome = move.motion, move.outcome
        is_last = bool(outcome.ending) or move.is_caught
        # The move comes last: Malmo drops the command that follows an ending.
        commands = [] if is_last else self._zombie_sync.move_to(move.zombies, outcome.position)
        zombies = {} if is_last else self._zombie_sync.cells
        self._sequence += 1
        if motion.reach > 1 and outcome.position != move.start:
            commands.append(f"tp {spell(outcome.position, _DROP_HEIGHT)}")
        elif motion.is_relative:
            commands.append(command_for(motion.name, self._sequence))
        elif motion.reach:
            verb = VERBS[f"{'jump' if motion.rise else 'walk'}-{motion.direction}"]
            commands.append(f"{verb} {self._sequence}")  # Malmo ignores the number, and echoes it
        if not commands:
            return move.start
        return self._carry_out(commands, outcome, zombies, may_be_pushed=move.is_caught)

    def quit(self) -> None:
        if self.is_running:
            self._carry_out(["quit"], Outcome((0, 0, 0), ending=QUIT_REASON, reason=QUIT_REASON), {})

    def _carry_out(
        self, commands: list[str], wanted: Outcome, zombies: dict[str, Position], may_be_pushed: bool = False
    ) -> Position:
        if commands:
            self._host.send(commands)
            self.commands_sent += len(commands)
        unheard, still, sent_at = set(commands), 0, monotonic()
        seen: list[Entity | None] = []
        for ticks in count():
            event = self._host.receive()
            if isinstance(event, Ended):
                self.is_running = False
                if wanted.ending and event.reasons == reasons_in(wanted.reason):
                    return wanted.position
                raise Disagreement(
                    f"{_claim(wanted)}, but the game ended it with '{brief(';'.join(sorted(event.reasons)))}'"
                )
            by_name = {entity.name: entity for entity in event.entities}
            before, seen = seen, [by_name.get(name) for name in (AGENT_NAME, *zombies)]
            still = still + 1 if seen == before and not event.echoes else 0
            unheard -= set(event.echoes)
            agent, cells = seen[0], [_cell(each) if each else None for each in seen]
            is_landed = agent and (may_be_pushed or _is_at_rest(agent))
            if (
                not unheard
                and not wanted.ending
                and is_landed
                and cells == [wanted.position, *zombies.values()]
            ):
                assert cells[0]
                return cells[0]
            # Ticks that queued up while the learner thought arrive at once, so the clock must agree.
            waited = (monotonic() - sent_at) * 1000 / TICK_MS
            patience = _UNHEARD_TICKS if unheard or not agent else _SETTLED_TICKS
            if min(still, waited) > patience or min(ticks, waited) > _MOST_TICKS:
                break
        if unheard or not agent:
            raise Dropped("it did not acknowledge a command" if unheard else "it did not show the agent")
        if not wanted.ending and is_landed and cells[0] == wanted.position:
            pairs = zip(zombies.values(), cells[1:], strict=True)
            cell, found = next(pair for pair in pairs if pair[0] != pair[1])
            where = (
                f"it at {list(found)}"
                if found
                else "none; are cheats on, and is the difficulty above Peaceful?"
            )
            raise Disagreement(f"the rules have a zombie at {list(cell)}, but the game has {where}")
        raise Disagreement(
            f"{_claim(wanted)}, but the game has it going on at ({agent.x:g}, {agent.y:g}, {agent.z:g})"
        )


def _cell(entity: Entity) -> Position:
    return floor(entity.x), floor(entity.y + 1e-3), floor(entity.z)


def _is_at_rest(entity: Entity) -> bool:
    return abs(entity.y - round(entity.y)) < 1e-3 and is_centred(entity.x, entity.z)


def _claim(outcome: Outcome) -> str:
    if outcome.reason == QUIT_REASON:
        return "malmaze quit the run"
    where = list(outcome.position)
    return (
        f"the rules end the run at {where} with '{outcome.reason}'"
        if outcome.ending
        else f"the rules have the run going on at {where}"
    )
