"""Large boxes of air within a section, which a ray can cross in one step.

A block's code is negative. An empty cell's code holds its box: five bits each for the lowest x, y and z, and
then for the x, y and z just beyond the highest.
"""

from .compiling import Array, compiled, inlined


@inlined
def _is_empty(codes: Array, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int) -> bool:
    if min(x1, y1, z1) < 0 or max(x2, y2, z2) > len(codes):
        return False
    for x in range(x1, x2):
        for y in range(y1, y2):
            for z in range(z1, z2):
                if codes[x, y, z] < 0:
                    return False
    return True


@inlined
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


@compiled
def find_empty_boxes(codes: Array) -> None:
    """Gives each cell whose code is zero the code of an empty box around it."""
    for y in range(len(codes) - 1, -1, -1):  # from the top, where the largest are
        for x in range(len(codes)):
            for z in range(len(codes)):
                if codes[x, y, z] == 0:
                    _grow_empty_box(codes, x, y, z)
