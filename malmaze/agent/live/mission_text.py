"""Adding to a mission the handlers that a live run needs."""

from typing import NamedTuple

from lxml import etree

from ...minecraft.messages import COUNTING_DIMENSION, GRID
from ...missions.engine.player import Point
from ...missions.formats.malmo.exporter import ENTITIES, QUIT_REASON
from ...missions.formats.malmo.markup import NAMESPACE, Node
from ...missions.model.commands import MOVEMENT

_EVERYWHERE = 100_000_000  # blocks, which is more than the world is wide


class Reach(NamedTuple):
    """Of the grid, in blocks from the agent's feet."""

    sideways: int
    vertical: int


def add(parent: Node, tag: str, text: str | None = None, /, **attributes: object) -> Node:
    spelt = {name: _spell(value) for name, value in attributes.items()}
    element = etree.SubElement(parent.element, f"{{{NAMESPACE}}}{tag}", spelt)
    element.text = text
    return Node(element, parent.file)


def ensure(parent: Node, tag: str) -> Node:
    return parent.child(tag) or add(parent, tag)


def remove(parent: Node, *paths: str) -> None:
    for path in paths:
        for node in list(parent.children(path)):
            node.element.getparent().remove(node.element)  # type: ignore[union-attr]


def spell_point(point: Point) -> str:
    return " ".join(map(_spell, point))


def place(agent: Node, point: Point) -> None:
    placement = ensure(ensure(agent, "AgentStart"), "Placement")
    for axis, value in zip("xyz", point, strict=True):
        placement.element.set(axis, _spell(value))


def add_handlers(root: Node, tick_ms: int | None, grid: Reach | None = None) -> None:
    """What is there stays, unless it would refuse, charge for or count a command of ours, or draws frames."""
    handlers = root.needs("AgentSection/AgentHandlers")
    _add_commands(handlers)
    remove(handlers, "RewardForSendingCommand", "AgentQuitFromReachingCommandQuota")
    remove(handlers, *(each.tag for each in handlers.children() if each.tag.endswith("Producer")))
    add(handlers, "RewardForSendingCommand", reward=1, dimension=COUNTING_DIMENSION)
    ensure(handlers, "ObservationFromRecentCommands")
    nearby = ensure(handlers, "ObservationFromNearbyEntities")
    if not any(each.text("name") == ENTITIES for each in nearby.children()):
        add(nearby, "Range", name=ENTITIES, xrange=1, yrange=1, zrange=1)
    for each in nearby.children():
        each.element.attrib.pop("update_frequency", "")
    if grid:
        ensure(handlers, "ObservationFromFullStats")
        box = add(ensure(handlers, "ObservationFromGrid"), "Grid", name=GRID)
        add(box, "min", x=-grid.sideways, y=-grid.vertical, z=-grid.sideways)
        add(box, "max", x=grid.sideways, y=grid.vertical, z=grid.sideways)
    if tick_ms:
        if not root.child("ModSettings"):
            root.needs("ServerSection").element.addprevious(add(root, "ModSettings").element)
        ensure(root.needs("ModSettings"), "MsPerTick").element.text = str(tick_ms)


def add_heartbeat(root: Node) -> None:
    """A reward of 0 at every tick, by which to tell that the rewards have caught up with the observations."""
    markers = ensure(root.needs("AgentSection/AgentHandlers"), "RewardForReachingPosition")
    add(markers, "Marker", x=0, y=0, z=0, reward=0, tolerance=_EVERYWHERE, oneshot="false")


def _add_commands(handlers: Node) -> None:
    own = handlers.child(MOVEMENT) or handlers.child(f"TurnBasedCommands/{MOVEMENT}")
    for tag in (MOVEMENT, "AbsoluteMovementCommands", "MissionQuitCommands"):
        remove(handlers, tag, f"TurnBasedCommands/{tag}")
    # The first handler to be listed takes a verb that continuous movement knows too.
    handlers.element.insert(0, add(handlers, MOVEMENT, **dict(own.element.items() if own else ())).element)  # type: ignore[arg-type]
    add(handlers, "AbsoluteMovementCommands")
    add(handlers, "MissionQuitCommands", quitDescription=QUIT_REASON)


def _spell(value: object) -> str:
    """The schema has no exponents."""
    return f"{value:.6f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
