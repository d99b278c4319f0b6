"""One set of actions for all mazes, so that a policy trained on one can play another."""

from dataclasses import replace
from typing import NamedTuple

from ..missions.model.actions import MOTIONS, action_names
from ..missions.model.maze import Maze


class ActionSet(NamedTuple):
    names: tuple[str, ...]
    played_as: tuple[int, ...]  # by action: one of the maze's own
    is_allowed: tuple[bool, ...]


def own_actions(maze: Maze) -> ActionSet:
    count = len(maze.action_names)
    return ActionSet(maze.action_names, tuple(range(count)), (True,) * count)


def shared_actions(maze: Maze) -> tuple[Maze, ActionSet]:
    """Every action there is, unless the user has chosen some. One that the maze lacks is played as `wait`."""
    if maze.changes.actions:
        return maze, own_actions(maze)
    names, allowed = tuple(motion.name for motion in MOTIONS), maze.action_names
    playable = action_names([*allowed, "wait"])
    played_as = tuple(playable.index(name if name in allowed else "wait") for name in names)
    actions = ActionSet(names, played_as, tuple(name in allowed for name in names))
    return maze if playable == allowed else replace(maze, action_names=playable), actions
