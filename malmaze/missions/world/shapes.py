"""The boxes that make up a block, measured from its own lowest corner."""

from collections.abc import Mapping
from functools import cache

Bounds = tuple[float, float, float, float, float, float]  # x1, y1, z1, x2, y2, z2
Shape = tuple[Bounds, ...]

FULL: Shape = ((0.0, 0.0, 0.0, 1.0, 1.0, 1.0),)
STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}  # dx, dz; clockwise
_DOOR_THICKNESS = 3 / 16


def turned(side: str, quarters: int) -> str:
    """The side that lies some quarter turns clockwise."""
    sides = list(STEPS)
    return sides[(sides.index(side) + quarters) % 4]


def parse_shape(text: str, meta: int = 0) -> Shape:
    """The tables give boxes in sixteenths, with + between boxes and | between the shapes of metas."""
    shapes = text.split("|")
    boxes = []
    for box in shapes[meta % len(shapes)].split("+"):
        if box != "-":
            x1, y1, z1, x2, y2, z2 = (float(number) / 16 for number in box.split(","))
            boxes.append((x1, y1, z1, x2, y2, z2))
    return tuple(boxes)


def hull(shape: Shape) -> Bounds | None:
    """The box around a shape, no higher than the block itself."""
    if not shape:
        return None
    x1, y1, z1, x2, y2, z2 = zip(*shape, strict=True)
    return min(x1), min(y1), min(z1), max(x2), min(max(y2), 1.0), max(z2)


def against(sides: tuple[str, ...], depth: float, y1: float, y2: float) -> Bounds:
    """The part of a block that lies within `depth` of all these sides."""
    return (
        1 - depth if "east" in sides else 0.0,
        y1,
        1 - depth if "south" in sides else 0.0,
        depth if "west" in sides else 1.0,
        y2,
        depth if "north" in sides else 1.0,
    )


@cache
def stairs_shape(facing: str, half: str, corner: str) -> Shape:
    """A slab and a step. `corner` is straight, or inner or outer with _left or _right."""
    slab, step = ((0.5, 1.0), (0.0, 0.5)) if half == "top" else ((0.0, 0.5), (0.5, 1.0))
    side = turned(facing, -1 if corner.endswith("left") else 1)
    parts: dict[str, list[tuple[str, ...]]] = {
        "straight": [(facing,)],
        "outer": [(facing, side)],
        "inner": [(facing,), (turned(facing, 2), side)],
    }
    return (against((), 1, *slab), *(against(sides, 0.5, *step) for sides in parts[corner.partition("_")[0]]))


def door_shape(properties: Mapping[str, str]) -> Shape:
    """A shut door stands at the back of its block, and an open one on the side of its hinge."""
    quarters = 2
    if properties.get("open") == "true":
        quarters = 1 if properties.get("hinge") == "right" else -1
    return (against((turned(properties.get("facing", "north"), quarters),), _DOOR_THICKNESS, 0.0, 1.0),)


def stretched(box: Bounds, sides: tuple[str, ...]) -> Bounds:
    """A box drawn out to the edge of its block on these sides."""
    x1, y1, z1, x2, y2, z2 = box
    return (
        0.0 if "west" in sides else x1,
        0.0 if "down" in sides else y1,
        0.0 if "north" in sides else z1,
        1.0 if "east" in sides else x2,
        1.0 if "up" in sides else y2,
        1.0 if "south" in sides else z2,
    )
