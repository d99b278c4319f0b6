"""Random mazes for benchmarks and tests. None of them is a built-in level."""

import random

from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.loading import BUILT_INS, load, parse

EVERY_ACTION = ["walk", "jump", "leap2", "leap3", "wait"]


def level_text(rows, zombies=(), rewards=None, costs=None, **keys):
    lines = [f"{key} = {value!r}" for key, value in keys.items()]
    lines.append('map = """\n' + "\n".join(rows) + '\n"""')
    for name, table in (("rewards", rewards), ("costs", costs)):
        if table:
            lines += [f"[{name}]", *(f"{key} = {value}" for key, value in table.items())]
    lines += [f"[[zombies]]\nroute = {[list(point) for point in route]}" for route in zombies]
    return "\n".join(lines) + "\n"


def maze_of(rows, **keys):
    return load(parse(level_text(rows, **keys).encode(), "maze.toml"))


def orientations(name):
    """A built-in level in its eight rotations and mirror images."""
    text = BUILT_INS[name].read_text()
    rows = text.split('"""')[1].split()
    for _ in range(4):
        rows = ["".join(row) for row in zip(*rows[::-1], strict=True)]
        for each in (rows, rows[::-1]):
            yield maze_of(each, max_steps=load(name).max_steps)


def scattered(seed, size, goals=1, zombies=0, corners=True, **keys):
    """About 18% lava, 8% glass, 12% hills and 4% traps. It draws again until the maze can be solved."""
    rng = random.Random(seed)
    while True:
        grid = [rng.choices("~#12^.", [18, 8, 9, 3, 4, 58], k=size) for _ in range(size)]
        places = rng.sample([(x, z) for x in range(size) for z in range(size)], goals + 1)
        if corners:
            places[:2] = (0, 0), (size - 1, size - 1)
        routes = []
        for _ in range(zombies):
            length = rng.randint(1, min(5, size - 1))
            along, across = rng.randrange(size - length), rng.randrange(size)
            cells = [(along + step, across) for step in range(length + 1)]
            cells = [cell[::-1] for cell in cells] if rng.random() < 0.5 else cells
            routes.append([cells[0], cells[-1]])
            for x, z in cells:
                grid[z][x] = "."
        for (x, z), tile in reversed(list(zip(places, "S" + "G" * goals, strict=True))):
            grid[z][x] = tile
        try:
            return maze_of(["".join(row) for row in grid], zombies=routes, **keys)
        except MalmazeError:
            continue
