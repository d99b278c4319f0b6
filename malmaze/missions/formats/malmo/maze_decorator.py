"""Malmo's MazeDecorator, as boxes, a start and perhaps a quit marker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import MalmazeError
from ...world.area import Area, Place
from ...world.blocks import AIR, BLOCK_TYPES, COLOURS, Block
from ...world.scenery import Box
from .drawing import Canvas
from .java_random import JavaRandom
from .markup import Node
from .maze_layout import Layout

Point = tuple[float, float, float]
_STAND_INS = {"OptimalPath": "Path", "Subgoal": "OptimalPath"}  # for blocks that are left out
_BY_MATERIAL = ("Start", "End", "Floor", "Path", "OptimalPath", "Subgoal", "Gap")
_BY_HEIGHT = ("Start", "End", "Path", "OptimalPath", "Subgoal", "Gap")


class _Site(NamedTuple):
    x: int
    y: int
    z: int
    scale: int

    def area(self, first: Place, last: Place) -> Area:
        x, _, z, scale = self
        return Area(
            x + first[0] * scale,
            z + first[1] * scale,
            x + (last[0] + 1) * scale - 1,
            z + (last[1] + 1) * scale - 1,
        )

    def above(self, cell: Place, height: int) -> Point:
        return (
            self.x + self.scale * (cell[0] + 0.5),
            self.y + height + 1,
            self.z + self.scale * (cell[1] + 0.5),
        )


class WaypointItem(NamedTuple):
    point: Point
    type: str
    colour: str | None
    variant: str | None
    since: int  # how many boxes were drawn before it


class DrawnMaze(NamedTuple):
    start: Point
    end: Point  # the marker of AddQuitProducer
    tolerance: float  # of that marker
    subgoals: tuple[Point, ...]  # for AddNavigationObservations, from the start to the end
    items: tuple[WaypointItem, ...]
    is_random: bool


def read_maze(decorator: Node, canvas: Canvas, notes: list[str], seed: int | None = None) -> DrawnMaze:
    """Draw the maze on the canvas. `seed` stands in for a seed that is given as `random`."""
    shape_seed = decorator.needs("Seed")
    seeds = [_seed(shape_seed), _seed(decorator.child("MaterialSeed") or shape_seed)]
    if seeds[0] is None and seed is None:
        note = "a random Seed gives Malmo a new maze every run; this is the maze of seed 0."
        notes.append(shape_seed.remark(note))
    shapes, materials = (JavaRandom((seed or 0) if given is None else given) for given in seeds)
    specs = {
        role: decorator.child(f"{role}Block") if role in _STAND_INS else decorator.needs(f"{role}Block")
        for role in _BY_MATERIAL
    }
    blocks: dict[str, Block] = {}
    heights: dict[str, int] = {}
    for role, spec in specs.items():
        blocks[role] = _pick_block(spec, materials) if spec else blocks[_STAND_INS[role]]
    for role in _BY_HEIGHT:
        spec = specs[role]
        heights[role] = _pick_height(spec, shapes) if spec else heights[_STAND_INS[role]]

    size = decorator.needs("SizeAndPosition")
    width, length = size.whole("width", 10), size.whole("length", 10)
    site = _Site(
        size.whole("xOrigin", 0), size.whole("yOrigin", 55), size.whole("zOrigin", 0), size.whole("scale", 1)
    )
    if min(width, length, site.scale) < 1:
        raise size.mistake("SizeAndPosition: width, length and scale must be 1 or more")
    canvas.maze_cells += width * length
    size.require_within(canvas.maze_cells, limits.DECORATOR_CELLS, "maze cells", "make the maze smaller")
    layout = _lay_out(decorator, width, length, shapes)
    roles = dict.fromkeys(layout.cells, "Path") | dict.fromkeys(layout.path, "OptimalPath")
    corners = layout.subgoals(heights["Gap"] > heights["OptimalPath"] and blocks["Gap"].name != "air")
    roles |= dict.fromkeys(corners, "Subgoal")
    heights_under_items = {cell: heights[role] for cell, role in roles.items()}
    roles |= {layout.start: "Start", layout.end: "End"}
    waypoints = (
        layout.waypoints(wanted.whole("quantity")) if (wanted := decorator.child("Waypoints")) else set()
    )
    if spec := decorator.child("Waypoints/WaypointBlock"):
        blocks["Waypoint"] = _pick_block(spec, materials)

    def boxes() -> Iterator[Box]:
        whole, y, line = site.area((0, 0), (width - 1, length - 1)), site.y, decorator.line
        yield Box(whole, y, y + max(size.whole("height", 100), 1) - 1, AIR, line)
        yield Box(whole, y, y, blocks["Floor"], line)
        for cell in Area(0, 0, width - 1, length - 1).places():
            role, area = roles.get(cell, "Gap"), site.area(cell, cell)
            piles = [(area, heights[role], blocks[role])]
            if cell in waypoints and "Waypoint" in blocks and role != "Start":
                x, z = area.x1 + site.scale // 2, area.z1 + site.scale // 2
                piles += [
                    (Area(x, z, x, z), heights[role], AIR),
                    (Area(x, z, x, z), heights["Path"], blocks["Waypoint"]),
                ]
            yield from (
                Box(part, y + 1, y + height, block, line) for part, height, block in piles if height > 0
            )

    canvas.add(decorator, boxes())
    items = []
    if spec := decorator.child("Waypoints/WaypointItem"):
        name = materials.pick(spec.text("type").split()) or "air"
        colour, variant = _pick_look(spec, materials)
        for cell in sorted(waypoints):
            x, y, z = site.above(cell, heights_under_items[cell])
            lift = site.scale % 2 / 2  # Malmo centres an item in its block only where the scale is odd
            items.append(WaypointItem((x, y + lift, z), name, colour, variant, len(canvas.boxes)))
    subgoals = tuple(
        site.above(cell, heights["OptimalPath"]) for cell in (layout.start, *corners, layout.end)
    )
    start = site.above(layout.start, heights["Start"])
    return DrawnMaze(start, subgoals[-1], 0.5 + site.scale / 2, subgoals, tuple(items), None in seeds)


def _lay_out(decorator: Node, width: int, length: int, random: JavaRandom) -> Layout:
    chance = decorator.needs("GapProbability")
    share, variance = (
        float(np.float32(number)) for number in (chance.number(), chance.number("variance", 0))
    )
    gaps = np.float32(width * length) * np.float32(share + (random.fraction() - 0.5) * 2 * variance).clip(
        0, 1
    )
    diagonal = decorator.child("AllowDiagonalMovement")
    on_edge = [decorator.needs(name).flag("fixedToEdge") for name in ("StartBlock", "EndBlock")]
    layout = Layout(width, length, int(gaps), bool(diagonal and diagonal.flag()), random)
    try:
        layout.place_ends(*on_edge)
        layout.cut_gaps()
    except MalmazeError as error:
        raise decorator.mistake(f"MazeDecorator: {error}") from None
    return layout


def _seed(node: Node) -> int | None:
    text = node.text().strip()
    if text == "random":
        return None
    if not re.fullmatch(r"[0-9]{1,19}", text):
        raise node.mistake(f"{node.tag} {text[:40]!r} is neither a number nor 'random'; type a number")
    return int(text)


def _pick_block(spec: Node, random: JavaRandom) -> Block:
    name = random.pick(spec.choices("type", BLOCK_TYPES, "")) or "air"
    return Block(name, *_pick_look(spec, random))


def _pick_look(spec: Node, random: JavaRandom) -> tuple[str | None, str | None]:
    return random.pick(spec.choices("colour", COLOURS, "")), random.pick(spec.text("variant", "").split())


def _pick_height(spec: Node, random: JavaRandom) -> int:
    variance = int(abs(spec.number("heightVariance", 0, most=255)))
    return spec.whole("height", 1) + (random.below(2 * variance + 1) - variance if variance else 0)
