"""The maze from above. Every figure, animation and page draws it with this one picture."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..experiments.discovery import UNKNOWN_COLOUR
from ..experiments.sketch import Sketch
from ..missions.model.tiles import GOAL_TILE, LAVA, START, WALL
from ..missions.model.top_view import AGENT_COLOUR, COLOURS, ZOMBIE_COLOUR, place_of, rgb
from ..missions.world.area import Area, Place
from .relief import Relief

_PRIZE_COLOUR, _PENALTY_COLOUR = "#a8780a", "#5b4380"
_PATROL_ALPHA = 110
_GRID_FROM, _LETTERS_FROM = 8, 20  # pixels a cell
_LARGEST_CELL, _DISC_RADIUS = 96, 11  # pixels
_MOST_MARKS, _BLOCKS_NAMED = 200, 8


class Mark(NamedTuple):
    place: Place
    letter: str
    colour: str


@dataclass(frozen=True)
class Board:
    sketch: Sketch
    area: Area
    ground: np.ndarray  # red, green and blue by z and x
    legend: dict[str, str]  # colours by meaning
    is_terrain: bool = False

    def tile_at(self, x: int, z: int) -> str | None:
        """Around a level's map lies lava."""
        area = self.sketch.area
        if area.holds(x, z):
            return self.sketch.rows[z - area.z1][x - area.x1]
        return None if self.sketch.goal_names else LAVA

    @cached_property
    def walls(self) -> np.ndarray:
        """By z and x. In terrain, the relief shows what is in the way."""
        if self.is_terrain:
            return np.zeros(self.ground.shape[:2], bool)
        return np.asarray((self.ground == rgb(COLOURS[WALL])).all(axis=2))

    def showing(self, places: Iterable[Place]) -> Board:
        """Grown to hold these places, since an episode can end beyond the edge of the map."""
        old = self.area
        area = Area.around([old[:2], old[2:], *places])
        if area == old:
            return self
        is_lava = not self.sketch.goal_names
        ground = np.full(
            (area.depth, area.width, 3), rgb(COLOURS[LAVA] if is_lava else UNKNOWN_COLOUR), np.uint8
        )
        ground[old.z1 - area.z1 :, old.x1 - area.x1 :][: old.depth, : old.width] = self.ground
        legend = self.legend | ({"lava": COLOURS[LAVA]} if is_lava else {"off the map": UNKNOWN_COLOUR})
        return replace(self, area=area, ground=ground, legend=legend)

    def within(self, area: Area) -> Board:
        """Cut down to a part of itself."""
        top, left = area.z1 - self.area.z1, area.x1 - self.area.x1
        return replace(self, area=area, ground=self.ground[top : top + area.depth, left : left + area.width])

    def scale_for(self, pixels: int) -> int:
        """The pixels of a cell's side, in a picture of about this size."""
        return int(np.clip(pixels // self.area.longer_side, 1, _LARGEST_CELL))

    def pixels(self, scale: int) -> np.ndarray:
        """The ground alone, with a faint grid where there is room for one."""
        image: np.ndarray = self.ground.repeat(scale, axis=0).repeat(scale, axis=1)
        if scale >= _GRID_FROM and not self.is_terrain:
            for lines in (image[::scale], image[:, ::scale]):
                lines -= lines // 12
        return image

    def picture(self, scale: int, painted: np.ndarray | None = None) -> Image.Image:
        """With the start, goals and prizes. `painted` is a copy of `pixels` with values drawn on it."""
        image = Image.fromarray(self.pixels(scale) if painted is None else painted)
        draw = ImageDraw.Draw(image, "RGBA")
        if painted is None:
            self._draw_patrols(draw, scale)
            if scale >= _LETTERS_FROM and not self.is_terrain:
                self._draw_heights(draw, scale)
        for mark in self._marks():
            if self.area.holds(*mark.place):
                self._draw_mark(draw, scale, mark)
        return image

    def centre(self, place: Iterable[float], scale: int) -> tuple[float, float]:
        x, z = place
        return (x - self.area.x1 + 0.5) * scale, (z - self.area.z1 + 0.5) * scale

    def _marks(self) -> list[Mark]:
        sketch = self.sketch
        marks = [
            Mark(place_of(cell), *(("$", _PRIZE_COLOUR) if amount > 0 else ("!", _PENALTY_COLOUR)))
            for cell, amount in sketch.prizes[:_MOST_MARKS]
        ]
        goals = sketch.goals[:: 1 + len(sketch.goals) // _MOST_MARKS]
        marks += [Mark(place, GOAL_TILE, COLOURS[GOAL_TILE]) for place in goals]
        if sketch.start:
            marks.append(Mark(place_of(sketch.start), START, COLOURS[START]))
        return marks

    def _draw_mark(self, draw: ImageDraw.ImageDraw, scale: int, mark: Mark) -> None:
        """A frame with a tab leaves the cell's middle free. Where cells are small, a disc is seen better."""
        x, y = self.centre(mark.place, scale)
        if scale >= _LETTERS_FROM:
            left, top, side = x - scale / 2, y - scale / 2, max(scale * 0.36, 13)
            draw.rectangle((left, top, left + scale - 1, top + scale - 1), None, mark.colour, scale // 12)
            draw.rectangle((left, top, left + side, top + side), mark.colour)
            x, y, size = left + side / 2, top + side / 2, side
        else:
            # A disc at the edge is moved in, so that its letter can be read.
            x = np.clip(x, _DISC_RADIUS, max(self.area.width * scale - _DISC_RADIUS, _DISC_RADIUS))
            y = np.clip(y, _DISC_RADIUS, max(self.area.depth * scale - _DISC_RADIUS, _DISC_RADIUS))
            box = x - _DISC_RADIUS, y - _DISC_RADIUS, x + _DISC_RADIUS, y + _DISC_RADIUS
            draw.ellipse(box, mark.colour, "white", 2)
            size = 1.4 * _DISC_RADIUS
        draw.text((x, y), mark.letter, "white", ImageFont.load_default(size), anchor="mm")

    def _draw_patrols(self, draw: ImageDraw.ImageDraw, scale: int) -> None:
        radius = max(scale * 0.2, 1)
        for place in {place_of(cell) for lap in self.sketch.patrols for cell in lap}:
            x, y = self.centre(place, scale)
            draw.rectangle(
                (x - radius, y - radius, x + radius, y + radius), (*rgb(ZOMBIE_COLOUR), _PATROL_ALPHA)
            )

    def _draw_heights(self, draw: ImageDraw.ImageDraw, scale: int) -> None:
        font = ImageFont.load_default(max(scale * 0.3, 10))
        for x, z in self.sketch.area.places():
            if (tile := self.tile_at(x, z) or "").isdigit():
                ink = AGENT_COLOUR if tile < "5" else "white"
                draw.text(self.centre((x - 0.42, z - 0.46), scale), tile, ink, font)


def board_of(sketch: Sketch, relief: Relief | None) -> Board:
    """Terrain is drawn in its blocks' colours, and any other maze in those of its tiles."""
    if relief:
        legend = {"start": COLOURS[START], "goal": COLOURS[GOAL_TILE]}
        for block in relief.commonest(_BLOCKS_NAMED):
            legend[(block.liquid or block.name).replace("_", " ")] = "#" + bytes(block.rgb).hex()
        ground = relief.colours()
    else:
        legend = {}
        for tile, meaning in sketch.meanings.items():
            legend.setdefault(meaning, sketch.colours[tile])
        palette = np.zeros((128, 3), np.uint8)
        palette[list(map(ord, sketch.colours))] = list(map(rgb, sketch.colours.values()))
        ground = palette[np.frombuffer("".join(sketch.rows).encode(), np.uint8).reshape(len(sketch.rows), -1)]
    if any(amount > 0 for _, amount in sketch.prizes):
        legend["$ prize"] = _PRIZE_COLOUR
    if any(amount < 0 for _, amount in sketch.prizes):
        legend["! penalty, once"] = _PENALTY_COLOUR
    if sketch.patrols:
        legend["zombie and patrol"] = ZOMBIE_COLOUR
    return Board(sketch, sketch.area, ground, legend, is_terrain=relief is not None)
