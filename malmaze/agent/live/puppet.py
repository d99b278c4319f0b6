"""One mission in a client: each move is sent, and followed until the game has acknowledged its result."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple
from uuid import uuid4

from ...missions.actions import Motion
from ...missions.errors import MalmazeError
from ...missions.malmo.commands import VERBS
from ...missions.malmo.exporter import AGENT_NAME, QUIT_REASON
from ...missions.movement import Outcome, Position
from .messages import Ended, Entity, Host, Tick, brief, reasons_in
from .wire import Dropped

_SETTLED_TICKS = 60  # without change, after which the game's result is final
_UNHEARD_TICKS = 200  # without an echo, after which a command is lost
_MOST_TICKS = 600
_DROP_HEIGHT = 0.2  # of a leap's tp above its landing; a body that high still fits under a ceiling
_ZOMBIE_TAGS = "NoAI:1,Silent:1,Invulnerable:1,PersistenceRequired:1"


class Disagreement(MalmazeError):
    """The game did something else than the rules say."""


class Move(NamedTuple):
    """A step as the rules see it."""

    motion: Motion
    start: Position
    outcome: Outcome
    zombies: Sequence[Position]  # afterwards
    is_caught: bool


class Puppet:
    def __init__(self, host: Host, mission: bytes, start: Position, zombies: Sequence[Position]):
        self._host, self._sequence = host, 0
        self.commands_sent = 0
        self.is_running = True
        # Zombies outlive their mission, so each mission's have new names.
        self._names = [f"z{uuid4().hex[:8]}" for _ in zombies]
        self._zombies = list(zombies)
        host.start(mission)
        self._carry_out([], Outcome(start), ())
        if zombies:
            summons = [
                f'chat /summon zombie {_spell(cell)} {{{_ZOMBIE_TAGS},CustomName:"{name}"}}'
                for name, cell in zip(self._names, zombies, strict=True)
            ]
            self._carry_out(["chat /kill @e[type=zombie]", *summons], Outcome(start), zombies)

    def make(self, move: Move) -> Position:
        """Where the game has the agent afterwards. A mission's last position is the one the rules give."""
        motion, outcome = move.motion, move.outcome
        is_last = bool(outcome.ending) or move.is_caught
        zombies = () if is_last else move.zombies
        # The move comes last: Malmo drops the command that follows an ending.
        commands = [
            f"chat /tp @e[name={name}] {_spell(cell)}"
            for name, cell, before in zip(self._names, zombies, self._zombies, strict=False)
            if cell != before
        ]
        self._zombies = list(move.zombies)
        self._sequence += 1
        if motion.reach > 1 and outcome.position != move.start:
            commands.append(f"tp {_spell(outcome.position, _DROP_HEIGHT)}")
        elif motion.reach:
            verb = VERBS[f"{'jump' if motion.rise else 'walk'}-{motion.direction}"]
            commands.append(f"{verb} {self._sequence}")  # Malmo ignores the number, and echoes it
        return (
            self._carry_out(commands, outcome, zombies, may_be_pushed=move.is_caught)
            if commands
            else move.start
        )

    def quit(self) -> None:
        if self.is_running:
            self._carry_out(["quit"], Outcome((0, 0, 0), ending=QUIT_REASON, reason=QUIT_REASON), ())

    def _carry_out(
        self, commands: list[str], wanted: Outcome, zombies: Sequence[Position], may_be_pushed: bool = False
    ) -> Position:
        if commands:
            self._host.send(commands)
            self.commands_sent += len(commands)
        unheard, still = set(commands), 0
        seen: list[Entity | None] = []
        for _ in range(_MOST_TICKS):
            event = self._host.receive()
            if isinstance(event, Ended):
                self.is_running = False
                if wanted.ending and event.reasons == reasons_in(wanted.reason):
                    return wanted.position
                raise Disagreement(
                    f"{_claim(wanted)}, but the game ended it with '{brief(';'.join(sorted(event.reasons)))}'"
                )
            before, seen = seen, self._actors(event, len(zombies))
            still = still + 1 if seen == before and not event.echoes else 0
            unheard -= set(event.echoes)
            agent, cells = seen[0], [_cell(each) if each else None for each in seen]
            is_landed = agent and (may_be_pushed or _is_at_rest(agent))
            if not unheard and not wanted.ending and is_landed and cells == [wanted.position, *zombies]:
                assert cells[0]
                return cells[0]
            if still > (_UNHEARD_TICKS if unheard or not agent else _SETTLED_TICKS):
                break
        if unheard or not agent:
            raise Dropped("it did not acknowledge a command" if unheard else "it did not show the agent")
        if not wanted.ending and is_landed and cells[0] == wanted.position:
            cell, found = next(pair for pair in zip(zombies, cells[1:], strict=True) if pair[0] != pair[1])
            where = (
                f"it at {list(found)}"
                if found
                else "none; are cheats on, and is the difficulty above Peaceful?"
            )
            raise Disagreement(f"the rules have a zombie at {list(cell)}, but the game has {where}")
        raise Disagreement(
            f"{_claim(wanted)}, but the game has it going on at ({agent.x:g}, {agent.y:g}, {agent.z:g})"
        )

    def _actors(self, tick: Tick, zombies: int) -> list[Entity | None]:
        by_name = {entity.name: entity for entity in tick.entities}
        return [by_name.get(name) for name in (AGENT_NAME, *self._names[:zombies])]


def _spell(position: Position, lift: float = 0) -> str:
    x, y, z = position
    return f"{x + 0.5} {y + lift} {z + 0.5}"


def _cell(entity: Entity) -> Position:
    return floor(entity.x), floor(entity.y + 1e-3), floor(entity.z)


def _is_at_rest(entity: Entity) -> bool:
    return (
        abs(entity.y - round(entity.y)) < 1e-3 and abs(entity.x % 1 - 0.5) + abs(entity.z % 1 - 0.5) <= 0.01
    )


def _claim(outcome: Outcome) -> str:
    if outcome.reason == QUIT_REASON:
        return "malmaze quit the run"
    where = list(outcome.position)
    return (
        f"the rules end the run at {where} with '{outcome.reason}'"
        if outcome.ending
        else f"the rules have the run going on at {where}"
    )
