"""The words of a chat command that name a place or a target, such as `~ ~2 ~` and `@e[type=zombie]`."""

import re
from math import dist, floor

from ...world.area import Position
from ..entities import FALLING_BLOCK, ITEM, Entity
from ..player import Player, Point
from ..state import State
from .arguments import Rejected, number, whole_number

Target = Player | Entity
_SELECTOR = re.compile(r"@([pare])(?:\[(.*)\])?")
_IDS = {ITEM: "item", FALLING_BLOCK: "falling_block"}


def relative(word: str, origin: float) -> float:
    return origin + number(word[1:] or "0") if word.startswith("~") else number(word)


def point(words: list[str], origin: Target) -> Point:
    """A whole x or z means the middle of that block."""
    if len(words) < 3:
        raise Rejected("it needs x, y and z")
    x, y, z = (relative(word, at) for word, at in zip(words, (origin.x, origin.y, origin.z), strict=False))
    dx, dz = (0.0 if word.startswith("~") or "." in word else 0.5 for word in (words[0], words[2]))
    return x + dx, y, z + dz


def cell(state: State, words: list[str]) -> Position:
    if len(words) < 3:
        raise Rejected("it needs x, y and z")
    x, y, z = (floor(relative(word, at)) for word, at in zip(words, state.player.cell, strict=False))
    if y not in state.voxels.heights:
        raise Rejected(f"y = {y} is outside the world")
    return x, y, z


def plain(name: str) -> str:
    return name.lower().removeprefix("minecraft:")


def targets(state: State, word: str) -> list[Target]:
    """Nearest first."""
    player, selector = state.player, _SELECTOR.fullmatch(word)
    if selector is None:
        if word.lower() == state.mission.agent_name.lower():
            return [player]
        if found := [each for each in state.entities if each.id == word]:
            return [*found]
        raise Rejected(f"there is no player called {word[:30]}")
    wishes = dict(each.partition("=")[::2] for each in (selector[2] or "").split(",") if each)
    if unknown := wishes.keys() - {"type", "name", "r", "rm", "c", "x", "y", "z"}:
        raise state.lacks(f"the selector's argument {min(unknown)[:30]}", "ChatCommands")
    centre = [
        whole_number(wishes[axis]) + (0 if axis == "y" else 0.5) if axis in wishes else getattr(player, axis)
        for axis in "xyz"
    ]
    everyone: list[Target] = [player, *state.entities] if selector[1] == "e" else [player]
    distances = {each: dist((each.x, each.y, each.z), centre) for each in everyone}
    nearest, furthest = number(wishes.get("rm", "0")), number(wishes["r"]) if "r" in wishes else float("inf")
    chosen = [
        each
        for each in sorted(everyone, key=distances.__getitem__)
        if nearest <= distances[each] <= furthest
        and _is_wished(wishes.get("type", "").lower().replace("minecraft:", ""), _type_of(each))
        and _is_wished(
            wishes.get("name", ""), each.name if isinstance(each, Entity) else state.mission.agent_name
        )
    ]
    most = whole_number(wishes.get("c", "0"))
    return chosen[most:] if most < 0 else chosen[: most or None]


def _is_wished(wish: str, actual: str) -> bool:
    return not wish or (actual != wish[1:] if wish.startswith("!") else actual == wish)


def _type_of(target: Target) -> str:
    if isinstance(target, Player):
        return "player"
    return target.mob.id if target.mob else _IDS.get(target.kind, target.kind.lower())
