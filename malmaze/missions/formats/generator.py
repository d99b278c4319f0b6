"""Seeded mazes in the style of the five built-in levels."""

from itertools import product
from math import ceil
from random import Random

from .. import limits
from ..errors import MalmazeError
from ..model.actions import DIRECTIONS, LONGEST_REACH
from ..model.exact_solver import best_route
from ..model.maze import Maze
from ..model.patrols import Patrols, lap
from ..model.routes import Route
from ..model.tiles import FLOOR, GOAL_TILE, LAVA, START, TRAP, WALL
from ..world.area import Place
from .level_file import read_level

Grid = dict[Place, str]
Patrol = tuple[Place, Place]
_LEAPS = ["walk", "jump", "leap2", "leap3"]
_ACTIONS = {4: _LEAPS, 5: [*_LEAPS, "wait"]}
_PATROL_LENGTHS = (6, 4, 3, 2, 1)  # their joint period is 24 steps


def generate(size: int, level: int = 3, seed: int = 0) -> str:
    """The text of a solvable level file with `size` × `size` tiles."""
    if not 3 <= size <= limits.GENERATED_SIDE:
        raise MalmazeError(
            f"size is {size}, and the limit is 3 to {limits.GENERATED_SIDE}; choose one of those"
        )
    if level not in range(1, 6):
        raise MalmazeError(f"level is {level}; choose the style of level 1, 2, 3, 4 or 5")
    random = Random(f"{size} {level} {seed}")
    while True:
        rows = _terrain(size, level, random)
        maze, route = _solved(_text(rows, level, 100, []))
        patrols = _patrols(maze, rows, route, random) if route and level == 5 else []
        if level == 5:
            route = _solved(_text(rows, level, 100, patrols))[1] if patrols else None
        if route:
            # Twice the route's cost leaves room for chance and for detours.
            text = _text(rows, level, 100 * ceil(2 * route.cost / 100), patrols)
            return f"# malmaze generate --size {size} --level {level} --seed {seed}\n{text}"


def _solved(text: str) -> tuple[Maze, Route | None]:
    maze = read_level(text.encode(), "generated")
    return maze, best_route(maze)


def _text(rows: list[str], level: int, goal_reward: int, patrols: list[Patrol]) -> str:
    actions = ", ".join(f'"{name}"' for name in _ACTIONS.get(level, ["walk", "jump"]))
    lines = [f"actions = [{actions}]", 'map = """', *rows, '"""', "", "[rewards]", f"goal = {goal_reward}"]
    lines += [f"\n[[zombies]]\nroute = {[list(point) for point in patrol]}" for patrol in patrols]
    return "\n".join(lines) + "\n"


def _terrain(size: int, level: int, random: Random) -> list[str]:
    """Junctions lie on even rows and columns, and walls and rivers between them."""
    side = size - 1 + size % 2
    grid = dict.fromkeys(product(range(side), range(side)), WALL if level >= 3 else LAVA)
    _dig_corridors(grid, random)
    for _ in range(side**2 // 60):  # loops, so that there is a choice of routes
        grid[
            random.choice([(x := random.randrange(1, side, 2), z := random.randrange(0, side, 2)), (z, x)])
        ] = FLOOR
    rooms = [
        _dig_room(grid, side, random) for _ in range(ceil(side**2 / (30 if level == 1 else 130)) * (side > 5))
    ]
    if level >= 3:
        doors = [place for place, tile in grid.items() if tile == FLOOR and sum(place) % 2]
        for centre in [*rooms[::2], *random.sample(doors, ceil(side**2 / 150))]:
            _raise_hill(grid, centre, LONGEST_REACH if level >= 4 else 1)
    if level >= 4:
        for river in range(rivers := ceil(side / 14)):
            _flood_river(grid, side, side * (river + 1) // (rivers + 1) | 1, random)
        floors = [place for place, tile in grid.items() if tile == FLOOR]
        grid.update(dict.fromkeys(random.sample(floors, len(floors) // 30), TRAP))
    grid[0, 0], grid[side - 1, side - 1] = START, GOAL_TILE
    xs, zs = (sorted([*range(side), random.randrange(1, side, 2)][:size]) for _ in range(2))
    return ["".join(grid[x, z] for x in xs) for z in zs]


def _dig_corridors(grid: Grid, random: Random) -> None:
    trail, grid[0, 0] = [(0, 0)], FLOOR
    while trail:
        # Branching now and then from an older junction makes more dead ends.
        index = random.randrange(len(trail)) if random.random() < 0.1 else -1
        x, z = trail[index]
        ways = [
            (dx, dz) for dx, dz in DIRECTIONS.values() if grid.get((x + 2 * dx, z + 2 * dz), FLOOR) != FLOOR
        ]
        if not ways:
            trail.pop(index)
            continue
        dx, dz = random.choice(ways)
        grid[x + dx, z + dz] = grid[x + 2 * dx, z + 2 * dz] = FLOOR
        trail.append((x + 2 * dx, z + 2 * dz))


def _dig_room(grid: Grid, side: int, random: Random) -> Place:
    width, depth = random.choice((3, 5)), random.choice((3, 5))
    x, z = random.randrange(0, side - width + 1, 2), random.randrange(0, side - depth + 1, 2)
    grid.update(dict.fromkeys(product(range(x, x + width), range(z, z + depth)), FLOOR))
    return x + width // 2, z + depth // 2


def _raise_hill(grid: Grid, centre: Place, reach: int) -> None:
    around = [(centre[0] + dx, centre[1] + dz) for dx, dz in DIRECTIONS.values()]
    is_roomy = all(grid.get(place) == FLOOR for place in around)
    slopes = dict.fromkeys(around if is_roomy else (), "1") | {centre: "2" if is_roomy else "1"}
    grid.update(slopes)
    # From a hill the agent could climb onto the glass and walk over the whole maze.
    for (x, z), (dx, dz), distance in product(slopes, DIRECTIONS.values(), range(1, reach + 1)):
        if grid.get(place := (x + dx * distance, z + dz * distance)) == WALL:
            grid[place] = LAVA


def _flood_river(grid: Grid, side: int, z: int, random: Random) -> None:
    for x in range(side):
        bend = random.choice((-2, 0, 0, 0, 2)) * (x % 2)
        to_z = z + bend if 0 < z + bend < side else z
        grid.update({(x, row): LAVA for row in range(min(z, to_z), max(z, to_z) + 1)})
        z = to_z


def _patrols(maze: Maze, rows: list[str], route: Route, random: Random) -> list[Patrol]:
    """Patrols that each would catch an agent on the route that is best without them."""
    steps = [(step, maze.transitions.positions[cell]) for step, (_, cell) in enumerate(route.legs[:-1])]
    free = {(x, z) for z, row in enumerate(rows) for x, tile in enumerate(row) if tile == FLOOR}
    patrols: list[Patrol] = []
    for step, (x, y, z) in random.sample(steps, len(steps)):
        ways = random.sample(list(DIRECTIONS.values()), 4)
        for length, (dx, dz), behind in product(_PATROL_LENGTHS, ways, range(max(_PATROL_LENGTHS) + 1)):
            cells = [(x + dx * (n - behind), z + dz * (n - behind)) for n in range(length + 1)]
            walk = Patrols(
                [lap((cells[0], cells[-1]), lambda place: (place[0], maze.starts[0][1], place[1]))]
            )
            if free.issuperset(cells) and walk.catches((x, y, z), step):
                patrols.append((cells[0], cells[-1]))
                free -= {
                    (a + east, b + south) for a, b in cells for east, south in product(range(-2, 3), repeat=2)
                }
                break
        if len(patrols) == ceil(len(rows) / 5):
            break
    return patrols
