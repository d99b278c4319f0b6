"""From a maze to mission XML."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil, floor

import msgspec
import numpy as np
from lxml import etree

from ... import limits
from ...engine.handlers import (
    COLLECTING,
    EACH_LANDING,
    ONCE_ONLY,
    ONCE_PER_BLOCK,
    POSSESSING,
    BlockMatch,
    Marker,
)
from ...errors import MalmazeError, located
from ...model.actions import CLOCKWISE, KINDS, LONGEST_REACH
from ...model.commands import ACTION_MS, MOVEMENT, RELATIVE_COMMANDS, VERBS, costs_from, verb_of
from ...model.maze import Maze
from ...model.pickups import Pickup
from ...world.area import Area
from ...world.blocks import AIR, BARRIER
from ...world.scenery import WORLD_HEIGHT, Box, ring
from ..level_options import MissionOptions, Zombie
from .markup import NAMESPACE
from .rebuilding import EMPTY_WORLD, drawn_handlers, lift_of, section_boxes

AGENT_NAME, ENTITIES, QUIT_REASON = "malmaze", "entities", "malmaze quit"
_NOON, _MIDNIGHT = 6000, 18000  # zombies burn by day
_SHORTEST_SHAPE = len('        <DrawBlock x="0" y="0" z="0" type="ice"/>')
_ENVELOPE = 2_000  # characters that a host puts around a mission, at most
Element = etree._Element


def mission_xml(maze: Maze, live: bool = False) -> bytes:
    """A live mission has no quota and no list of moves, since malmaze sends other commands too."""
    if maze.random_start:
        raise MalmazeError(f"{maze.file}: a mission cannot start at random, so this level is offline only")
    root = etree.Element(f"{{{NAMESPACE}}}Mission", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    about = _add(root, "About")
    # The mod sends a live mission back in its machine's code page, which may not hold the name.
    _add(about, "Summary", AGENT_NAME if live else "".join(filter(str.isprintable, maze.name)))
    _add(about, "Description", _description(maze))
    server = _add(root, "ServerSection")
    conditions = _add(server, "ServerInitialConditions")
    time = _add(conditions, "Time")
    _add(time, "StartTime", str(_MIDNIGHT if maze.waypoints else _NOON))
    _add(time, "AllowPassageOfTime", "false")
    _add(conditions, "Weather", "clear")
    _add(conditions, "AllowSpawning", "false")
    world = _add(server, "ServerHandlers")
    generator = EMPTY_WORLD if maze.world.section else maze.world.scenery.generator
    _add(
        world,
        "FlatWorldGenerator",
        generatorString=";".join([*generator.split(";")[:3], ""]),
    )
    drawing = _add(world, "DrawingDecorator")
    boxes = section_boxes(maze) if maze.world.section else _boxes(maze)
    for count, ((x1, z1, x2, z2), y1, y2, block, _) in enumerate(boxes):
        _require_short(maze, count * _SHORTEST_SHAPE, "characters or more")
        look = {"type": block.name, "colour": block.colour, "variant": block.variant, "face": block.face}
        if (x1, y1, z1) == (x2, y2, z2):
            _add(drawing, "DrawBlock", x=x1, y=y1, z=z1, **look)
        else:
            _add(drawing, "DrawCuboid", x1=x1, y1=y1, z1=z1, x2=x2, y2=y2, z2=z2, **look)
    rules = maze.world.handlers
    triggers = [*(each.trigger for each in rules.rewards), *(each.trigger for each in rules.quits)]
    for item in {id(each): each for each in triggers if isinstance(each, Pickup)}.values():
        _add(drawing, "DrawItem", x=floor(item.x), y=ceil(item.y), z=floor(item.z), **_item_looks(item))
    by_clock = bool(maze.cut_off_reason) and not maze.cut_off_by_quota
    if by_clock and not live:
        _add(
            world,
            "ServerQuitFromTimeUp",
            timeLimitMs=maze.max_steps * ACTION_MS,
            description=maze.cut_off_reason,
        )
    _add(world, "ServerQuitWhenAnyAgentFinishes")

    agent = _add(root, "AgentSection", mode=maze.world.mode)
    _add(agent, "Name", AGENT_NAME)
    x, y, z = maze.starts[0]
    height = maze.placement[1] if maze.placement else y
    _add(
        _add(agent, "AgentStart"),
        "Placement",
        x=x + 0.5,
        y=height,
        z=z + 0.5,
        pitch=45,
        yaw=90 * CLOCKWISE.index(maze.heading),
    )
    handlers = _add(agent, "AgentHandlers")
    _add_observations_and_commands(handlers, maze, live)
    _add_rewards_and_quits(handlers, maze)
    if not by_clock and not live:
        _add(
            handlers,
            "AgentQuitFromReachingCommandQuota",
            total=maze.max_steps,
            description=maze.cut_off_reason or None,
        )
    if lift := lift_of(maze):
        _lift(root, lift)
    xml = etree.tostring(root, pretty_print=True)  # ASCII, so it survives any console and shell
    _require_short(maze, len(xml) + _ENVELOPE, "characters")
    return xml


def _require_short(maze: Maze, length: int, unit: str) -> None:
    """Malmo's client drops a longer message."""
    if length > limits.MISSION_CHARACTERS:
        cause = f"its mission has {length:,} {unit}, and Malmo takes {limits.MISSION_CHARACTERS:,}"
        raise MalmazeError(located(maze.file, None, f"{cause}; give a smaller --area"))


def _lift(root: Element, lift: int) -> None:
    root.insert(0, etree.Comment(f" Every y is that of the saved world {lift:+}, to fit between 0 and 255. "))
    for element in root.iter(etree.Element):
        for name in ("y", "y1", "y2"):
            if height := element.get(name):
                element.set(name, _spell(float(height) + lift))


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str | float | None) -> Element:
    spelt = {name: _spell(value) for name, value in attributes.items() if value is not None}
    element = etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}", spelt)
    element.text = text
    return element


def _spell(value: str | float) -> str:
    if isinstance(value, float):
        return np.format_float_positional(value + 0.0, trim="-")  # the schema has no exponents
    return str(value).lower() if isinstance(value, bool) else str(value)


def _description(maze: Maze) -> str:
    usual = costs_from(maze.costs["walk"])
    traps = (str(each.trigger) for each in maze.world.handlers.rewards if each.behaviour == EACH_LANDING)
    turns = any(name in RELATIVE_COMMANDS for name in maze.action_names)
    options = MissionOptions(
        malmaze=1,
        map_area=maze.map_area,
        trap=" ".join(traps) or None,
        zombie_reward=maze.zombie_reward,
        actions=[name for name in maze.action_names if turns or name not in VERBS] or None,
        slip=maze.slip,
        mistime=maze.mistime,
        costs={kind: cost for kind, cost in maze.costs.items() if cost != usual[kind]},
        zombies=[Zombie(route=list(route)) for route in maze.waypoints],
    )
    return "\n# What Malmo cannot express, for malmaze to read.\n" + msgspec.toml.encode(options).decode()


def _boxes(maze: Maze) -> Iterator[Box]:
    scenery = maze.world.scenery
    start = ceil(maze.placement[1]) if maze.placement else maze.starts[0][1]
    heights = [start, *(y for box in scenery.boxes for y in (box.y1, box.y2))]
    low, high = max(min(*heights, len(scenery.layers)) - 1, 0), min(max(heights) + 3, WORLD_HEIGHT - 1)
    if maze.map_area is None:  # a level clears its own site
        y = low
        for block, run in groupby((*scenery.layers, *[AIR] * WORLD_HEIGHT)[low : high + 1]):
            yield Box(scenery.arena, y, (y := y + len(list(run))) - 1, block)
    for box in scenery.boxes:
        has_flowed = box.block.liquid and box.block.meta  # Malmo would draw a source; it flows there again
        yield box._replace(block=AIR) if has_flowed else box
    if maze.world.level_map:
        yield from maze.world.level_map.boxes()
    inner = scenery.arena.grown(-LONGEST_REACH)
    cells = maze.transitions.cells
    (x1, _, z1), (x2, top, z2) = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
    if not inner.covers(Area(x1, z1, x2, z2)):
        yield from ring(scenery.arena, low, min(max(high, top + 2), WORLD_HEIGHT - 1), BARRIER)


def _add_observations_and_commands(handlers: Element, maze: Maze, live: bool) -> None:
    arena, rules = maze.map_area or maze.world.scenery.arena, maze.world.handlers
    _add(handlers, "ObservationFromFullStats")
    _add(handlers, "ObservationFromRecentCommands")
    nearby = _add(handlers, "ObservationFromNearbyEntities")
    _add(nearby, "Range", name=ENTITIES, xrange=arena.width + 1, yrange=WORLD_HEIGHT, zrange=arena.depth + 1)
    movement = _add(handlers, MOVEMENT, autoFall=rules.auto_fall, autoJump=rules.auto_jump)
    verbs = list(dict.fromkeys(filter(None, map(verb_of, maze.action_names))))
    if verbs != list(VERBS.values()) and not live:
        allowed = _add(movement, "ModifierList", type="allow-list")
        for verb in verbs:
            _add(allowed, "command", verb)
    if any(KINDS[action.kind].reach > 1 or KINDS[action.kind].climbs for action in maze.actions):
        _add(handlers, "AbsoluteMovementCommands")
    if maze.waypoints:
        _add(handlers, "ChatCommands")
    _add(handlers, "MissionQuitCommands", quitDescription=QUIT_REASON)


def _add_rewards_and_quits(handlers: Element, maze: Maze) -> None:
    rules = drawn_handlers(maze)

    def entry(tag: str, child: str, **attributes: str | float | None) -> None:
        found = handlers.find(f"{{{NAMESPACE}}}{tag}")
        _add(_add(handlers, tag) if found is None else found, child, **attributes)

    def once(tag: str, item: Pickup, **attributes: str | float | None) -> None:
        """One entry speaks for all items that look alike."""
        if (key := (tag, *_item_looks(item).values())) not in written:
            written.add(key)
            entry(tag, "Item", **_item_looks(item), **attributes)

    written: set[tuple[str | None, ...]] = set()
    if goal := maze.item_goal:
        names = " ".join(
            sorted({each.trigger.stack.name for each in goal.counted if isinstance(each.trigger, Pickup)})
        )
        bonus = goal.reward - rules.end_reward(goal.description)
        entry(
            f"AgentQuitFrom{POSSESSING}", "Item", type=names, amount=goal.needed, description=goal.description
        )
        if bonus:
            entry(f"RewardFor{POSSESSING}", "Item", type=names, amount=goal.needed, reward=bonus)
    _add(handlers, "RewardForSendingCommand", reward=-maze.costs["walk"])
    for trigger, amount, behaviour, *_ in rules.rewards:
        if isinstance(trigger, Pickup):
            once(f"RewardFor{COLLECTING}", trigger, reward=amount / trigger.stack.size)
        elif isinstance(trigger, Marker):
            entry(
                "RewardForReachingPosition",
                "Marker",
                **trigger._asdict(),
                reward=amount,
                oneshot=behaviour == ONCE_ONLY,
            )
        else:
            behaviour = ONCE_PER_BLOCK if behaviour == EACH_LANDING else behaviour
            entry(
                "RewardForTouchingBlockType", "Block", **_looks(trigger), reward=amount, behaviour=behaviour
            )
    for description, amount in rules.end_rewards:
        entry("RewardForMissionEnd", "Reward", description=description, reward=amount)
    for trigger, description, *_ in rules.quits:
        if isinstance(trigger, Pickup):
            once(f"AgentQuitFrom{COLLECTING}", trigger, description=description)
        elif isinstance(trigger, Marker):
            entry("AgentQuitFromReachingPosition", "Marker", **trigger._asdict(), description=description)
        else:
            entry("AgentQuitFromTouchingBlockType", "Block", **_looks(trigger), description=description)


def _item_looks(item: Pickup) -> dict[str, str | None]:
    return {"type": item.stack.name, "colour": item.stack.colour, "variant": item.stack.variant}


def _looks(match: BlockMatch) -> dict[str, str | None]:
    return {
        name: " ".join(words) or None
        for name, words in zip(("type", "colour", "variant"), match, strict=True)
    }
