"""A mission made ready for an environment: read from wherever it is, and given the handlers that it needs."""

import re
from os import PathLike

from lxml import etree

from ..missions.errors import MalmazeError
from ..missions.formats.loading import is_mission, is_text, load, open_level
from ..missions.formats.malmo.exporter import mission_xml
from ..missions.formats.malmo.markup import Node, parse_xml
from .views import GRID, PIXELS, Look

GRID_NAME = "malmazeGrid"
GRID_HEIGHTS = range(-1, 3)  # the floor, the feet, the head and the room for a jump
HANDLERS = "AgentSection/AgentHandlers"
_CUT_OFF = "malmaze cut-off"
_LIMITS = (
    "ServerSection/ServerHandlers/ServerQuitFromTimeUp",
    f"{HANDLERS}/AgentQuitFromTimeUp",
    f"{HANDLERS}/AgentQuitFromReachingCommandQuota",
    f"{HANDLERS}/AgentQuitFromReachingCommandQuota/Quota",
)


def open_mission(mission: object) -> Node:
    """From a path, XML text, a MissionSpec, or a level that Malmo can express."""
    text = mission.getAsXML(True) if hasattr(mission, "getAsXML") else mission
    if isinstance(text, str) and text.lstrip("\ufeff").lstrip().startswith("<"):
        # Whatever its declaration says, it is text now.
        return parse_xml(
            re.sub(r"<\?xml[^>]*\?>", "", text, count=1).encode(errors="replace"), "<mission text>"
        )
    if not isinstance(text, str | PathLike):
        raise MalmazeError(f"mission is {mission!r:.40}; give a mission file or its text")
    if not (isinstance(text, str) and is_text(text)) and is_mission(*(opened := open_level(text))):
        return parse_xml(*opened)
    maze = load(text)
    file = maze.file
    if maze.waypoints or maze.slip or maze.mistime:
        raise MalmazeError(
            f"{file}: a mission has no patrols and no chance; play this level in malmaze/Maze-v0"
        )
    return parse_xml(mission_xml(maze), file)


def add_senses(root: Node, looks: list[Look]) -> None:
    """What is observed comes from Malmo's own handlers, so it is the same in a client."""
    handlers = root.needs(HANDLERS)
    for tag in ("ObservationFromFullStats", "ObservationFromRecentCommands"):
        _child(handlers, tag)
    for look in looks:
        if look.kind == GRID:
            grid = _add(_child(handlers, "ObservationFromGrid"), "Grid", name=GRID_NAME)
            _add(grid, "min", x=-look.sight, y=GRID_HEIGHTS[0], z=-look.sight)
            _add(grid, "max", x=look.sight, y=GRID_HEIGHTS[-1], z=look.sight)
        if look.kind == PIXELS:
            if look.width % 4 or look.height % 2:
                raise MalmazeError(
                    "Malmo's frames have a width that 4 divides, and an even height; change them"
                )
            own = handlers.child("VideoProducer")
            for producer in [each for each in handlers.children() if each.tag.endswith("Producer")]:
                handlers.element.remove(producer.element)
            video = _add(handlers, "VideoProducer", viewpoint=own.text("viewpoint", "0") if own else 0)
            _add(video, "Width").element.text = str(look.width)
            _add(video, "Height").element.text = str(look.height)


def name_cut_offs(root: Node) -> set[str]:
    """The descriptions of the time limits and quotas. One that has none is given one, to be told apart."""
    paid_for = {
        each.text("description", "") for each in root.children(f"{HANDLERS}/RewardForMissionEnd/Reward")
    }
    limits = [each for path in _LIMITS for each in root.children(path)]
    for limit in limits:
        if not limit.text("description", "") and "" not in paid_for:
            limit.element.set("description", _CUT_OFF)
    return {limit.text("description", "") for limit in limits}


def prepare_for_client(root: Node, changes_world: bool) -> bytes:
    """A client must be able to leave the mission, and keeps its world unless it is told not to."""
    _child(root.needs(HANDLERS), "MissionQuitCommands")
    server = root.needs("ServerSection/ServerHandlers")
    if (
        changes_world
        or server.child("DrawingDecorator/DrawItem")
        or server.child("DrawingDecorator/DrawEntity")
    ):
        for generator in server.children():
            if generator.tag.endswith("Generator"):
                generator.element.set("forceReset", "true")
    return etree.tostring(root.element)


def _child(parent: Node, tag: str) -> Node:
    return parent.child(tag) or _add(parent, tag)


def _add(parent: Node, tag: str, **attributes: object) -> Node:
    name = etree.QName(etree.QName(parent.element).namespace, tag)
    element = etree.SubElement(parent.element, name, {key: str(value) for key, value in attributes.items()})
    element.sourceline = parent.element.sourceline  # for messages
    return parent._replace(element=element)
