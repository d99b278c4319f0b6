"""The last steps in making a maze of a saved world: more room or climbs if it needs them, and the notes."""

from collections.abc import Callable
from dataclasses import replace

import msgspec
import numpy as np

from ...model.actions import DIRECTIONS
from ...model.changes import Changes
from ...model.maze import Maze
from ...world.blocks import BLOCKS
from ...world.section import Section
from .choosing import widened
from .opening import SavedWorld, world_of

_MOST_NAMED = 5
_WITH_CLIMBS = ("walk", "jump", "climb")
_AROUND_THE_BODY = (  # from the feet: the floor, the ceiling, and each side up to the height of a jump
    (0, -1, 0),
    (0, 2, 0),
    *((dx, dy, dz) for dx, dz in DIRECTIONS.values() for dy in (0, 1, 2)),
)


def settled(maze: Maze, build: Callable[[Changes, SavedWorld], Maze]) -> Maze:
    section, changes = maze.world.section, maze.changes
    assert section
    if maze.problems:
        return maze
    notes = []
    if changes.area is None:
        if widened(section) != section.area and _may_need_room(maze):
            wider = build(msgspec.structs.replace(changes, area=widened(section)), world_of(section))
            maze = replace(wider, changes=changes)
        notes.append(
            f"the agent keeps to --area {maze.world.scenery.arena}, a margin around the start and the goal."
        )
    if _may_need_climbs(maze):
        trial = msgspec.structs.replace(changes, actions=_WITH_CLIMBS, area=maze.world.scenery.arena)
        climbing = build(trial, world_of(section))
        if climbing.transitions.wins.any():
            maze = replace(climbing, changes=changes)
            notes.append(f"the only way needs a climb, so the agent has --actions {','.join(_WITH_CLIMBS)}.")
    if names := _modded_blocks_met(maze, maze.world.section or section):
        listed = ", ".join(names[:_MOST_NAMED]) + (" and others" if names[_MOST_NAMED:] else "")
        notes.append(f"the agent can meet blocks of unknown shape, which are taken as whole cubes: {listed}.")
    return maze.with_notes(notes)


def _may_need_room(maze: Maze) -> bool:
    """Whether the agent can get to the section's edge, but to no goal."""
    table, area = maze.transitions, maze.world.scenery.arena
    if not maze.world.goal_places or table.wins.any():
        return False
    places = table.cells[:, ::2]
    return bool((places == area[:2]).any() or (places == area[2:]).any())


def _may_need_climbs(maze: Maze) -> bool:
    """A mission says for itself whether it has autoFall."""
    if maze.source or maze.changes.actions:
        return False
    return any(block.climbable for block in maze.world.palette) and not maze.transitions.wins.any()


def _modded_blocks_met(maze: Maze, section: Section) -> list[str]:
    """Those that the agent can stand on, or bump into."""
    unknown = {block for block in section.palette if not block.is_known}
    first_cells: dict[str, list[int]] = {}
    for offset in _AROUND_THE_BODY if unknown else ():
        met = maze.transitions.cells + offset
        met = met[((met[:, ::2] >= section.area[:2]) & (met[:, ::2] <= section.area[2:])).all(axis=1)]
        numbers, rows = np.unique(maze.world.voxels.numbers_at(met), return_index=True)
        for number, row in zip(numbers.tolist(), rows.tolist(), strict=True):
            if BLOCKS[number] in unknown:
                first_cells.setdefault(BLOCKS[number].name, met[row].tolist())
    return [f"{name} at {cell}" for name, cell in sorted(first_cells.items())]
