"""The chat commands that act on the player, items and mobs. Each takes the words after its name."""

import re
from math import fmod

from ...world.items import STACK_SIZES
from .. import effects, health
from ..entities import Entity
from ..inventory import CARRYING_SLOTS, HOTBAR_SLOTS, OFF_HAND
from ..items import EMPTY, Stack
from ..mobs import MOBS_BY_ID
from ..player import ADVENTURE, CREATIVE, SPECTATOR, SURVIVAL, TICKS_PER_SECOND, Player, clamped_pitch
from ..state import State
from .arguments import Rejected, whole_number
from .selectors import Target, plain, point, relative, targets

_HANDLER = "ChatCommands"
_MODES = {
    **dict.fromkeys(("survival", "s", "0"), SURVIVAL),
    **dict.fromkeys(("creative", "c", "1"), CREATIVE),
    **dict.fromkeys(("adventure", "a", "2"), ADVENTURE),
    **dict.fromkeys(("spectator", "sp", "3"), SPECTATOR),
}
_STARVES_TO = {"peaceful": 10.0, "easy": 10.0, "normal": 1.0, "hard": 0.0}  # life points
_DIFFICULTIES = {
    word: name for number, name in enumerate(_STARVES_TO) for word in (name, name[0], str(number))
}
_SLOTS = {
    **{f"slot.hotbar.{slot}": slot for slot in range(HOTBAR_SLOTS)},
    **{f"slot.inventory.{slot}": HOTBAR_SLOTS + slot for slot in range(CARRYING_SLOTS - HOTBAR_SLOTS)},
    **{
        f"slot.armor.{part}": slot
        for slot, part in enumerate(("feet", "legs", "chest", "head"), CARRYING_SLOTS)
    },
    "slot.weapon.offhand": OFF_HAND,
}
_MOST_GIVEN = 64  # also of what stacks less, or not at all
_USUAL_SECONDS, _LONGEST_SECONDS, _STRONGEST = 30, 1_000_000, 255  # of an effect


def tp(state: State, words: list[str]) -> None:
    """[who] whither, or [who] x y z [yaw pitch], where ~ counts from whoever is moved."""
    who: list[Target] = [state.player]
    if len(words) in (2, 4, 6):
        who, words = targets(state, words[0]), words[1:]
    for target in who:
        _send(state, target, words, origin=target)


def teleport(state: State, words: list[str]) -> None:
    """As /tp, but ~ counts from the player."""
    if len(words) < 4:
        raise Rejected("write it like /teleport @p 0 64 0")
    for target in targets(state, words[0]):
        _send(state, target, words[1:], origin=state.player)


def _send(state: State, target: Target, words: list[str], origin: Target) -> None:
    if len(words) == 1:
        goal = next(iter(targets(state, words[0])), target)
        x, y, z, yaw, pitch = goal.x, goal.y, goal.z, goal.yaw, goal.pitch
    else:
        (x, y, z), yaw, pitch = point(words, origin), target.yaw, target.pitch
        if len(words) > 3:
            yaw = (relative(words[3], origin.yaw) + 180) % 360 - 180
        if len(words) > 4:
            pitch = clamped_pitch(fmod(relative(words[4], origin.pitch), 360))
    target.yaw, target.pitch = yaw, pitch
    if isinstance(target, Player):
        axes = (axis for axis, word in zip("xz", words[::2], strict=False) if word.startswith("~"))
        state.teleport(x, y, z, keeps_speed_along="".join(axes))
    else:
        target.x, target.y, target.z = x, y, z
        state.entities.wake(target)


def kill(state: State, words: list[str]) -> None:
    for target in targets(state, words[0]) if words else [state.player]:
        if isinstance(target, Player):
            health.kill(target)
        else:
            state.entities.remove(target)


def summon(state: State, words: list[str]) -> None:
    if not words:
        raise Rejected("it names nothing to summon")
    kind, tags, player = plain(words[0]), " ".join(words[4:]), state.player
    x, y, z = point(words[1:], player) if len(words) > 3 else (player.x, player.y, player.z)
    if kind == "item":
        stack = _stack([_tag(tags, "id") or "", _tag(tags, "Count") or "1", _tag(tags, "Damage") or "0"])
        state.drop(stack, (x, y, z), (0.0, 0.0, 0.0), whole_number(_tag(tags, "PickupDelay") or "0"))
    elif kind in MOBS_BY_ID:
        mob, has_ai = MOBS_BY_ID[kind], _tag(tags, "NoAI") not in ("1", "true")
        state.spawn(Entity(mob.name, x, y, z, mob=mob, custom_name=_tag(tags, "CustomName"), has_ai=has_ai))
    else:
        raise state.lacks(f"/summon {kind[:30]}", _HANDLER)


def give(state: State, words: list[str]) -> None:
    """Minecraft's handlers do not count what is given as collected."""
    if _means_player(state, words[:1], is_needed=True):
        if "ench" in "".join(words[4:]):
            raise state.lacks("an enchantment", _HANDLER)
        left_over = state.inventory.add(_stack(words[1:]))
        if left_over.size:
            state.drop(left_over, state.player.eye, (0.0, 0.0, 0.0), delay=0)


def clear(state: State, words: list[str]) -> None:
    """[player] [item] [data] [most]"""
    if not _means_player(state, words[:1]):
        return
    name = _stack(words[1:2]).name if len(words) > 1 else None
    damage, most = (whole_number(word, -1) for word in [*words[2:4], "-1", "-1"][:2])
    for slot, stack in enumerate(state.inventory.slots):
        if name in (None, stack.name) and damage in (-1, stack.damage):
            taken = state.inventory.take(slot, stack.size if most < 0 else most)
            most -= taken.size


def replaceitem(state: State, words: list[str]) -> None:
    slots = _SLOTS | dict.fromkeys(("slot.weapon", "slot.weapon.mainhand"), state.inventory.selected)
    if len(words) < 4 or words[0] != "entity" or words[2] not in slots:
        raise state.lacks(f"/replaceitem {' '.join(words[:3])[:60]}", _HANDLER)
    if _means_player(state, words[1:2]):
        stack = _stack(words[3:])
        state.inventory.slots[slots[words[2]]] = EMPTY if stack.name == "air" else stack


def gamemode(state: State, words: list[str]) -> None:
    if not words or words[0].lower() not in _MODES:
        raise Rejected("write it like /gamemode creative")
    if _means_player(state, words[1:2]):
        state.player.mode, state.player.is_resting = _MODES[words[0].lower()], False


def difficulty(state: State, words: list[str]) -> None:
    if not words or words[0].lower() not in _DIFFICULTIES:
        raise Rejected("write it like /difficulty peaceful")
    name = _DIFFICULTIES[words[0].lower()]
    state.level.is_peaceful, state.player.starves_to = name == "peaceful", _STARVES_TO[name]


def effect(state: State, words: list[str]) -> None:
    """player effect [seconds] [amplifier]"""
    if len(words) < 2:
        raise Rejected("write it like /effect @p saturation 10")
    if not _means_player(state, words[:1]):
        return
    name = plain(words[1])
    if name.isdecimal():
        name = effects.NAMES[whole_number(name, 1, len(effects.NAMES)) - 1]
    length = 1 if name in effects.INSTANT else _USUAL_SECONDS
    if len(words) > 2:
        length = whole_number(words[2], 0, _LONGEST_SECONDS)
    if name == "clear":
        effects.remove(state.player, *state.player.effects)
    elif name not in effects.NAMES:
        raise Rejected(f"there is no effect called {name[:30]}")
    elif length == 0:
        effects.remove(state.player, name)
    elif name in effects.SIMULATED:
        ticks = length if name in effects.INSTANT else length * TICKS_PER_SECOND
        amplifier = whole_number(words[3], 0, _STRONGEST) if len(words) > 3 else 0
        effects.give(state.player, name, amplifier, ticks)
    elif name not in effects.OF_NO_BEARING:
        raise state.lacks(f"/effect {name}", _HANDLER)


def xp(state: State, words: list[str]) -> None:
    if not words or words[0][-1] in "lL":
        raise state.lacks("/xp in levels", _HANDLER)
    if _means_player(state, words[1:2]):
        state.level.experience += whole_number(words[0], 0)


def _means_player(state: State, words: list[str], is_needed: bool = False) -> bool:
    if is_needed and not words:
        raise Rejected("it names no player")
    return not words or state.player in targets(state, words[0])


def _stack(words: list[str]) -> Stack:
    """item [amount] [data]"""
    name = plain(words[0]) if words else ""
    if name not in STACK_SIZES:
        raise Rejected(f"there is no item called {name[:30]!r}")
    size = whole_number(words[1], 1, _MOST_GIVEN) if len(words) > 1 else 1
    return Stack(name, size, whole_number(words[2], 0) if len(words) > 2 else 0)


def _tag(tags: str, name: str) -> str | None:
    """One value of a data tag such as {NoAI:1b,CustomName:"z0"}."""
    found = re.search(rf'\b{name} *: *(?:"([^"]*)"|(-?\d+)[bs]?\b|([^,}}]+))', tags)
    return found and (found[1] or found[2] or found[3])
