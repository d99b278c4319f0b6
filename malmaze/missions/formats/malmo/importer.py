"""From a Malmo mission file to a maze."""

import re
from math import floor
from pathlib import PurePath

import numpy as np

from ... import limits
from ...engine.handlers import DIED, EACH_LANDING, ONCE_PER_BLOCK, BlockMatch, Quit
from ...errors import located
from ...model.actions import action_names
from ...model.commands import ACTION_MS, MOVEMENT, VERBS, costs_from, is_centred
from ...model.maze import Maze
from ...model.terrain import World
from ...world.area import Area, Position
from ...world.scenery import WORLD_HEIGHT
from ..level_file import default_max_steps
from ..level_options import MissionOptions, OptionsText
from .goals import with_goals
from .markup import parse_xml
from .old_mission import Mission, read_mission


def import_mission(source: bytes, file: str) -> Maze:
    mission = read_mission(parse_xml(source, file))
    toml = _own_description(mission)
    options = toml.decode(MissionOptions)
    names = action_names([*_allowed_actions(mission, bool(options.actions)), *(options.actions or ())])
    trap = (BlockMatch((options.trap or "",)), ONCE_PER_BLOCK)
    rewards = tuple(
        each._replace(behaviour=EACH_LANDING) if (each.trigger, each.behaviour) == trap else each
        for each in mission.handlers.rewards
    )
    world = World(mission.scenery, mission.handlers._replace(rewards=rewards))

    def note_guess(goal: Quit) -> None:
        mission.notes.append(
            located(file, goal.line, f"no ending pays, so {goal.trigger} is taken as the goal.")
        )

    world = World(mission.scenery, with_goals(world, options.map_area is not None, note_guess))
    start, problems = _start(mission, world)
    max_steps, cut_off_reason, by_quota = _step_limit(mission, names)
    map_area = options.map_area and Area(*options.map_area)
    if map_area and not (min(map_area.width, map_area.depth) > 0 and mission.scenery.arena.covers(map_area)):
        raise toml.mistake("map_area", "map_area reaches beyond what is drawn; mend it")
    return Maze(
        name=PurePath(file).stem,
        file=file,
        source=source,
        world=world,
        starts=(start,),
        action_names=names,
        costs=costs_from(0.0 - mission.command_reward) | options.costs,
        max_steps=max_steps,
        slip=options.slip,
        mistime=options.mistime,
        waypoints=tuple(tuple(zombie.route) for zombie in options.zombies),
        patrols=toml.patrols(options, world, map_area or mission.scenery.arena, start[1]),
        zombie_reward=options.zombie_reward,
        cut_off_reason=cut_off_reason,
        cut_off_by_quota=by_quota,
        map_area=map_area,
        notes=(*mission.notes, *_restless_blocks(world, file), *_unhandled_lava(world, file)),
        problems=(*problems, *_no_goal(mission, world)),
    )


def _own_description(mission: Mission) -> OptionsText:
    node = mission.root.child("About/Description")
    if node and re.search(r"^[ \t]*malmaze[ \t]*=", text := node.text(), re.MULTILINE):
        prose = re.split(r"^[ \t]*\w+[ \t]*=", text, maxsplit=1, flags=re.MULTILINE)[0]
        return OptionsText(text[len(prose) :], node.file, node.line + prose.count("\n"))
    return OptionsText("malmaze = 1", mission.root.file)


def _allowed_actions(mission: Mission, has_others: bool) -> list[str]:
    movement = mission.handler(MOVEMENT)
    if movement is None:
        node = mission.handler("ContinuousMovementCommands") or mission.agent.needs("AgentHandlers")
        raise node.mistake(
            f"{node.tag} without {MOVEMENT}: only discrete movement is simulated; add <{MOVEMENT}/>"
        )
    if mission.agent.text("mode", "") == "Spectator":
        raise mission.agent.mistake("a Spectator passes through blocks, which is not simulated; use Survival")
    names = [name for name, verb in VERBS.items() if mission.allows(MOVEMENT, verb)]
    # Without turning, move and strafe reach the same four neighbours as the compass commands. But one who
    # denies the compass jumps means to have no jumps, so those count only if they are listed or all there is.
    is_listed = bool((listing := movement.child("ModifierList")) and listing.text("type", "") == "allow-list")
    for kind, verbs in {"walk": ("move", "strafe"), "jump": ("jumpmove", "jumpstrafe")}.items():
        is_missing = not any(name.startswith(kind) for name in names)
        is_meant = kind == "walk" or is_listed or not any(name in VERBS for name in names)
        names += [kind] * (is_missing and is_meant and all(mission.allows(MOVEMENT, verb) for verb in verbs))
    if not names and not has_others:
        raise movement.mistake(
            f"{MOVEMENT}: turning is not simulated; allow movenorth, movesouth, moveeast and movewest"
        )
    return names


def _start(mission: Mission, world: World) -> tuple[Position, list[str]]:
    x, y, z = map(floor, mission.start)
    y, column, problems = min(max(y, 0), WORLD_HEIGHT), world[x, z], []
    if not is_centred(mission.start[0], mission.start[2]):
        hint = (
            "use an odd scale"
            if mission.placed_by.tag == "MazeDecorator"
            else f'use x="{x + 0.5}" z="{z + 0.5}"'
        )
        where = f"x = {mission.start[0]:g}, z = {mission.start[2]:g}"
        problems.append(
            f"the start at {where} is off-centre, so Minecraft undoes every discrete move; {hint}"
        )
    landing = column.settle(y)
    if any(block.shape == "cube" for block in column.blocks[y : y + 2]):
        problems.append(f"the start at {[x, y, z]} is inside a solid block; draw air there, or move it")
    elif landing.ending:
        cause = (
            "there is no safe floor under it" if landing.reason == DIED else f"it sets off '{landing.reason}'"
        )
        problems.append(
            f"the start at {[x, y, z]} ends the run at once, since {cause}; move it, or draw a floor"
        )
    return landing.position, [mission.placed_by.remark(problem) for problem in problems]


def _step_limit(mission: Mission, names: tuple[str, ...]) -> tuple[int, str, bool]:
    """max_steps, the description of the ending that it stands for, and whether that is a quota."""
    ends = []
    if time_limit := mission.time_limit:
        ends.append((max(1, floor(time_limit[0] / ACTION_MS)), time_limit[1], False))
    used = {VERBS[name] for name in names if name in VERBS}
    for quota in mission.quotas:
        if quota.verbs is None or used.issubset(quota.verbs):
            ends.append((quota.commands, quota.description, True))
        elif any(
            verb.startswith(("move", "jump", "strafe")) and mission.allows(MOVEMENT, verb)
            for verb in quota.verbs
        ):
            raise quota.node.mistake("a Quota on some of the moves is not simulated; use the total instead")
    arena = mission.scenery.arena
    steps, reason, by_quota = min(ends, default=(default_max_steps(arena.width * arena.depth), "", False))
    return (steps, reason, by_quota) if steps <= limits.STEPS_PER_RUN else (limits.STEPS_PER_RUN, "", False)


def _no_goal(mission: Mission, world: World) -> list[str]:
    if any(rule.is_goal for rule in world.handlers.quits):
        return []
    prize = max(world.handlers.rewards, key=lambda each: each.amount, default=None)
    if prize and prize.amount > 0:
        handler = "TouchingBlockType" if isinstance(prize.trigger, BlockMatch) else "ReachingPosition"
        hint = f"add it to an AgentQuitFrom{handler}"
        cause = f"the goal, {prize.trigger}, pays {prize.amount:g} but ends nothing; {hint}"
        return [located(mission.root.file, prize.line, cause)]
    cause = "the mission has no goal; add a block or a position that pays a reward and quits"
    return [mission.agent.needs("AgentHandlers").remark(cause)]


def _unhandled_lava(world: World, file: str) -> list[str]:
    if any((rule := world.handlers.quit_for(block)) and rule.description == DIED for block in world.palette):
        return [located(file, None, "no handler quits on lava, so touching it counts as dying at once.")]
    return []


def _restless_blocks(world: World, file: str) -> list[str]:
    """Liquids with room to flow and sand with room to fall, which the simulator leaves where they are."""
    is_fluid = np.array([block.shape == "fluid" and block.name != "fire" for block in world.palette])
    is_loose = is_fluid | [block.name in ("sand", "gravel") for block in world.palette]
    is_open = np.array([block.shape == "open" for block in world.palette])
    loose, arena = (
        {each for each, flag in zip(world.palette, is_loose, strict=True) if flag},
        world.scenery.arena,
    )
    levels = {y for box in world.scenery.boxes if box.block in loose for y in range(box.y1, box.y2 + 1)}
    for y in sorted(levels - {0}):
        layer = world.voxels[:, :, y]
        room = np.pad(is_open[layer], 1)
        beside = room[:-2, 1:-1] | room[2:, 1:-1] | room[1:-1, :-2] | room[1:-1, 2:]
        moving = (is_fluid[layer] & beside) | (is_loose[layer] & is_open[world.voxels[:, :, y - 1]])
        for x, z in np.argwhere(moving)[:1].tolist():
            position, name = (x + arena.x1, y, z + arena.z1), world.palette[layer[x, z]].name
            what = f"the {name} at {list(position)} will move in Minecraft; here it stays where it is drawn."
            return [located(file, world.scenery.line_of(position), what)]
    return []
