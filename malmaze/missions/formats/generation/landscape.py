"""The tiles of a generated maze.

Junctions lie on even rows and columns, with doors, walls and rivers between them. A randomised depth-first
search joins them all by corridors, and then loops and rooms are dug. No hill is more than one block above its
neighbour, and a river covers no junction and is never too wide to leap. So every maze can be solved.
"""

from ...model.actions import LONGEST_REACH
from .plot import Plot, below, neighbour
from .tile_moves import FLOOR, GOAL, HIGH_HILL, KINDS_OF_TILE, LAVA, LOW_HILL, START, TRAP, WALL

_UNDUG = KINDS_OF_TILE  # a junction that no corridor has reached yet
_TILES_A_LOOP, _TILES_A_HILL, _FLOORS_A_TRAP, _ROWS_A_RIVER = 60, 150, 30, 14
_TILES_A_ROOM, _TILES_A_ROOM_IN_STYLE_1 = 130, 30
_OLD_JUNCTION_ODDS = 10  # branching now and then from an older junction makes more dead ends
# For each set of open ways, as bits, twelve picks that have each of them equally often.
_PICKS = 12
_WAYS = bytes(
    way for bits in range(16) for way in (([way for way in range(4) if bits >> way & 1] or [0]) * 12)[:_PICKS]
)


def lay_tiles(plot: Plot, origin: int) -> int:
    """Returns the start's cell. An even size is laid out one smaller, and then stretched."""
    side = plot.size - 1 + plot.size % 2
    _fill(plot, origin, plot.size, plot.size, WALL if plot.level >= 3 else LAVA)
    _dig_corridors(plot, origin, side)
    for _ in range(side * side // _TILES_A_LOOP):  # so that there is a choice of routes
        plot.grid[_random_door(plot, origin, side)] = FLOOR
    tiles_a_room = _TILES_A_ROOM_IN_STYLE_1 if plot.level == 1 else _TILES_A_ROOM
    rooms = -(-side * side // tiles_a_room) if side > 5 else 0
    for room in range(rooms):
        plot.trail[room] = _dig_room(plot, origin, side)
    if plot.level >= 3:
        for room in range(0, rooms, 2):
            _raise_hill(plot, plot.trail[room])
        for _ in range(-(-side * side // _TILES_A_HILL)):
            _raise_hill(plot, _random_open_door(plot, origin, side))
    north_bank, south_bank = side - 1, 0
    if plot.level >= 4:
        north_bank, south_bank = _flood_rivers(plot, origin, side)
        _finish_banks(plot, origin, side)
    x, z, goal_x, goal_z = _choose_ends(plot, side, north_bank, south_bank)
    plot.grid[origin + z * plot.stride + x] = START
    plot.grid[origin + goal_z * plot.stride + goal_x] = GOAL
    if side < plot.size:
        column, row = _odd(plot, side), _odd(plot, side)
        _stretch(plot, origin, column, 1, plot.stride)
        _stretch(plot, origin, row, plot.stride, 1)
        x, z = x + (x > column), z + (z > row)
    return origin + z * plot.stride + x


def _even(plot: Plot, side: int) -> int:
    return 2 * below(plot, (side + 1) // 2)


def _odd(plot: Plot, side: int) -> int:
    return 2 * below(plot, side // 2) + 1


def _fill(plot: Plot, corner: int, width: int, depth: int, tile: int) -> None:
    for z in range(depth):
        for x in range(width):
            plot.grid[corner + z * plot.stride + x] = tile


def _dig_corridors(plot: Plot, origin: int, side: int) -> None:
    grid, trail = plot.grid, plot.trail
    for z in range(0, side, 2):
        for x in range(0, side, 2):
            grid[origin + z * plot.stride + x] = _UNDUG
    trail[0] = origin + _even(plot, side) * plot.stride + _even(plot, side)
    grid[trail[0]] = FLOOR
    length, undug = 1, ((side + 1) // 2) ** 2 - 1
    while undug:
        index = below(plot, length * _OLD_JUNCTION_ODDS)
        index = min(index, length - 1)
        cell, open_ways = trail[index], 0
        for way in range(4):
            open_ways |= (grid[cell + 2 * neighbour(plot, way)] == _UNDUG) << way
        if not open_ways:
            length -= 1
            trail[index] = trail[length]
            continue
        ahead = neighbour(plot, _WAYS[open_ways * _PICKS + below(plot, _PICKS)])
        grid[cell + ahead] = grid[cell + 2 * ahead] = FLOOR
        trail[length] = cell + 2 * ahead
        length, undug = length + 1, undug - 1


def _random_door(plot: Plot, origin: int, side: int) -> int:
    """A cell between two junctions."""
    odd, even = _odd(plot, side), _even(plot, side)
    return origin + (odd * plot.stride + even if below(plot, 2) else even * plot.stride + odd)


def _random_open_door(plot: Plot, origin: int, side: int) -> int:
    door = _random_door(plot, origin, side)
    while plot.grid[door] != FLOOR:
        door = _random_door(plot, origin, side)
    return door


def _dig_room(plot: Plot, origin: int, side: int) -> int:
    """Returns its centre."""
    width, depth = 3 + 2 * below(plot, 2), 3 + 2 * below(plot, 2)
    corner = origin + _even(plot, side - depth + 1) * plot.stride + _even(plot, side - width + 1)
    _fill(plot, corner, width, depth, FLOOR)
    return corner + depth // 2 * plot.stride + width // 2


def _count_around(plot: Plot, cell: int, tile: int) -> int:
    count = 0
    for way in range(4):
        count += plot.grid[cell + neighbour(plot, way)] == tile
    return count


def _raise_hill(plot: Plot, centre: int) -> None:
    if _count_around(plot, centre, FLOOR) < 4:
        _raise_tile(plot, centre, LOW_HILL)
        return
    _raise_tile(plot, centre, HIGH_HILL)
    for way in range(4):
        _raise_tile(plot, centre + neighbour(plot, way), LOW_HILL)


def _raise_tile(plot: Plot, cell: int, hill: int) -> None:
    plot.grid[cell] = hill
    # From a hill the agent could climb onto the glass and walk over the whole maze.
    for way in range(4):
        for distance in range(1, (LONGEST_REACH if plot.level >= 4 else 1) + 1):
            near = cell + distance * neighbour(plot, way)
            plot.grid[near] = LAVA if plot.grid[near] == WALL else plot.grid[near]


def _flood_rivers(plot: Plot, origin: int, side: int) -> tuple[int, int]:
    """Returns the last row to the north of one whole river, and the first to its south."""
    rivers = -(-side // _ROWS_A_RIVER)
    north_bank = south_bank = 0
    for river in range(rivers):
        z = northmost = southmost = side * (river + 1) // (rivers + 1) | 1
        for x in range(side):
            bend = below(plot, 5) if x % 2 else -1  # one chance in five to each side
            to_z = z - 2 if bend == 0 and z > 2 else z + 2 if bend == 1 and z + 2 < side else z
            _fill(plot, origin + min(z, to_z) * plot.stride + x, 1, abs(to_z - z) + 1, LAVA)
            z, northmost, southmost = to_z, min(northmost, to_z), max(southmost, to_z)
        if river == rivers // 2:
            north_bank, south_bank = northmost - 1, southmost + 1
    return north_bank, south_bank


def _finish_banks(plot: Plot, origin: int, side: int) -> None:
    """Set traps, and lower each hill that a river has taken a slope from."""
    for z in range(side):
        for cell in range(origin + z * plot.stride, origin + z * plot.stride + side):
            if plot.grid[cell] == FLOOR and not below(plot, _FLOORS_A_TRAP):
                plot.grid[cell] = TRAP
            elif plot.grid[cell] == HIGH_HILL and _count_around(plot, cell, LOW_HILL) < 4:
                plot.grid[cell] = LOW_HILL


def _choose_ends(plot: Plot, side: int, north_bank: int, south_bank: int) -> tuple[int, int, int, int]:
    """The x and z of the start and of the goal: junctions that are well apart, with any river between."""
    while True:
        x, z = _even(plot, side), _even(plot, north_bank + 1)
        other_x, other_z = _even(plot, side), south_bank + _even(plot, side - south_bank)
        if 3 * (abs(x - other_x) + abs(z - other_z)) >= 2 * side:
            return (x, z, other_x, other_z) if below(plot, 2) else (other_x, other_z, x, z)


def _stretch(plot: Plot, origin: int, doubled: int, across: int, along: int) -> None:
    """Have one row or column twice, by moving it and those after it on by one."""
    for line in range(plot.size - 1, doubled, -1):
        for index in range(plot.size):
            cell = origin + line * across + index * along
            plot.grid[cell] = plot.grid[cell - across]
