"""The ray caster, compiled by numba.

Each pixel sends a ray from the eye until it meets something opaque. To cross open air quickly, each empty
cell knows a large empty box around it, and the ray goes straight to where it leaves that box (empty-space
skipping). A cell's code is that box (empty_boxes.py), or else the complement of a look's number.
Boxes are convex, so if two rays go through the same boxes, so does every ray between them, at no cost.

A ray's direction is one unit long along the line of sight, so the distance `t` along it is also the depth.
numba's cache on disk follows this file alone, so it takes no constant or function from another.
"""

from math import inf

from numba import int64, uint64

from .compiling import Array, compiled, inlined

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]  # ahead, then right and up as far as the edge of the picture
Blocks = tuple[Array, Array, Array, Array, Array]  # the first five arguments of `cast`
Lighting = tuple[Vector, float, float, float]  # of a row: the sky, the daylight, its slope, the view distance
Picture = tuple[Array, Array, Array]  # the colours, depths and looks of a row

TEXELS = 8  # along a face
NEAR = 0.05  # nothing nearer is drawn
SKY = -1  # in place of a look; figure n is SKY - 1 - n
_NUDGE = 1e-7  # takes a ray over a border
_LEAST_SLOPE = 1e-6  # no ray is quite parallel to an axis
_FOG_START = 0.75  # of the view distance
_NOTICED = 0.25  # the colour map leaves out what is less opaque

_BOTH_BOUNDS, _ONE_CELL = 1 | 1 << 15, 1 << 15 | 1 << 20 | 1 << 25  # make the code of a single cell

_SCOUT_SPACING = 8  # a power of two
_HASH_FACTOR = 0x5851F42D4C957F2D

# What is kept of each ray in a row. Its direction and the inverse of that have three fields each.
RAY_FIELDS, NOTE_FIELDS = 8, 5
_ALONG, _INVERSE, _T, _END = 0, 3, 6, 7
# The face that it last crossed, a hash of the boxes that it went through (up to 3 for none),
# its section, cell and texel, and a queue of rays.
_AXIS, _PLANE, _PATH, _PLACE, _WAITING = range(NOTE_FIELDS)
_FIRST_BOX, _END_BOX, _GLOWS, _SUBSTANCE = range(4)  # the facts of a look; a whole cube has no boxes


@inlined
def _direction(axes: Axes, across: float, above: float) -> Vector:
    ahead, right, up = axes
    dx = ahead[0] + up[0] * above + right[0] * across
    dy = ahead[1] + up[1] * above
    dz = ahead[2] + up[2] * above + right[2] * across
    return (
        dx if abs(dx) > _LEAST_SLOPE else _LEAST_SLOPE,
        dy if abs(dy) > _LEAST_SLOPE else _LEAST_SLOPE,
        dz if abs(dz) > _LEAST_SLOPE else _LEAST_SLOPE,
    )


@inlined
def _crossing(low: Vector, high: Vector, start: Vector, inverse: Vector) -> tuple[float, float, int]:
    """Where a ray enters and leaves a box (the slab test), and the axis of the face that it enters."""
    x1, x2 = (low[0] - start[0]) * inverse[0], (high[0] - start[0]) * inverse[0]
    y1, y2 = (low[1] - start[1]) * inverse[1], (high[1] - start[1]) * inverse[1]
    z1, z2 = (low[2] - start[2]) * inverse[2], (high[2] - start[2]) * inverse[2]
    enter = max(min(x1, x2), min(y1, y2), min(z1, z2))
    axis = 1 if enter == min(y1, y2) else 0 if enter == min(x1, x2) else 2
    return enter, min(max(x1, x2), max(y1, y2), max(z1, z2)), axis


@inlined
def _first_box(boxes: Array, first: int, last: int, start: Vector, inverse: Vector) -> tuple[float, int]:
    nearest, nearest_axis = inf, 0
    for n in range(first, last):
        low, high = (boxes[n, 0], boxes[n, 1], boxes[n, 2]), (boxes[n, 3], boxes[n, 4], boxes[n, 5])
        enter, leave, axis = _crossing(low, high, start, inverse)
        if NEAR < enter < min(leave, nearest):
            nearest, nearest_axis = enter, axis
    return nearest, nearest_axis


@inlined
def _shade(axis: int, dy: float) -> float:
    """Tops are brightest and undersides darkest, so that edges show."""
    return 0.6 if axis == 0 else 0.8 if axis == 2 else 1.0 if dy < 0 else 0.5


@inlined
def _section_at(sections: Array, x: int, y: int, z: int) -> int:
    place: int = ((x >> 4) * sections.shape[1] + (z >> 4)) * sections.shape[2] + (y >> 4)
    return place


@inlined
def _code_at(sections: Array, pool: Array, x: int, y: int, z: int) -> int:
    section = uint64(sections.flat[uint64(_section_at(sections, x, y, z))])
    code: int = pool[section, uint64((x & 15) << 8 | (y & 15) << 4 | z & 15)]
    return code


@inlined
def _leaving(code: int, x: int, y: int, z: int, eye: Vector, inverse: Vector) -> tuple[float, int, int]:
    """Where a ray leaves the box that a cell's code describes: the distance, the axis and the coordinate."""
    x = (x & -16) + (code >> (15 if inverse[0] > 0 else 0) & 31)
    y = (y & -16) + (code >> (20 if inverse[1] > 0 else 5) & 31)
    z = (z & -16) + (code >> (25 if inverse[2] > 0 else 10) & 31)
    to_x, to_y, to_z = (x - eye[0]) * inverse[0], (y - eye[1]) * inverse[1], (z - eye[2]) * inverse[2]
    is_y, is_z = to_y < to_x, to_z < min(to_x, to_y)
    return min(to_x, to_y, to_z), 2 if is_z else 1 if is_y else 0, z if is_z else y if is_y else x


@inlined
def _aim(
    rays: Array, notes: Array, eye: Vector, size: Vector, axes: Axes, above: float, distance: float
) -> None:
    """Starts the rays of a row where they enter the scene."""
    width, inset = rays.shape[1], 10 * _NUDGE
    low, high = (inset, inset, inset), (size[0] - inset, size[1] - inset, size[2] - inset)
    for ray in range(width):
        dx, dy, dz = _direction(axes, (2 * ray + 1) * (1 / width) - 1, above)
        rays[_ALONG, ray], rays[_ALONG + 1, ray], rays[_ALONG + 2, ray] = dx, dy, dz
    for axis in range(3):
        for ray in range(width):
            rays[_INVERSE + axis, ray] = 1 / rays[_ALONG + axis, ray]
    for ray in range(width):
        enter, leave, axis = _crossing(low, high, eye, _vector(rays, _INVERSE, ray))
        rays[_T, ray], rays[_END, ray] = max(enter, NEAR), min(leave, distance)
        notes[_AXIS, ray], notes[_PATH, ray] = axis, axis + 1 if enter > NEAR else 0


@inlined
def _vector(rays: Array, field: int, ray: int) -> Vector:
    return rays[field, ray], rays[field + 1, ray], rays[field + 2, ray]


@inlined
def _point(rays: Array, ray: int, eye: Vector, t: float) -> Vector:
    dx, dy, dz = _vector(rays, _ALONG, ray)
    return eye[0] + dx * t, eye[1] + dy * t, eye[2] + dz * t


@inlined
def _march(sections: Array, pool: Array, eye: Vector, rays: Array, notes: Array, count: int) -> None:
    """Takes the waiting rays to a block. They step in turn, so the processor works on several at once."""
    while count:
        still = uint64(0)
        for place in range(count):
            ray = uint64(notes[_WAITING, place])
            t = rays[_T, ray]
            point = _point(rays, ray, eye, t)
            x, y, z = int64(point[0]), int64(point[1]), int64(point[2])
            code = _code_at(sections, pool, x, y, z)
            if code >= 0:
                leave, axis, plane = _leaving(code, x, y, z, eye, _vector(rays, _INVERSE, ray))
                t = rays[_T, ray] = max(t, leave) + _NUDGE
                box = code << 32 | _section_at(sections, x, y, z) << 16
                notes[_PATH, ray] = (notes[_PATH, ray] + box + plane * 4 + axis + 1) * _HASH_FACTOR
                notes[_AXIS, ray], notes[_PLANE, ray], notes[_WAITING, still] = axis, plane, ray
                still += uint64(t < rays[_END, ray])
        count = int64(still)


@inlined
def _cross_air(sections: Array, pool: Array, eye: Vector, rays: Array, notes: Array) -> None:
    """Marches a few rays of a row, and then those between two that took different ways."""
    width, count = rays.shape[1], 0
    for ray in range(0, width, _SCOUT_SPACING):
        notes[_WAITING, uint64(count)] = ray
        count += rays[_T, ray] < rays[_END, ray]
    gap = _SCOUT_SPACING
    while True:
        _march(sections, pool, eye, rays, notes, count)
        gap, count = gap // 2, 0
        if not gap:
            return
        for column in range(gap, width, 2 * gap):
            ray, left = uint64(column), uint64(column - gap)
            path = notes[_PATH, left]
            if column + gap < width and path == notes[_PATH, uint64(column + gap)] and not 0 <= path <= 3:
                axis, plane = notes[_AXIS, left], notes[_PLANE, left]
                start = eye[0] if axis == 0 else eye[1] if axis == 1 else eye[2]
                rays[_T, ray] = (plane - start) * rays[uint64(_INVERSE + axis), ray] + _NUDGE
                notes[_AXIS, ray], notes[_PLANE, ray], notes[_PATH, ray] = axis, plane, path
            else:
                notes[_WAITING, uint64(count)] = column
                count += rays[_T, ray] < rays[_END, ray]


@inlined
def _texel_at(point: Vector, axis: int) -> int:
    """Its place in a texture, which has the top and then the side, each row by row."""
    u = int64((point[2] if axis == 0 else point[0]) * TEXELS) & TEXELS - 1
    v = int64((point[2] if axis == 1 else point[1]) * TEXELS) & TEXELS - 1
    place: int = ((axis != 1) * TEXELS + v) * TEXELS + u
    return place


@inlined
def _locate(sections: Array, eye: Vector, rays: Array, notes: Array) -> None:
    """Notes where each ray has stopped. With no branch in it, this loop takes several rays at a time."""
    for ray in range(rays.shape[1]):
        point = _point(rays, ray, eye, rays[_T, ray])
        x, y, z = int64(point[0]), int64(point[1]), int64(point[2])
        section = _section_at(sections, x, y, z)
        cell = (x & 15) << 8 | (y & 15) << 4 | z & 15
        notes[_PLACE, ray] = section << 24 | cell << 12 | _texel_at(point, notes[_AXIS, ray])


@inlined
def _paint(picture: Picture, ray: int, colour: Vector, depth: float, look: int) -> None:
    colours, depths, looks = picture
    for channel in range(3):
        colours[ray, channel] = int64(colour[channel])
    depths[ray], looks[ray] = depth, look


@inlined
def _paint_plain(blocks: Blocks, rays: Array, notes: Array, lighting: Lighting, row: Picture) -> int:
    """Paints the usual rays, which end in the sky or on a near, opaque cube. The rest are left waiting."""
    sections, pool, facts, _, textures = blocks
    sky, daylight, slope, distance = lighting
    count = 0
    for ray in range(rays.shape[1]):
        t, place = rays[_T, ray], notes[_PLACE, ray]
        if t >= rays[_END, ray]:
            _paint(row, ray, sky, inf, SKY)
            continue
        code = pool[uint64(sections.flat[uint64(place >> 24)]), uint64(place >> 12 & 4095)]
        if code < 0 and t < distance * _FOG_START:
            look = uint64(~code)
            texel = textures[look, uint64(place & 4095)]
            if texel[3] == 1 and facts[look, _FIRST_BOX] == facts[look, _END_BOX]:
                light = 1.0 if facts[look, _GLOWS] else daylight * _shade(notes[_AXIS, ray], slope)
                _paint(row, ray, (texel[0] * light, texel[1] * light, texel[2] * light), t, ~code)
                continue
        notes[_WAITING, uint64(count)] = ray
        count += 1
    return count


@inlined
def _follow(
    blocks: Blocks, eye: Vector, rays: Array, ray: int, axis: int, lighting: Lighting, row: Picture
) -> None:
    """Takes one ray on past partial blocks and through clear ones, gathering colour as it goes."""
    sections, pool, facts, boxes, textures = blocks
    sky, daylight, slope, distance = lighting
    t, inverse = rays[_T, ray], _vector(rays, _INVERSE, ray)
    red = green = blue = 0.0
    through, depth, seen, substance = 1.0, inf, SKY, SKY
    haze = 0.0  # the share of the sky's colour
    while t < rays[_END, ray] and depth == inf:
        point = _point(rays, ray, eye, t)
        x, y, z = int64(point[0]), int64(point[1]), int64(point[2])
        code = _code_at(sections, pool, x, y, z)
        if code >= 0:
            substance = SKY
        else:
            look, hit = uint64(~code), t
            first, last = facts[look, _FIRST_BOX], facts[look, _END_BOX]
            if first < last:
                hit, axis = _first_box(boxes, first, last, (eye[0] - x, eye[1] - y, eye[2] - z), inverse)
            if hit < inf:
                texel = textures[look, _texel_at(_point(rays, ray, eye, hit), axis)]
                # A body of water or glass tints once, not at each of its blocks.
                if texel[3] == 1 or facts[look, _SUBSTANCE] != substance:
                    share, fog = (
                        through * texel[3],
                        max((hit / distance - _FOG_START) / (1 - _FOG_START), 0.0),
                    )
                    light = 1.0 if facts[look, _GLOWS] else daylight * _shade(axis, slope)
                    light *= share * (1 - min(fog, 1.0))
                    red, green, blue = (
                        red + texel[0] * light,
                        green + texel[1] * light,
                        blue + texel[2] * light,
                    )
                    through, haze = through - share, haze + share * min(fog, 1.0)
                    if seen == SKY and texel[3] > _NOTICED:
                        seen = ~code
                    if texel[3] == 1:
                        depth = hit
                substance = facts[look, _SUBSTANCE]
            code = ((x & 15) | (y & 15) << 5 | (z & 15) << 10) * _BOTH_BOUNDS + _ONE_CELL
        leave, axis, _ = _leaving(code, x, y, z, eye, inverse)
        t = max(t, leave) + _NUDGE
    haze += through
    _paint(row, ray, (red + sky[0] * haze, green + sky[1] * haze, blue + sky[2] * haze), depth, seen)


@compiled
def cast(
    sections: Array,  # [x, z, y] -> index in the pool
    pool: Array,  # [index, 256 x + 16 y + z] -> code
    facts: Array,
    boxes: Array,
    textures: Array,
    top: int,
    eye: Vector,
    axes: Axes,
    distance: float,
    daylight: float,
    horizon: Vector,
    zenith: Vector,
    colours: Array,
    depths: Array,
    looks: Array,
    rays: Array,  # room for the RAY_FIELDS of a row
    notes: Array,  # and for its NOTE_FIELDS
) -> None:
    height = len(depths)
    blocks = sections, pool, facts, boxes, textures
    size = sections.shape[0] * 16.0, float(top), sections.shape[1] * 16.0
    for number in range(height):
        above = 1 - (2 * number + 1) / height
        slope = _direction(axes, 0.0, above)[1]
        elevation = min(max(2 * slope, 0.0), 1.0)
        sky = (
            horizon[0] + (zenith[0] - horizon[0]) * elevation,
            horizon[1] + (zenith[1] - horizon[1]) * elevation,
            horizon[2] + (zenith[2] - horizon[2]) * elevation,
        )
        lighting, row = (sky, daylight, slope, distance), (colours[number], depths[number], looks[number])
        _aim(rays, notes, eye, size, axes, above, distance)
        _cross_air(sections, pool, eye, rays, notes)
        _locate(sections, eye, rays, notes)
        for place in range(_paint_plain(blocks, rays, notes, lighting, row)):
            ray = notes[_WAITING, place]
            _follow(blocks, eye, rays, ray, notes[_AXIS, ray], lighting, row)


@inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _pixels_covered(centre: float, depth: float, radius: float, spread: float, size: int) -> tuple[int, int]:
    """Which rows or columns a ball can cover. `spread` is half the picture's size at a depth of one."""
    if depth - radius < NEAR:
        return 0, size if depth + radius > NEAR else 0
    least = min((centre - radius) / (depth - radius), (centre - radius) / (depth + radius)) / spread
    most = max((centre + radius) / (depth - radius), (centre + radius) / (depth + radius)) / spread
    return max(int((least + 1) * size / 2), 0), min(int((most + 1) * size / 2) + 1, size)


@compiled
def add_figures(
    figures: Array,  # [figure] -> its box from the eye, then its colour
    axes: Axes,
    daylight: float,
    colours: Array,
    depths: Array,
    looks: Array,
) -> None:
    height, width = depths.shape
    ahead, right, up = axes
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
                dx, dy, dz = _direction(axes, across, above)
                hit, axis = _first_box(figures, n, n + 1, (0.0, 0.0, 0.0), (1 / dx, 1 / dy, 1 / dz))
                if hit < depths[row, column]:
                    depths[row, column], looks[row, column] = hit, SKY - 1 - n
                    for channel in range(3):
                        colours[row, column, channel] = int64(box[6 + channel] * daylight * _shade(axis, dy))
