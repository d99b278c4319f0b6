"""The zombies of a live mission, kept in lock step by chat commands."""

from collections.abc import Sequence
from uuid import uuid4

from ...missions.world.area import Position

_CLEAR = "chat /kill @e[type=zombie]"
_NEAR = 24  # columns; Minecraft tells its client nothing of distant mobs, so only near ones are in the game
_TAGS = "NoAI:1,Silent:1,Invulnerable:1,PersistenceRequired:1"


class ZombieSync:
    def __init__(self) -> None:
        self._members: dict[int, tuple[str, Position]] = {}
        self._has_cleared = False

    @property
    def cells(self) -> dict[str, Position]:
        """Where the game should have each zombie, by its name there."""
        return dict(self._members.values())

    def move_to(self, zombies: Sequence[Position], agent: Position) -> list[str]:
        commands = [] if self._has_cleared else [_CLEAR]  # an earlier mission's stay in the world
        self._has_cleared = True
        for number, cell in enumerate(zombies):
            # A killed zombie lingers for a moment, so no name is used twice.
            name, before = self._members.pop(number, None) or (f"z{uuid4().hex[:8]}", None)
            if max(abs(cell[0] - agent[0]), abs(cell[2] - agent[2])) > _NEAR:
                if before:
                    commands.append(f"chat /kill @e[name={name}]")
                continue
            self._members[number] = (name, cell)
            if before is None:
                commands.append(f'chat /summon zombie {_spell(cell)} {{{_TAGS},CustomName:"{name}"}}')
            elif before != cell:
                commands.append(f"chat /tp @e[name={name}] {_spell(cell)}")
        return commands


def _spell(position: Position) -> str:
    """The centre of a cell, as a command takes it."""
    x, y, z = position
    return f"{x + 0.5} {y} {z + 0.5}"
