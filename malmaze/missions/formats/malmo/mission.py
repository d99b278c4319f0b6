"""From a mission's XML to the plain data that the engine plays."""

from math import floor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...engine.commands.dispatch import HANDLERS
from ...engine.handlers import Handlers, Marker, Quit
from ...engine.mission import TICK_MS, CommandHandler, Mission, Subgoal
from ...engine.mobs import MOB_TYPES
from ...engine.player import ADVENTURE, CREATIVE, SPECTATOR, SURVIVAL, Point
from ...engine.unsupported import not_simulated
from ...errors import MalmazeError
from ...world.area import Area, Position
from ...world.blocks import Block
from ...world.voxels import Background
from .agent_handlers import READ_TAGS, read_handlers
from .classroom.decorator import Classroom, read_classroom
from .drawing import Canvas
from .flat_world import read_layers
from .markup import Node
from .maze_decorator import DrawnMaze, read_maze
from .observation_handlers import read_cameras, read_point, read_senses
from .spelling import check_spelling
from .things import read_containers, read_entities, read_inventory, read_signs

if TYPE_CHECKING:
    from ..worlds.opening import SavedWorld

MARGIN = 3  # columns of flat world around what is drawn
_MODES = (SURVIVAL, CREATIVE, ADVENTURE, SPECTATOR)
_NATURAL = ("DefaultWorldGenerator", "BiomeGenerator")
_GENERATORS = ("FlatWorldGenerator", "FileWorldGenerator", *_NATURAL)
_SERVER_QUITS = ("ServerQuitFromTimeUp", "ServerQuitWhenAnyAgentFinishes")
_OF_NO_BEARING = (  # what would set them off is refused when it comes
    *("RewardForCraftingItem", "RewardForSmeltingItem", "RewardForDamagingEntity", "RewardForCatchingMob"),
    *("AgentQuitFromCraftingItem", "AgentQuitFromSmeltingItem", "AgentQuitFromCatchingMob"),
)
_TURN_SPEED = 180  # degrees a second


class _Ground(NamedTuple):
    """What is there before anything is drawn."""

    identity: str
    layers: tuple[Block, ...]
    saved: Background | None
    spawn: Position


def read_mission(root: Node, seed: int | None = None, world: Path | SavedWorld | None = None) -> Mission:
    """`seed` decides a maze whose own is random, and `world` stands in for a saved or natural world."""
    if root.tag != "Mission":
        raise root.mistake(f"this is no Malmo mission: it starts with <{root.tag[:40]}>, not <Mission>")
    notes = check_spelling(root)
    server, agent = root.needs("ServerSection/ServerHandlers"), _only_agent(root)
    own = agent.needs("AgentHandlers")
    canvas = Canvas()
    built = _decorate(server, canvas, seed, notes)
    mazes = [(node, each) for node, each in built if isinstance(each, DrawnMaze)]
    generator = next((each for each in server.children() if each.tag in _GENERATORS), None)
    generator = generator or server.needs("FlatWorldGenerator")
    ground = _read_ground(generator, world, notes)
    _check_handlers(own, canvas)
    handlers = read_handlers(agent, server, _maze_quits(mazes))

    placement = agent.child("AgentStart/Placement")
    start = read_point(placement) if placement else None
    lines = {
        each.tag: each.line
        for each in (agent, own, *server.children(), *own.children(), *own.children("TurnBasedCommands/*"))
    }
    lines["Placement"] = (placement or agent).line
    if built:
        start, lines["Placement"] = built[-1][1].start, built[-1][0].line
    if start is None and not ground.saved:
        notes.append(agent.remark("with no Placement, Minecraft chooses the start; here it is at x = z = 0."))
    marked = _around(start or ground.spawn, handlers)
    arena = marked.joined(canvas.area or marked).grown(MARGIN)
    scenery = canvas.scenery(ground.identity, ground.layers, arena)._replace(ground=ground.saved)

    conditions = "ServerSection/ServerInitialConditions"
    spawning_mobs: tuple[str, ...] = ()
    if (spawning := root.child(f"{conditions}/AllowSpawning")) and spawning.flag():
        allowed = root.child(f"{conditions}/AllowedMobs")
        listed = allowed.text().split() if allowed else []
        spawning_mobs = tuple(mob for mob in MOB_TYPES if mob in listed or not listed)
        lines["AllowSpawning"] = spawning.line
        notes.append(spawning.remark("mobs that spawn by themselves are left out."))
    time, pace = root.child(f"{conditions}/Time"), root.child("ModSettings/MsPerTick")
    start_time, passage = (time and time.child(tag) for tag in ("StartTime", "AllowPassageOfTime"))
    continuous, name, summary = (
        own.child("ContinuousMovementCommands"),
        agent.child("Name"),
        root.child("About/Summary"),
    )
    return Mission(
        file=root.file,
        summary=summary.text() if summary else "",
        scenery=scenery,
        world_spawn=ground.spawn,
        force_reset=generator.flag("forceReset"),
        entities=read_entities(canvas.things, [item for _, maze in mazes for item in maze.items], scenery),
        containers=read_containers(canvas.things),
        signs=read_signs(canvas.things),
        spawning_mobs=spawning_mobs,
        start_time=int(start_time.number()) if start_time else None,
        time_passes=(not passage or passage.flag(default=True)) if time else None,
        ms_per_tick=max(1, int(pace.number())) if pace else TICK_MS,
        agent_name=name.text() if name else "",
        mode=agent.choice("mode", _MODES, SURVIVAL),
        start=start,
        yaw=placement.number("yaw", 0) if placement else 0.0,
        pitch=placement.number("pitch", 0) if placement else 0.0,
        inventory=read_inventory(agent.child("AgentStart/Inventory")),
        ender_chest=read_inventory(agent.child("AgentStart/EnderBoxInventory")),
        commands=command_handlers(own),
        turn_speed=continuous.number("turnSpeedDegs", _TURN_SPEED) if continuous else _TURN_SPEED,
        handlers=handlers,
        senses=read_senses(own, _maze_subgoals(mazes)),
        cameras=read_cameras(own),
        lines=lines,
        notes=tuple(notes),
        is_random=any(each.is_random for _, each in built),
    )


def _only_agent(root: Node) -> Node:
    for other in list(root.children("AgentSection"))[1:]:
        raise not_simulated("a second AgentSection (a mission with several agents)", other.file, other.line)
    return root.needs("AgentSection")


def _read_ground(generator: Node, world: Path | SavedWorld | None, notes: list[str]) -> _Ground:
    if generator.tag == "FlatWorldGenerator":
        text, layers = read_layers(generator, notes)
        return _Ground(text, layers, None, (0, len(layers), 0))
    if generator.tag in _NATURAL and world is None:
        raise generator.mistake(
            f"{generator.tag}: natural terrain is not simulated; give a saved one with --world, or use --live"
        )
    if isinstance(world, tuple):
        return _Ground("", (), world.ground, world.spawn or (0, 0, 0))
    from ..worlds.lookup import find_world
    from ..worlds.opening import open_world

    try:
        path = find_world(generator.text("src", ""), generator.file, world)
        saved = open_world(path, extend_flat=True)
    except MalmazeError as error:
        raise generator.mistake(f"{generator.tag}: {error}") from None
    return _Ground(str(path), (), saved.ground, saved.spawn or (0, 0, 0))


def _decorate(
    server: Node, canvas: Canvas, seed: int | None, notes: list[str]
) -> list[tuple[Node, DrawnMaze | Classroom]]:
    """Returns what has been built that says where the agent starts."""
    built: list[tuple[Node, DrawnMaze | Classroom]] = []
    for node in server.children():
        if node.tag == "DrawingDecorator":
            for shape in node.children():
                canvas.draw(shape)
        elif node.tag == "MazeDecorator":
            built.append((node, read_maze(node, canvas, notes, seed)))
        elif node.tag == "ClassroomDecorator":
            built.append((node, read_classroom(node, canvas, notes, seed)))
        elif node.tag not in (*_GENERATORS, *_SERVER_QUITS):
            raise not_simulated(node.tag, node.file, node.line)
    return built


def _check_handlers(handlers: Node, canvas: Canvas) -> None:
    has_mobs = any(node.tag == "DrawEntity" for _, node in canvas.things)
    seen = set()
    for node in handlers.children():
        tag = node.tag
        is_passive = tag.startswith("ObservationFrom") or tag.endswith(("Producer", "Commands"))
        if tag in seen and (not is_passive or tag == "DiscreteMovementCommands"):
            raise node.mistake(f"a second {tag}, which Malmo refuses; merge the two")
        is_foreign = not (is_passive or tag.endswith("Command") or tag in (*READ_TAGS, *_OF_NO_BEARING))
        if is_foreign or (has_mobs and tag.endswith("CatchingMob")):
            raise not_simulated(tag, node.file, node.line)
        seen.add(tag)


def command_handlers(parent: Node) -> tuple[CommandHandler, ...]:
    handlers: list[CommandHandler] = []
    for node in parent.children():
        if node.tag == "TurnBasedCommands":
            handlers += [each._replace(takes_turns=True) for each in command_handlers(node)]
        elif node.tag in HANDLERS:
            modifier = node.child("ModifierList")
            kind = modifier and modifier.choice("type", ("deny-list", "allow-list"), "deny-list")
            listed = frozenset(each.text().strip() for each in node.children("ModifierList/command"))
            handlers.append(CommandHandler(node.tag, listed, kind == "allow-list"))
    return tuple(handlers)


def _maze_quits(mazes: list[tuple[Node, DrawnMaze]]) -> list[Quit]:
    return [
        Quit(Marker(*maze.end, maze.tolerance), each.text("description", ""), line=each.line)
        for node, maze in mazes
        for each in node.children("AddQuitProducer")
    ]


def _maze_subgoals(mazes: list[tuple[Node, DrawnMaze]]) -> tuple[Subgoal, ...]:
    routes = [maze.subgoals for node, maze in mazes if node.child("AddNavigationObservations")]
    points = routes[-1] if routes else ()
    return tuple(Subgoal(point, 1.0, f"MazeSubpoint_{number}") for number, point in enumerate(points, 1))


def _around(start: Point, handlers: Handlers) -> Area:
    """The columns of the start and of every marker."""
    triggers = [*(each.trigger for each in handlers.rewards), *(each.trigger for each in handlers.quits)]
    points = [start, *(each[:3] for each in triggers if isinstance(each, Marker))]
    return Area.around([(floor(x), floor(z)) for x, _, z in points])
