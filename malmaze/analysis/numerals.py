"""Many small numbers on a map, drawn as outlines in one go. As separate texts, each takes a millisecond."""

from collections.abc import Sequence
from functools import cache, lru_cache

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D

_FONT = FontProperties(family="DejaVu Sans", size=1)  # the one that comes with matplotlib
_DIGIT_HEIGHT = 0.73  # of the font's size


def draw_numerals(
    axes: Axes,
    texts: Sequence[str],
    places: Sequence[tuple[float, float]],
    colours: Sequence[str],
    size: float,
) -> None:
    """Each text is centred on its place. `size` is in points, as a font's is."""
    if texts:
        numerals = PathCollection(
            list(map(outline, texts)),
            sizes=[size**2],
            offsets=places,
            offset_transform=axes.transData,
            transform=Affine2D(),
            facecolors=colours,
            linewidths=0,
        )
        axes.add_collection(numerals, autolim=False)


@lru_cache(4096)
def outline(text: str) -> Path:
    """Around its middle, at a size of 1."""
    letters = [_letter(each) for each in text]
    x, parts = -sum(width for _, width in letters) / 2, []
    for shape, width in letters:
        parts.append(shape.transformed(Affine2D().translate(x, -_DIGIT_HEIGHT / 2)))
        x += width
    return Path.make_compound_path(*parts)


@cache
def _letter(letter: str) -> tuple[Path, float]:
    """Its shape, and how far on the next letter begins."""
    one, two = (
        text_to_path.get_text_width_height_descent(letter * count, _FONT, False)[0] for count in (1, 2)
    )
    return TextPath((0, 0), letter, prop=_FONT), two - one
