"""The actions, their costs, and what chance can make of them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

DIRECTIONS = {"west": (-1, 0), "east": (1, 0), "north": (0, -1), "south": (0, 1)}
CLOCKWISE = ("south", "west", "north", "east")  # at a yaw of 0, 90, 180 and 270


class Kind(NamedTuple):
    cost: float
    rise: int
    reach: int
    letters: str  # how an episode's log writes it: one letter a way
    ways: tuple[str, ...] = tuple(DIRECTIONS)
    is_relative: bool = False  # it goes by the agent's heading
    climbs: bool = False  # it goes on up a ladder, or through water
    slips_into: str | None = None  # the kind that it comes out as, and is charged as, when it slips
    falls_short_as: str | None = None  # the kind that it comes out as, at its own cost, when it is mistimed


KINDS = {  # the relative kinds come last, so that the compass motions are numbered from 0
    "walk": Kind(cost=1, rise=0, reach=1, letters="wens", slips_into="jump"),
    "jump": Kind(cost=10, rise=1, reach=1, letters="WENS"),
    "leap2": Kind(cost=12, rise=1, reach=2, letters="abcd", falls_short_as="jump"),
    "leap3": Kind(cost=14, rise=1, reach=3, letters="ABCD", falls_short_as="leap2"),
    "wait": Kind(cost=1, rise=0, reach=0, letters=".", ways=("",)),
    "climb": Kind(cost=10, rise=1, reach=1, letters="ghij", climbs=True),
    "forward": Kind(
        cost=1, rise=0, reach=1, letters="f", ways=("",), is_relative=True, slips_into="jumpforward"
    ),
    "back": Kind(cost=1, rise=0, reach=1, letters="k", ways=("",), is_relative=True),
    "jumpforward": Kind(cost=10, rise=1, reach=1, letters="F", ways=("",), is_relative=True),
    "turn": Kind(cost=1, rise=0, reach=0, letters="lr", ways=("left", "right"), is_relative=True),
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
    is_relative: bool  # then dx and dz are 0, and `facing` tells where it goes
    climbs: bool


def _name(kind: str, way: str) -> str:
    return f"{kind}-{way}" if way else kind


MOTIONS = tuple(
    Motion(
        _name(name, way),
        name,
        way,
        letter,
        *DIRECTIONS.get(way, (0, 0)),
        kind.rise,
        kind.reach,
        kind.is_relative,
        kind.climbs,
    )
    for name, kind in KINDS.items()
    for letter, way in zip(kind.letters, kind.ways, strict=True)
)
MOTION_BY_NAME = {motion.name: index for index, motion in enumerate(MOTIONS)}
MOTION_BY_LETTER = {motion.letter: index for index, motion in enumerate(MOTIONS)}
_QUARTER_TURNS = {"turn-right": 1, "back": 2, "turn-left": 3}  # clockwise


def table_width(motions: Iterable[int]) -> int:
    """How many columns a table by motion needs. The usual motions come first, so that it is narrow."""
    return max(motions) + 1


def has_heading(motions: Iterable[int]) -> bool:
    return any(MOTIONS[motion].is_relative for motion in motions)


def facing(motion: int, heading: str | None) -> tuple[int, str | None]:
    """The compass motion that a motion comes to with this heading, and the heading afterwards."""
    made = MOTIONS[motion]
    if heading is None or not made.is_relative:
        return motion, heading
    way = CLOCKWISE[(CLOCKWISE.index(heading) + _QUARTER_TURNS.get(made.name, 0)) % len(CLOCKWISE)]
    if made.kind == "turn":
        return MOTION_BY_NAME["wait"], way
    return MOTION_BY_NAME[f"{'jump' if made.rise else 'walk'}-{way}"], heading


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
    actions = []
    for name in names:
        motion = MOTIONS[MOTION_BY_NAME[name]]
        kind, cost = KINDS[motion.kind], costs[motion.kind]
        mishap = Variant(0.0, MOTION_BY_NAME[name], cost)
        if kind.slips_into:
            slipped = MOTION_BY_NAME[_name(kind.slips_into, motion.direction)]
            mishap = Variant(slip, slipped, costs[kind.slips_into])
        elif kind.falls_short_as:
            mishap = Variant(mistime, MOTION_BY_NAME[_name(kind.falls_short_as, motion.direction)], cost)
        variants = (Variant(1 - mishap.chance, MOTION_BY_NAME[name], cost), mishap)
        actions.append(
            Action(name, motion.kind, motion.letter, tuple(each for each in variants if each.chance > 0))
        )
    return tuple(actions)


def possible_motions(actions: Iterable[Action]) -> list[int]:
    return sorted({variant.motion for action in actions for variant in action.variants})
