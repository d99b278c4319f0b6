"""The actions, their costs, and what chance can make of them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

DIRECTIONS = {"west": (-1, 0), "east": (1, 0), "north": (0, -1), "south": (0, 1)}


class Kind(NamedTuple):
    cost: float
    rise: int
    reach: int
    letters: str  # how a run's log writes it: one letter a direction


KINDS = {
    "walk": Kind(cost=1, rise=0, reach=1, letters="wens"),
    "jump": Kind(cost=10, rise=1, reach=1, letters="WENS"),
    "leap2": Kind(cost=12, rise=1, reach=2, letters="abcd"),
    "leap3": Kind(cost=14, rise=1, reach=3, letters="ABCD"),
    "wait": Kind(cost=1, rise=0, reach=0, letters="."),
}
DEFAULT_COSTS = {name: kind.cost for name, kind in KINDS.items()}
LONGEST_REACH = max(kind.reach for kind in KINDS.values())


class Motion(NamedTuple):
    """What the body does, whichever action led to it."""

    name: str
    kind: str
    direction: str
    letter: str
    dx: int
    dz: int
    rise: int
    reach: int


MOTIONS = tuple(
    Motion(f"{name}-{way}" if way else name, name, way, letter, dx, dz, kind.rise, kind.reach)
    for name, kind in KINDS.items()
    for letter, (way, (dx, dz)) in zip(
        kind.letters, DIRECTIONS.items() if kind.reach else [("", (0, 0))], strict=True
    )
)
MOTION_BY_LETTER = {motion.letter: index for index, motion in enumerate(MOTIONS)}


class Variant(NamedTuple):
    """One way that an action can come out."""

    chance: float
    motion: int  # index into MOTIONS
    cost: float


class Action(NamedTuple):
    name: str
    kind: str
    letter: str
    variants: tuple[Variant, ...]  # the intended one first


def action_names(kinds_or_names: Iterable[str]) -> tuple[str, ...]:
    """Spell out `walk` as its four directions, in the standard order."""
    wanted = set(kinds_or_names)
    return tuple(motion.name for motion in MOTIONS if motion.kind in wanted or motion.name in wanted)


def build_actions(
    names: Iterable[str], costs: Mapping[str, float], slip: float, mistime: float
) -> tuple[Action, ...]:
    by_name = {motion.name: index for index, motion in enumerate(MOTIONS)}
    by_shape = {(motion.direction, motion.rise, motion.reach): index for index, motion in enumerate(MOTIONS)}
    actions = []
    for name in names:
        motion = MOTIONS[by_name[name]]
        cost = costs[motion.kind]
        mishap = Variant(0.0, by_name[name], cost)
        if motion.kind == "walk":
            mishap = Variant(slip, by_name[f"jump-{motion.direction}"], costs["jump"])
        elif motion.reach > 1:
            mishap = Variant(mistime, by_shape[motion.direction, motion.rise, motion.reach - 1], cost)
        variants = (Variant(1 - mishap.chance, by_name[name], cost), mishap)
        actions.append(
            Action(name, motion.kind, motion.letter, tuple(each for each in variants if each.chance > 0))
        )
    return tuple(actions)


def possible_motions(actions: Iterable[Action]) -> list[int]:
    return sorted({variant.motion for action in actions for variant in action.variants})
