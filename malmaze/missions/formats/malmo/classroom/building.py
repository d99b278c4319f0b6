"""The blocks of a building's walls and floors, and of the obstacles in them."""

from collections.abc import Iterator
from typing import NamedTuple

from ....world.area import Area
from ....world.blocks import AIR, Block
from ....world.scenery import Box
from ..java_random import JavaRandom
from .plan import FLOOR_HEIGHT, Divider, Room, X, Y, Z


class Palette(NamedTuple):
    floor: str
    exterior: str
    wall: str
    goal: str
    hint: str
    moat: str
    bank: str
    door: str
    stairs: str
    platform: str


PALETTES = {
    name: Palette(*blocks.split())
    for name, blocks in {
        "dungeon": "planks cobblestone cobblestone gold_block gold_ore "
        "lava cobblestone wooden_door stone_stairs bookshelf",
        "pyramid": "red_sandstone sandstone sandstone diamond_block diamond_ore "
        "lava sandstone acacia_door sandstone_stairs red_sandstone",
        "igloo": "snow snow packed_ice redstone_block redstone_ore "
        "water glowstone spruce_door spruce_stairs snow",
    }.items()
}
_DRAWING_ORDER = ((Z, 1), (Z, -1), (X, 1), (X, -1), (Y, -1), (Y, 1))
_FACES = {(X, 1): "EAST", (X, -1): "WEST", (Z, 1): "SOUTH", (Z, -1): "NORTH"}

# The ways up, from the middle of the lower room's floor: what is set, and then where, as x,y,z.
_CLIMBS = {
    "stairs": (
        "hint -1,-1,-2 2,5,-2",
        "air -1,4,1 0,4,1 0,5,1 1,4,1 1,5,1 2,4,1 2,5,1 2,5,0",
        "wall -1,1,1 2,3,1",
        *("stairs:SOUTH -1,0,-1 -1,1,0", "stairs:EAST 0,2,1 1,3,1", "stairs:NORTH 2,4,0 2,5,-1"),
        *(
            "torch:SOUTH -1,1,2 2,3,2",
            "torch:WEST -2,1,1",
            "torch:EAST 0,1,1",
            "torch:NORTH 2,3,0",
            "torch 0,6,0",
        ),
    ),
    "ladder": (
        "wall " + " ".join(f"1,{y},1" for y in range(6)),
        "ladder:SOUTH " + " ".join(f"1,{y},2" for y in range(6)),
        "air " + " ".join(f"1,{y},3" for y in range(6)),
        *("hint 1,-1,2 1,5,1", "torch:NORTH 1,3,0", "torch 1,6,1"),
    ),
    "jump": (
        "hint -1,-1,-2 -1,5,-1",
        "platform -1,0,-1 -1,0,1 -1,1,1 1,2,1 1,3,-1",
        "floor 2,2,1 2,3,1 2,3,-1",
        "air 0,5,-1 -1,4,1 -1,5,1 0,4,1 0,5,1 1,4,1 1,5,1 1,4,0 1,5,0 1,4,-1 1,5,-1",
        *("torch -1,0,0 0,6,0", "torch:SOUTH 2,3,2", "torch:NORTH 2,3,-2"),
    ),
}


def build(rooms: list[Room], palette: Palette, rng: JavaRandom) -> Iterator[Box]:
    for divider in dict.fromkeys(room.dividers[side] for room in rooms for side in _DRAWING_ORDER):
        yield from _floor(divider, palette) if divider.axis == Y else _Wall(divider, palette, rng).boxes


def _floor(divider: Divider, palette: Palette) -> Iterator[Box]:
    side, room = min(divider.rooms.items())
    xs, ys, zs = room.spans
    bottom = ys.stop if side < 0 else ys.start - FLOOR_HEIGHT
    material = palette.floor if len(divider.rooms) == 2 else palette.exterior
    yield Box(Area(xs[0], zs[0], xs[-1], zs[-1]), bottom, bottom + FLOOR_HEIGHT - 1, Block(material))
    middle = ((xs.start + xs.stop) // 2, ys.start, (zs.start + zs.stop) // 2)
    for row in _CLIMBS[divider.obstacle] if divider.obstacle else ():
        what, *offsets = row.split()
        role, _, face = what.partition(":")
        block = Block(palette._asdict().get(role, role), face=face or None)
        for offset in offsets if role != "hint" or divider.has_hint else ():
            x, y, z = (at + int(step) for at, step in zip(middle, offset.split(","), strict=True))
            yield Box(Area(x, z, x, z), y, y, block)


class _Wall:
    """Places are given along the wall, up from the rooms' floor, and out from the wall."""

    def __init__(self, divider: Divider, palette: Palette, rng: JavaRandom):
        self.boxes: list[Box] = []
        self._divider, self._palette, self._rng = divider, palette, rng
        side, room = min(divider.rooms.items())
        across, self._axis = room.spans[divider.axis], Z if divider.axis == X else X
        self._at = across.stop if side < 0 else across.start - 1
        self._span, self._floor, self._top = (
            room.spans[self._axis],
            room.spans[Y].start,
            len(room.spans[Y]) - 1,
        )
        for up in (-1, self._top + 1):
            self._set(palette.wall, self._span, up)
        for corner in (self._span.start - 1, self._span.stop):
            self._set(palette.wall, corner, range(self._top + 1))
        obstacles = {"gap": self._gap, "bridge": self._bridge, "jump": self._jump}
        if divider.obstacle is None:
            self._close(palette.wall if len(divider.rooms) == 2 else palette.exterior)
        else:
            obstacles.get(divider.obstacle, self._door)()

    def _set(self, block: Block | str, along: int | range, up: int | range, out: int = 0) -> None:
        (a1, a2), (y1, y2) = (
            (each, each) if isinstance(each, int) else (each[0], each[-1]) for each in (along, up)
        )
        at = self._at + out
        area = Area(at, a1, at, a2) if self._axis == Z else Area(a1, at, a2, at)
        block = Block(block) if isinstance(block, str) else block
        self.boxes.append(Box(area, self._floor + y1, self._floor + y2, block))

    def _pick(self, margin: int, spare: int) -> int:
        return self._span.start + margin + self._rng.below(len(self._span) - spare)

    def _close(self, material: str, opening: range = range(0)) -> None:
        self._set(material, self._span, range(self._top + 1))
        for along in self._span[1:-1:2]:
            for out in (-1, 1) if along not in opening else ():
                self._set(Block("torch", face=_FACES[self._divider.axis, out]), along, self._top, out)

    def _light_ends(self, opening: range) -> None:
        for along, sign in ((opening[0], 1), (opening[-1], -1)):
            self._set(Block("torch", face=_FACES[self._axis, sign]), along, self._top)

    def _hint(self, along: int | range, up: int = -1, out: int = 0) -> None:
        if self._divider.has_hint:
            self._set(self._palette.hint, along, up, out)

    def _gap(self) -> None:
        gap = range(first := self._pick(0, 2), first + 2)
        self._close(self._palette.wall, gap)
        self._set(AIR, gap, range(self._top + 1))
        self._hint(gap)
        self._light_ends(gap)

    def _dig_moat(self) -> None:
        for up, out in ((-1, -1), (-2, 0), (-1, 1)):
            self._set(self._palette.bank, self._span, up, out)
        self._set(self._palette.moat, self._span, -1)
        self._light_ends(self._span)

    def _bridge(self) -> None:
        bridge = range(first := self._pick(1, 4), first + 2)
        self._dig_moat()
        for bank in (bridge, self._span.start - 1, self._span.stop):
            self._set(self._palette.bank, bank, -1)
        self._hint(bridge)

    def _jump(self) -> None:
        """Two low walls, each with a dip, and stepping stones in the moat between them."""
        dips = {out: self._pick(0, 3) for out in (-1, 1)}
        self._dig_moat()
        for along in self._span:
            if along % 2 == 0:
                self._set(self._palette.bank, along, -1)
        for out, first in dips.items():
            self._set(self._palette.wall, self._span, range(2), out)
            self._set(AIR, range(first, first + 3), 1, out)
            self._hint(first + 1, 0, out)

    def _door(self) -> None:
        """A puzzle is an iron door with a lever."""
        is_puzzle, near = self._divider.obstacle == "puzzle", -self._divider.way
        place = self._pick(2, 4) if is_puzzle else self._pick(1, 2)
        kind, face = "iron_door" if is_puzzle else self._palette.door, _FACES[self._divider.axis, near]
        self._close(self._palette.wall)
        for up, half in enumerate(("lower", "upper")):
            self._set(Block(kind, variant=half, face=face), place, up)
        self._hint(place)
        if is_puzzle:
            self._set(Block("lever", face=face), place + (-1 if self._rng.double() < 0.5 else 1), 1, near)
        elif self._divider.axis == X:
            self._hint(place, out=1)
