"""From the decorator's element to a drawn building."""

import re
from math import prod
from typing import NamedTuple

from .... import limits
from ....engine.player import Point
from ....world.area import Area
from ....world.blocks import AIR, Block
from ....world.scenery import Box
from ..drawing import Canvas
from ..java_random import JavaRandom
from ..markup import Node
from . import plan
from .building import PALETTES, build
from .plan import LEAST_ROOM, ROOM_HEIGHT, Urn, X, Y, Z

_WIDEST_GAIN = 24  # blocks that a complexity of 1 adds to a side
_MOST_TRIES = 100
_CHOICES = {
    "divisions": tuple(plan.DIVISIONS),
    "horizontalObstacles": plan.WALL_OBSTACLES,
    "verticalObstacles": plan.FLOOR_OBSTACLES,
}


class Classroom(NamedTuple):
    start: Point
    is_random: bool


class _Wishes(NamedTuple):
    size: tuple[int, int, int]
    urns: list[Urn]  # for each of _CHOICES
    hint_chance: float
    path_length: int = 0  # in dividers crossed; if 0, it goes by the number of rooms
    path_complexity: float = 0.0


def read_classroom(decorator: Node, canvas: Canvas, notes: list[str], seed: int | None = None) -> Classroom:
    """Draw the building on the canvas. `seed` stands in for a seed that is missing or no number."""
    own = decorator.text("seed", "")
    is_random = not (re.fullmatch(r"[-+]?\d{1,10}", own) and -(2**31) <= int(own) < 2**31)
    if is_random and seed is None:
        notes.append(
            decorator.remark("with no seed, Malmo builds anew every run; this is one such building.")
        )
    rng = JavaRandom((seed or 0) if is_random else int(own))
    for _ in range(_MOST_TRIES if is_random else 1):
        try:
            return Classroom(_draw(decorator, canvas, rng), is_random)
        except plan.NoPath:
            continue
    raise decorator.mistake("Malmo finds no path through this building; try another seed or a shorter path")


def _draw(decorator: Node, canvas: Canvas, rng: JavaRandom) -> Point:
    style = decorator.choice("palette", ("default", "random", *PALETTES), "default")
    if style == "random":
        style = list(PALETTES)[rng.below(len(PALETTES))]
    palette = PALETTES.get(style, PALETTES["dungeon"])
    complexity = decorator.child("complexity")
    wishes = (
        _by_complexity(complexity, rng) if complexity else _specified(decorator.needs("specification"), rng)
    )
    (x, y, z), (width, height, length) = plan.CORNER, wishes.size
    inside = Box(Area(x, z, x + width - 1, z + length - 1), y, y + height - 1, AIR, decorator.line)
    Canvas().add(decorator, [inside])  # refuses a huge one before it is planned

    divisions, walls, floors = wishes.urns
    spans = plan.divide(wishes.size, divisions, rng, is_even=not complexity)
    decorator.require_within(prod(map(len, spans)), limits.ROOMS, "rooms", "divide it less")
    rooms = plan.make_rooms(spans)

    def obstacle(axis: int) -> str:
        return plan.FLOOR_OBSTACLES[floors.draw()] if axis == Y else plan.WALL_OBSTACLES[walls.draw()]

    crossings = wishes.path_length or int((1 - wishes.path_complexity / 4) * len(rooms)) - 1
    first, last = plan.connect(rooms, min(crossings, len(rooms) - 1), wishes.hint_chance, obstacle, rng)
    canvas.add(
        decorator, [inside, *(box._replace(line=decorator.line) for box in build(rooms, palette, rng))]
    )
    xs, ys, zs = last.spans
    x = xs.start + 2 + rng.below(len(xs) - 4)
    canvas.add(
        decorator, [Box(Area(x, zs[-2], x, zs[-2]), ys[0], ys[0], Block(palette.goal), decorator.line)]
    )
    return first.spans[X][0] + rng.below(len(xs) - 2) + 0.5, first.spans[Y][0] + 1.0, first.spans[Z][0] + 0.5


def _by_complexity(node: Node, rng: JavaRandom) -> _Wishes:
    building, path, division, obstacle, hint = (
        node.needs(tag).number(most=1) for tag in ("building", "path", "division", "obstacle", "hint")
    )
    width, length = (
        max(int(2 * each + building * _WIDEST_GAIN + LEAST_ROOM), LEAST_ROOM) for each in rng.gaussian_pair()
    )
    height = max(width, length) * ROOM_HEIGHT // LEAST_ROOM
    shares = zip(_CHOICES.values(), (division, obstacle, obstacle), strict=True)
    urns = [Urn.by_complexity(rng, len(choices), share) for choices, share in shares]
    return _Wishes((width, height, length), urns, 1 - hint, path_complexity=path)


def _specified(node: Node, rng: JavaRandom) -> _Wishes:
    def whole(path: str, least: int = 0) -> int:
        if (number := int(node.needs(path).number())) < least:
            raise node.needs(path).mistake(f"{path} must be at least {least}")
        return number

    size = whole("width", LEAST_ROOM), whole("height", ROOM_HEIGHT), whole("length", LEAST_ROOM)
    counts = ([whole(f"{group}/{choice}") for choice in choices] for group, choices in _CHOICES.items())
    urns = [Urn(rng, each, is_counted=True) for each in counts]
    return _Wishes(size, urns, node.needs("hintLikelihood").number(), whole("pathLength"))
