"""The ray caster, compiled by numba.

Each pixel sends a ray from the eye until it meets something opaque. To cross open air quickly, each empty
cell knows a large empty box around it, and the ray goes straight to where it leaves that box (empty-space
skipping). A cell's code is that box, five bits for each bound, or else the complement of a look's number.

A ray's direction is one unit long along the line of sight, so the distance `t` along it is also the depth.
numba's cache on disk follows this file alone, so it takes no constant or function from another.
"""

from contextlib import suppress
from math import inf
from typing import Any

from numba import float32, int64, njit, uint64

Array = Any  # numba has no types
Vector = tuple[float, float, float]

NEAR = 0.05  # nothing nearer is drawn
SKY = -1  # in place of a look; figure n is SKY - 1 - n
_NUDGE = 1e-7  # takes a ray over a border
_LEAST_SLOPE = 1e-6  # no ray is quite parallel to an axis
_FOG_START = 0.75  # of the view distance
_OPAQUE = 0.02  # a ray ends when less than this share of the light behind would get through

_BOTH_BOUNDS, _ONE_CELL = 1 | 1 << 15, 1 << 15 | 1 << 20 | 1 << 25  # make the code of a single cell

RAY_FIELDS = 9
_DX, _DY, _DZ, _PER_X, _PER_Y, _PER_Z, _T, _END, _AXIS = range(RAY_FIELDS)

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "nsz", "nnan"}, "_nrt": False}
_inlined = njit(forceinline=True, **_OPTIONS)


def _compiled(function: Any) -> Any:
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        compiled.enable_caching()
    return compiled


@_inlined
def _is_empty(codes: Array, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int) -> bool:
    if min(x1, y1, z1) < 0 or max(x2, y2, z2) > len(codes):
        return False
    for x in range(x1, x2):
        for y in range(y1, y2):
            for z in range(z1, z2):
                if codes[x, y, z] < 0:
                    return False
    return True


@_inlined
def _grow_empty_box(codes: Array, x1: int, y1: int, z1: int) -> None:
    """Grows a box from one cell, a layer at a time on each side, and gives it to its cells that have none."""
    x2, y2, z2 = x1 + 1, y1 + 1, z1 + 1
    for _ in range(len(codes)):
        x1 -= _is_empty(codes, x1 - 1, y1, z1, x1, y2, z2)
        x2 += _is_empty(codes, x2, y1, z1, x2 + 1, y2, z2)
        z1 -= _is_empty(codes, x1, y1, z1 - 1, x2, y2, z1)
        z2 += _is_empty(codes, x1, y1, z2, x2, y2, z2 + 1)
        y1 -= _is_empty(codes, x1, y1 - 1, z1, x2, y1, z2)
        y2 += _is_empty(codes, x1, y2, z1, x2, y2 + 1, z2)
    for x in range(x1, x2):
        for y in range(y1, y2):
            for z in range(z1, z2):
                if codes[x, y, z] == 0:
                    codes[x, y, z] = x1 | y1 << 5 | z1 << 10 | x2 << 15 | y2 << 20 | z2 << 25


@_compiled
def find_empty_boxes(codes: Array) -> None:
    """Gives each cell whose code is zero the code of an empty box around it."""
    for y in range(len(codes) - 1, -1, -1):  # from the top, where the largest are
        for x in range(len(codes)):
            for z in range(len(codes)):
                if codes[x, y, z] == 0:
                    _grow_empty_box(codes, x, y, z)


@_inlined
def _direction(ahead: Vector, right: Vector, up: Vector, across: float, above: float) -> Vector:
    dx = ahead[0] + up[0] * above + right[0] * across
    dy = ahead[1] + up[1] * above
    dz = ahead[2] + up[2] * above + right[2] * across
    return (
        dx if abs(dx) > _LEAST_SLOPE else _LEAST_SLOPE,
        dy if abs(dy) > _LEAST_SLOPE else _LEAST_SLOPE,
        dz if abs(dz) > _LEAST_SLOPE else _LEAST_SLOPE,
    )


@_inlined
def _crossing(low: Vector, high: Vector, start: Vector, inverse: Vector) -> tuple[float, float, int]:
    """Where a ray enters and leaves a box (the slab test), and the axis of the face that it enters."""
    x1, x2 = (low[0] - start[0]) * inverse[0], (high[0] - start[0]) * inverse[0]
    y1, y2 = (low[1] - start[1]) * inverse[1], (high[1] - start[1]) * inverse[1]
    z1, z2 = (low[2] - start[2]) * inverse[2], (high[2] - start[2]) * inverse[2]
    enter = max(min(x1, x2), min(y1, y2), min(z1, z2))
    axis = 1 if enter == min(y1, y2) else 0 if enter == min(x1, x2) else 2
    return enter, min(max(x1, x2), max(y1, y2), max(z1, z2)), axis


@_inlined
def _first_box(boxes: Array, first: int, last: int, start: Vector, inverse: Vector) -> tuple[float, int]:
    nearest, nearest_axis = inf, 0
    for n in range(first, last):
        low, high = (boxes[n, 0], boxes[n, 1], boxes[n, 2]), (boxes[n, 3], boxes[n, 4], boxes[n, 5])
        enter, leave, axis = _crossing(low, high, start, inverse)
        if NEAR < enter < min(leave, nearest):
            nearest, nearest_axis = enter, axis
    return nearest, nearest_axis


@_inlined
def _shade(axis: int, dy: float) -> float:
    """Tops are brightest and undersides darkest, so that edges show."""
    return 0.6 if axis == 0 else 0.8 if axis == 2 else 1.0 if dy < 0 else 0.5


@_inlined
def _code_at(sections: Array, pool: Array, x: int, y: int, z: int) -> int:
    section = uint64(sections[uint64(x >> 4), uint64(z >> 4), uint64(y >> 4)])
    code: int = pool[section, uint64((x & 15) << 8 | (y & 15) << 4 | z & 15)]
    return code


@_inlined
def _leaving(code: int, x: int, y: int, z: int, eye: Vector, inverse: Vector) -> tuple[float, int]:
    """Where a ray leaves the box that a cell's code describes, and along which axis."""
    to_x = ((x & -16) + (code >> (15 if inverse[0] > 0 else 0) & 31) - eye[0]) * inverse[0]
    to_y = ((y & -16) + (code >> (20 if inverse[1] > 0 else 5) & 31) - eye[1]) * inverse[1]
    to_z = ((z & -16) + (code >> (25 if inverse[2] > 0 else 10) & 31) - eye[2]) * inverse[2]
    leave = min(to_x, to_y, to_z)
    return leave, (to_y == leave) | (to_z < min(to_x, to_y)) << 1


@_inlined
def _cross_air(sections: Array, pool: Array, eye: Vector, rays: Array, waiting: Array, count: int) -> None:
    """Takes rays to their first block. They step in turn, so that the processor works on several at once."""
    while count:
        still = uint64(0)
        for place in range(count):
            ray = uint64(waiting[place])
            t = rays[ray, _T]
            x = int64(eye[0] + rays[ray, _DX] * t)
            y = int64(eye[1] + rays[ray, _DY] * t)
            z = int64(eye[2] + rays[ray, _DZ] * t)
            code = _code_at(sections, pool, x, y, z)
            if code >= 0:
                inverse = rays[ray, _PER_X], rays[ray, _PER_Y], rays[ray, _PER_Z]
                leave, axis = _leaving(code, x, y, z, eye, inverse)
                t = max(t, leave) + _NUDGE
                rays[ray, _T], rays[ray, _AXIS], waiting[still] = t, axis, ray
                still += uint64(t < rays[ray, _END])
        count = int64(still)


@_compiled
def cast(
    sections: Array,  # [x, z, y] -> index in the pool
    pool: Array,  # [index, 256 x + 16 y + z] -> code
    facts: Array,  # [look] -> its first box, the next look's (a cube has none), its glow, its substance
    boxes: Array,
    textures: Array,
    top: int,
    eye: Vector,
    ahead: Vector,
    right: Vector,  # this and `up` reach to the edge of the picture
    up: Vector,
    distance: float,
    daylight: float,
    horizon: Vector,
    zenith: Vector,
    colours: Array,
    depths: Array,
    looks: Array,
    rays: Array,  # room for a row: [column] -> RAY_FIELDS numbers
    waiting: Array,  # and room for their columns
) -> None:
    height, width = depths.shape
    texels = textures.shape[2]
    wide, deep, _ = sections.shape
    inset = 10 * _NUDGE
    low_corner, high_corner = (inset, inset, inset), (wide * 16 - inset, top - inset, deep * 16 - inset)
    fog_start, fog_rate = distance * _FOG_START, 1 / (distance * (1 - _FOG_START))
    for row in range(height):
        above = 1 - (2 * row + 1) / height
        elevation = min(max(2 * (ahead[1] + up[1] * above), 0.0), 1.0)
        sky_red = float32(horizon[0] + (zenith[0] - horizon[0]) * elevation)
        sky_green = float32(horizon[1] + (zenith[1] - horizon[1]) * elevation)
        sky_blue = float32(horizon[2] + (zenith[2] - horizon[2]) * elevation)
        count = 0
        for column in range(width):
            dx, dy, dz = _direction(ahead, right, up, (2 * column + 1) * (1 / width) - 1, above)
            inverse = 1 / dx, 1 / dy, 1 / dz
            t, end, axis = _crossing(low_corner, high_corner, eye, inverse)
            t, end = max(t, NEAR), min(end, distance)
            rays[column, _DX], rays[column, _DY], rays[column, _DZ] = dx, dy, dz
            rays[column, _PER_X], rays[column, _PER_Y], rays[column, _PER_Z] = inverse
            rays[column, _T], rays[column, _END], rays[column, _AXIS] = t, end, axis
            waiting[uint64(count)] = column
            count += t < end
        _cross_air(sections, pool, eye, rays, waiting, count)
        for column in range(width):
            dx, dy, dz = rays[column, _DX], rays[column, _DY], rays[column, _DZ]
            t, end, axis = rays[column, _T], rays[column, _END], int64(rays[column, _AXIS])
            red = green = blue = float32(0)
            through, depth, seen, previous = float32(1), inf, SKY, SKY
            while t < end:
                x, y, z = eye[0] + dx * t, eye[1] + dy * t, eye[2] + dz * t
                cell_x, cell_y, cell_z = int64(x), int64(y), int64(z)
                code = _code_at(sections, pool, cell_x, cell_y, cell_z)
                inverse = rays[column, _PER_X], rays[column, _PER_Y], rays[column, _PER_Z]
                if code >= 0:
                    previous = SKY
                else:
                    look, hit = uint64(~code), t
                    if facts[look, 0] < facts[look, 1]:
                        start = eye[0] - cell_x, eye[1] - cell_y, eye[2] - cell_z
                        hit, axis = _first_box(boxes, facts[look, 0], facts[look, 1], start, inverse)
                        x, y, z = eye[0] + dx * hit, eye[1] + dy * hit, eye[2] + dz * hit
                    if hit < inf:
                        u = uint64(int64((z if axis == 0 else x) * texels) & texels - 1)
                        v = uint64(int64((z if axis == 1 else y) * texels) & texels - 1)
                        texel = textures[look, uint64(axis != 1), v, u]
                        # A body of water or glass tints once, not at each of its blocks.
                        if texel[3] == 1 or facts[look, 3] != previous:
                            light = 1.0 if facts[look, 2] else daylight * _shade(axis, dy)
                            fog = float32(min(max((hit - fog_start) * fog_rate, 0.0), 1.0))
                            share = through * texel[3]
                            own, haze = share * (float32(1) - fog) * float32(light), share * fog
                            red += texel[0] * own + sky_red * haze
                            green += texel[1] * own + sky_green * haze
                            blue += texel[2] * own + sky_blue * haze
                            through -= share
                            if seen == SKY and texel[3] > 0.25:
                                seen = ~code
                            if through < _OPAQUE:
                                depth = hit
                                break
                        previous = facts[look, 3]
                    code = (
                        (cell_x & 15) | (cell_y & 15) << 5 | (cell_z & 15) << 10
                    ) * _BOTH_BOUNDS + _ONE_CELL
                leave, axis = _leaving(code, cell_x, cell_y, cell_z, eye, inverse)
                t = max(t, leave) + _NUDGE
            colours[row, column, 0] = int64(red + sky_red * through)
            colours[row, column, 1] = int64(green + sky_green * through)
            colours[row, column, 2] = int64(blue + sky_blue * through)
            depths[row, column], looks[row, column] = depth, seen


@_inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@_inlined
def _pixels_covered(centre: float, depth: float, radius: float, spread: float, size: int) -> tuple[int, int]:
    """Which rows or columns a ball can cover. `spread` is half the picture's size at a depth of one."""
    if depth - radius < NEAR:
        return 0, size if depth + radius > NEAR else 0
    least = min((centre - radius) / (depth - radius), (centre - radius) / (depth + radius)) / spread
    most = max((centre + radius) / (depth - radius), (centre + radius) / (depth + radius)) / spread
    return max(int((least + 1) * size / 2), 0), min(int((most + 1) * size / 2) + 1, size)


@_compiled
def add_figures(
    figures: Array,  # [figure] -> its box from the eye, then its colour
    ahead: Vector,
    right: Vector,
    up: Vector,
    daylight: float,
    colours: Array,
    depths: Array,
    looks: Array,
) -> None:
    height, width = depths.shape
    wide, tall = _dot(right, right) ** 0.5, _dot(up, up) ** 0.5
    for n in range(len(figures)):
        box = figures[n]
        centre = (box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2
        size = box[3] - box[0], box[4] - box[1], box[5] - box[2]
        depth, radius = _dot(centre, ahead), _dot(size, size) ** 0.5 / 2
        first_row, last_row = _pixels_covered(-_dot(centre, up) / tall, depth, radius, tall, height)
        first_column, last_column = _pixels_covered(_dot(centre, right) / wide, depth, radius, wide, width)
        for row in range(first_row, last_row):
            for column in range(first_column, last_column):
                across, above = (2 * column + 1) / width - 1, 1 - (2 * row + 1) / height
                dx, dy, dz = _direction(ahead, right, up, across, above)
                hit, axis = _first_box(figures, n, n + 1, (0.0, 0.0, 0.0), (1 / dx, 1 / dy, 1 / dz))
                if hit < depths[row, column]:
                    depths[row, column], looks[row, column] = hit, SKY - 1 - n
                    for channel in range(3):
                        colours[row, column, channel] = int64(box[6 + channel] * daylight * _shade(axis, dy))
