"""From a Malmo mission file to a maze."""

import re
from functools import partial
from math import floor
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from ... import limits
from ...engine.discrete_move import facing
from ...engine.handlers import EACH_LANDING, ONCE_PER_BLOCK, BlockMatch, Handlers, Quit
from ...engine.lookout import things_among
from ...engine.mission import Mission
from ...engine.mobs import MOB_TYPES
from ...engine.supports import without_unsupported
from ...errors import MalmazeError, located
from ...model.actions import CLOCKWISE, action_names
from ...model.changes import UNCHANGED, Changes
from ...model.commands import (
    ACTION_MS,
    CLIMBING_VERB,
    MOVEMENT,
    RELATIVE_COMMANDS,
    VERBS,
    costs_from,
    is_centred,
    verb_of,
)
from ...model.maze import Maze
from ...model.placing import Start, place_agent
from ...model.terrain import World
from ...world.area import Area
from ..level_file import default_max_steps
from ..level_options import MissionOptions, OptionsText
from .agent_handlers import check_marker_sizes, check_reward_sizes
from .arena import arena_of
from .goals import with_goals
from .lying_items import with_items
from .markup import Node, parse_xml
from .mission import read_mission
from .refusals import require_modelled
from .settled_blocks import fire_notes, flooded_start, with_settled_blocks

if TYPE_CHECKING:
    from ..worlds.opening import SavedWorld

_CONTINUOUS = "ContinuousMovementCommands"


def import_mission(
    source: bytes, file: str, changes: Changes = UNCHANGED, saved: SavedWorld | None = None
) -> Maze:
    """Of the changes, only the world is made here. `saved` is that world, if it is open already."""
    root = parse_xml(source, file)
    for settings in list(root.children("ModSettings")):  # the game's speed, which scripts often fill in
        root.element.remove(settings.element)
    mission = read_mission(root, world=saved or (Path(changes.world) if changes.world else None))
    check_reward_sizes(root)
    if mission.scenery.ground:
        from ..worlds.choosing import mission_scenery

        mission = mission._replace(scenery=mission_scenery(mission, changes))
    else:
        mission = mission._replace(scenery=mission.scenery._replace(arena=arena_of(mission)))
    require_modelled(mission)
    check_marker_sizes(root, mission.handlers, mission.scenery.arena)
    drawn, mission = mission, with_settled_blocks(mission, changes)
    toml = _own_description(root)
    options = toml.decode(MissionOptions)
    notes = [*mission.notes, *fire_notes(mission)]
    names = _actions(mission, options, changes, notes)
    for mob in [each for each in mission.entities if each.kind in MOB_TYPES][:1]:
        notes.append(
            located(file, mob.line, "harmless mobs are left out; in Minecraft they can push the agent.")
        )

    def note_guess(goal: Quit) -> None:
        notes.append(located(file, goal.line, f"no ending pays, so {goal.trigger} is taken as the goal."))

    scenery = without_unsupported(mission.scenery)
    handlers, item_goal = with_items(mission, _with_traps(mission.handlers, options))
    world = World(scenery, handlers, mission.mode)
    handlers = with_goals(world, options.map_area is not None, None if item_goal else note_guess)
    world = World(scenery, handlers, mission.mode)
    start = _start(mission, world, notes if changes.start is None else [])
    max_steps, cut_off_reason, by_quota = _step_limit(mission, names)
    goal_problem = None if item_goal else _no_goal(mission, world)
    has_clock = mission.time_limit or mission.quotas
    if goal_problem and has_clock and any(each.amount > 0 for each in handlers.rewards):
        aim = "no ending pays, so the aim is the most reward by the time that the mission is cut off."
        goal_problem = None
        notes.append(located(file, mission.lines.get("AgentHandlers"), aim))
    map_area = options.map_area and Area(*options.map_area)
    if map_area and not (min(map_area.width, map_area.depth) > 0 and scenery.arena.covers(map_area)):
        raise toml.mistake("map_area", "map_area reaches beyond what is drawn; mend it")
    return Maze(
        name=PurePath(file).stem,
        file=file,
        source=source,
        world=world,
        starts=(start.position,),
        placement=start.placement,
        heading=CLOCKWISE[facing(mission.yaw)],
        action_names=names,
        may_climb=_may_climb(mission),
        costs=costs_from(0.0 - mission.command_reward) | options.costs,
        max_steps=max_steps,
        slip=options.slip,
        mistime=options.mistime,
        waypoints=tuple(tuple(zombie.route) for zombie in options.zombies),
        patrols=toml.patrols(options, world, map_area or scenery.arena, start.position[1]),
        zombie_reward=options.zombie_reward,
        cut_off_reason=cut_off_reason,
        cut_off_by_quota=by_quota,
        time_limit_ms=mission.time_limit.ms if mission.time_limit else None,
        things=things_among(mission.entities),
        allows_spawning=bool(mission.spawning_mobs),
        map_area=map_area,
        notes=tuple(notes),
        start_problem=start.problem or flooded_start(drawn, mission, start.position),
        item_goal=item_goal,
        goal_problem=goal_problem,
    )


def _own_description(root: Node) -> OptionsText:
    """The TOML in the Description, from the first line that has one of our keys. Prose may stand above it."""
    node = root.child("About/Description")
    keys = "|".join(MissionOptions.__struct_fields__)
    if node is None or not re.search(rf"^[ \t]*(({keys})[ \t]*=|\[+({keys})\])", node.text(), re.MULTILINE):
        return OptionsText("", root.file)
    # A misspelt key just above is no prose.
    first_key = re.compile(rf"^[ \t]*(?:\w+[ \t]*=|\[+(?:{keys})\])", re.MULTILINE)
    prose = first_key.split(node.text(), maxsplit=1)[0]
    return OptionsText(node.text()[len(prose) :], node.file, node.line + prose.count("\n"))


def _with_traps(handlers: Handlers, options: MissionOptions) -> Handlers:
    traps = {(BlockMatch((name,)), ONCE_PER_BLOCK) for name in (options.trap or "").split()}
    rewards = (
        each._replace(behaviour=EACH_LANDING) if (each.trigger, each.behaviour) in traps else each
        for each in handlers.rewards
        if each.amount
    )
    return handlers._replace(rewards=tuple(each._replace(number=index) for index, each in enumerate(rewards)))


def _actions(
    mission: Mission, options: MissionOptions, changes: Changes, notes: list[str]
) -> tuple[str, ...]:
    own = options.actions or []
    if any(name in RELATIVE_COMMANDS for name in own):  # a list of verbs cannot tell forward from back
        return action_names(own)
    names = [*_allowed_actions(mission), *own]
    if not names and not changes.actions:
        tag = next((each for each in (MOVEMENT, _CONTINUOUS) if each in mission.lines), "AgentHandlers")
        what = "moves only continuously" if _CONTINUOUS in mission.lines else "allows no discrete move"
        note = f"the mission {what}, so it is played by walks and jumps, which need <{MOVEMENT}/>."
        notes.append(located(mission.file, mission.lines.get(tag), note))
    return action_names(names or ["walk", "jump"])


def _is_discrete(mission: Mission, verb: str) -> bool:
    """The first handler to be listed takes a verb that both kinds of movement know."""
    rivals = (MOVEMENT, _CONTINUOUS) if verb in ("move", "strafe", "turn", "jump") else (MOVEMENT,)
    takers = (each.tag for each in mission.commands if each.tag in rivals and each.allows(verb))
    return next(takers, None) == MOVEMENT


def _may_climb(mission: Mission) -> bool:
    """Continuous movement climbs too, by walking against the ladder."""
    moves_continuously = mission.allows(_CONTINUOUS, "move") and not _is_discrete(mission, "move")
    return moves_continuously or _is_discrete(mission, CLIMBING_VERB)


def _allowed_actions(mission: Mission) -> list[str]:
    is_discrete = partial(_is_discrete, mission)
    names = [name for name, verb in VERBS.items() if is_discrete(verb)]
    # Without turning, move and strafe reach the same four neighbours as the compass commands. But one who
    # denies the compass jumps means to have no jumps, so those count only if they are listed or all there is.
    is_listed = any(each.tag == MOVEMENT and each.is_allow_list for each in mission.commands)
    has_compass = bool(names)
    for kind, verbs in {"walk": ("move", "strafe"), "jump": ("jumpmove", "jumpstrafe")}.items():
        is_missing = not any(name.startswith(kind) for name in names)
        is_meant = kind == "walk" or is_listed or not has_compass
        if is_missing and is_meant and all(map(is_discrete, verbs)):
            names.append(kind)
    if not any(name.startswith("walk") for name in names) and is_discrete("move"):
        names += [name for name, (verb, _) in RELATIVE_COMMANDS.items() if is_discrete(verb)]
    return names


def _start(mission: Mission, world: World, notes: list[str]) -> Start:
    x, y, z = mission.world_spawn
    point, line = mission.start or (x + 0.5, y, z + 0.5), mission.lines["Placement"]
    start = place_agent(world, point)
    if not is_centred(point[0], point[2]):
        given, centred = (f"x = {each[0]:g}, z = {each[2]:g}" for each in (point, start.placement))
        note = f"the start at {given} is off-centre, so Minecraft undoes a script's discrete moves"
        notes.append(located(mission.file, line, f"{note}; here it is centred, at {centred}."))
    return start._replace(problem=start.problem and located(mission.file, line, start.problem))


def _step_limit(mission: Mission, names: tuple[str, ...]) -> tuple[int, str, bool]:
    """max_steps, the description of the ending that it stands for, and whether that is a quota."""
    ends = []
    if time_limit := mission.time_limit:
        ends.append((max(1, floor(time_limit.ms / ACTION_MS)), time_limit.description, False))
    used = set(filter(None, map(verb_of, names)))
    for quota in mission.quotas:
        if quota.verbs is None or used.issubset(quota.verbs):
            ends.append((quota.commands, quota.description, True))
        elif any(
            verb.startswith(("move", "jump", "strafe", "turn")) and mission.allows(MOVEMENT, verb)
            for verb in quota.verbs
        ):
            cause = "a Quota on some of the moves is not simulated; use the total instead"
            raise MalmazeError(located(mission.file, quota.line, cause))
    arena = mission.scenery.arena
    steps, reason, by_quota = min(ends, default=(default_max_steps(arena.width * arena.depth), "", False))
    return (steps, reason, by_quota) if steps <= limits.STEPS_PER_RUN else (limits.STEPS_PER_RUN, "", False)


def _no_goal(mission: Mission, world: World) -> str | None:
    if any(rule.is_goal for rule in world.handlers.quits):
        return None
    prize = max(world.handlers.rewards, key=lambda each: each.amount, default=None)
    if prize and prize.amount > 0:
        handler = "TouchingBlockType" if isinstance(prize.trigger, BlockMatch) else "ReachingPosition"
        hint = f"add it to an AgentQuitFrom{handler}"
        cause = f"the goal, {prize.trigger}, pays {prize.amount:g} but ends nothing; {hint}"
        return located(mission.file, prize.line, cause)
    cause = "the mission has no goal; add a block or a position that pays a reward and quits, or give --goal"
    return located(mission.file, mission.lines.get("AgentHandlers"), cause)
