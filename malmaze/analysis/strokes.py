"""The line that stands for a step, in cells from where the step began. All pictures draw the same lines."""

from functools import cache
from math import cos, hypot, sin, tau
from typing import NamedTuple

from ..missions.model.actions import DIRECTIONS, MOTION_BY_NAME, MOTIONS, facing
from ..missions.model.top_view import AGENT_COLOUR

Line = tuple[tuple[float, float], ...]

STYLES = {
    "walk": AGENT_COLOUR,
    "jump": "#2563eb",
    "leap": "#9c36b5",
    "wait": "#c2255c",
    "turn": "#0c8599",
    "blocked": "#862e1b",
}
DETAILED_SIDE = 60  # cells; in a larger maze there is no room for arrowheads

_BOW, _BOW_POINTS = 0.75, 8
_BARB, _RING, _BUMP = 0.14, 0.24, 0.36


class Stroke(NamedTuple):
    style: str
    lines: tuple[Line, ...]

    def at(self, x: float, z: float) -> list[Line]:
        return [tuple((x + dx, z + dz) for dx, dz in line) for line in self.lines]


@cache
def stroke_of(move: str, heading: str | None, dx: int, dz: int, is_detailed: bool) -> Stroke:
    """`heading` is the one before the move, which took the agent by dx and dz."""
    made, heading_after = facing(MOTION_BY_NAME[move], heading)
    motion = MOTIONS[made]
    if heading_after and heading_after != heading:
        way_x, way_z = DIRECTIONS[heading_after]
        return Stroke("turn", (_chevron(_BUMP * way_x, _BUMP * way_z, way_x, way_z),))
    if not (dx or dz):
        return Stroke("blocked", _bump(motion.dx, motion.dz)) if motion.reach else Stroke("wait", (_ring(),))
    style = "leap" if motion.reach > 1 else "jump" if motion.rise else "walk"
    line = ((0.0, 0.0), (dx, dz)) if style == "walk" else _bow(dx, dz)
    if not is_detailed:
        return Stroke(style, (line,))
    x, z = (0.62 * dx, 0.62 * dz) if style == "walk" else line[_BOW_POINTS // 2 + 1]
    return Stroke(style, (line, _chevron(x, z, dx, dz)))


@cache
def arrow_for(action: str, heading: str | None) -> Stroke:
    """What an action would do, within one cell."""
    motion = MOTIONS[facing(MOTION_BY_NAME[action], heading)[0]]
    stroke = stroke_of(action, heading, motion.dx, motion.dz, is_detailed=False)
    if not motion.reach:
        return stroke
    x, z = 0.33 * motion.dx, 0.33 * motion.dz
    return Stroke(stroke.style, (((-x, -z), (x, z)), _chevron(x, z, motion.dx, motion.dz, 1.4 * _BARB)))


def _bow(dx: int, dz: int) -> Line:
    """What leaves the ground bows to its left, so that a way there and a way back stay apart."""
    shares = [point / _BOW_POINTS for point in range(_BOW_POINTS + 1)]
    bulges = [_BOW * share * (1 - share) for share in shares]
    return tuple(
        (share * dx + bulge * dz, share * dz - bulge * dx)
        for share, bulge in zip(shares, bulges, strict=True)
    )


def _chevron(x: float, z: float, dx: float, dz: float, size: float = _BARB) -> Line:
    """An arrowhead with its tip at x, z."""
    dx, dz = size * dx / hypot(dx, dz), size * dz / hypot(dx, dz)
    return (x - dx - dz, z - dz + dx), (x, z), (x - dx + dz, z - dz - dx)


def _bump(dx: int, dz: int) -> tuple[Line, Line]:
    x, z = _BUMP * dx, _BUMP * dz
    return ((0, 0), (x, z)), ((x - _BARB * dz, z + _BARB * dx), (x + _BARB * dz, z - _BARB * dx))


def _ring() -> Line:
    return tuple((_RING * cos(tau * point / 12), _RING * sin(tau * point / 12)) for point in range(13))
