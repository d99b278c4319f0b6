"""All that it takes to make a maze again: from a saved folder, in another process or on another machine."""

from typing import NamedTuple

import msgspec

from ..model.changes import Changes
from ..model.maze import Maze
from .loading import parse, read


class Recipe(NamedTuple):
    source: bytes
    file: str
    slip: float
    mistime: float
    changes: bytes  # as JSON, so that a recipe can be hashed
    section: bytes | None  # the content of a .blocks file

    def maze(self) -> Maze:
        """Without the checks."""
        saved = None
        if self.section:
            from .worlds.opening import open_section

            saved = open_section(self.section, self.file)
        changes = msgspec.json.decode(self.changes, type=Changes)
        return read(parse(self.source, self.file, changes, saved), self.slip, self.mistime)


def recipe_of(maze: Maze) -> Recipe:
    section = None
    if maze.world.section:
        from .worlds.sections import section_bytes

        section = section_bytes(maze.world.section)
    return Recipe(maze.source, maze.file, maze.slip, maze.mistime, msgspec.json.encode(maze.changes), section)
