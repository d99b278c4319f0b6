"""Seeded mazes in the style of the five built-in levels, as level files."""

from collections.abc import Iterator

from ..model.actions import DIRECTIONS
from ..world.area import Area
from .generation.challenge import PATROL_LENGTHS, goal_reward, guard_row, make_maze
from .generation.plot import ACTIONS, Plot, new_plot, origin_of, with_lists
from .generation.tile_moves import LETTERS


def generate(size: int, level: int = 3, seed: int = 0, edge: str = "lava") -> str:
    """The text of a solvable level file with `size` × `size` tiles."""
    plot = with_lists(new_plot(size, level, edge))
    origin = origin_of(plot, 0)
    start = make_maze(plot, origin, seed)
    text = level_text(plot, origin, goal_reward(plot, origin, start), edge)
    return f"# malmaze generate --size {size} --level {level} --seed {seed}\n{text}"


def level_text(plot: Plot, origin: int, reward: int, edge: str) -> str:
    actions = ", ".join(f'"{name}"' for name in ACTIONS[plot.level])
    firsts = range(origin, origin + plot.size * plot.stride, plot.stride)
    rows = ["".join(LETTERS[tile] for tile in plot.grid[first : first + plot.size]) for first in firsts]
    lines = [f"actions = [{actions}]"]
    if edge != "lava":
        lines.append(f'edge = "{edge}"')
    lines += ['map = """', *rows, '"""', "", "[rewards]", f"goal = {reward}"]
    lines += [f"\n[[zombies]]\nroute = {route}" for route in _patrol_routes(plot, origin)]
    return "\n".join(lines) + "\n"


def _patrol_routes(plot: Plot, origin: int) -> Iterator[list[list[int]]]:
    lengths = {guard_row(length, 0): length for length in PATROL_LENGTHS}
    for x, z in Area(0, 0, plot.size - 1, plot.size - 1).places():
        cell = origin + z * plot.stride + x
        if length := lengths.get(plot.guard_rows[cell]):
            for dx, dz in DIRECTIONS.values():
                if plot.guard_rows[cell + dz * plot.stride + dx] == guard_row(length, 1):
                    yield [[x, z], [x + length * dx, z + length * dz]]
