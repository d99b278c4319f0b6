"""What a mission lets its agent observe and see."""

from math import prod

from ... import limits
from ...engine.mission import Camera, Grid, Range, Senses, Subgoal
from ...engine.player import Point
from ...world.area import Position
from .markup import Node

_PREFIX = "ObservationFrom"
_CAMERAS = ("Video", "Depth", "Luminance", "ColourMap")


def read_senses(handlers: Node, maze_subgoals: tuple[Subgoal, ...]) -> Senses:
    kinds = [each.tag.removeprefix(_PREFIX) for each in handlers.children() if each.tag.startswith(_PREFIX)]
    if maze_subgoals and "SubgoalPositionList" not in kinds:
        kinds.append("SubgoalPositionList")
    subgoals = tuple(
        Subgoal(read_point(each), each.number("tolerance", 0.5), each.text("description", ""))
        for each in handlers.children(f"{_PREFIX}SubgoalPositionList/Point")
    )
    inventory, ray = handlers.child(f"{_PREFIX}FullInventory"), handlers.child(f"{_PREFIX}Ray")
    return Senses(
        kinds=tuple(kinds),
        grids=_grids(handlers),
        ranges=tuple(
            Range(each.text("name").strip(), read_point(each, "range"), each.whole("update_frequency", 1))
            for each in handlers.children(f"{_PREFIX}NearbyEntities/Range")
        ),
        markers=tuple(
            (each.text("name").strip(), read_point(each))
            for each in handlers.children(f"{_PREFIX}Distance/Marker")
        ),
        subgoals=maze_subgoals or subgoals,  # the maze's handler comes last, and writes over the other
        is_inventory_flat=not inventory or inventory.flag("flat", True),
        includes_nbt=bool(ray and ray.flag("includeNBT")),
    )


def read_cameras(handlers: Node) -> tuple[Camera, ...]:
    producers = [each for each in handlers.children() if each.tag.removesuffix("Producer") in _CAMERAS]
    cameras = tuple(map(_camera, producers))
    for node, camera in zip(producers, cameras, strict=True):
        if (camera.width, camera.height) != (cameras[0].width, cameras[0].height):
            raise node.mistake(
                f"{node.tag}: Malmo wants all frames of one size; use the same Width and Height"
            )
    return cameras


def read_point(node: Node, suffix: str = "", default: float | None = None) -> Point:
    x, y, z = (node.number(axis + suffix, default) for axis in "xyz")
    return x, y, z


def _corner(node: Node) -> Position:
    x, y, z = read_point(node)
    return int(x), int(y), int(z)


def _grids(handlers: Node) -> tuple[Grid, ...]:
    grids, blocks = [], 0
    for node in handlers.children(f"{_PREFIX}Grid/Grid"):
        low, high = _corner(node.needs("min")), _corner(node.needs("max"))
        own = prod(max(1, last - first + 1) for first, last in zip(low, high, strict=True))
        node.require_within(own, limits.GRID_BLOCKS, "blocks", "observe fewer")
        blocks += own
        node.require_within(blocks, limits.ALL_GRID_BLOCKS, "blocks in all grids", "observe fewer")
        grids.append(Grid(node.text("name").strip(), low, high, node.flag("absoluteCoords")))
    return tuple(grids)


def _camera(node: Node) -> Camera:
    width, height = (int(node.needs(side).number(most=limits.FRAME_SIDE)) for side in ("Width", "Height"))
    if min(width, height) < 1:
        raise node.mistake(f"{node.tag}: Width and Height must be 1 or more")
    scaling = node.child("DepthScaling")
    is_fixed = scaling and not scaling.flag("autoscale", True)
    return Camera(
        kind=node.tag.removesuffix("Producer"),
        width=width,
        height=height,
        want_depth=node.flag("want_depth"),
        viewpoint=int(node.choice("viewpoint", ("0", "1", "2"), "0")),
        depth_scaling=(scaling.number("min", 0), scaling.number("max", 1)) if scaling and is_fixed else None,
        sky_colour=node.text("skyColour", "fbceb1").strip(),
        mob_colours=tuple(
            (mob, each.text("colour").strip())
            for each in node.children("ColourSpec")
            for mob in each.text("type").split()
        ),
    )
