"""The look that all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import matplotlib
from matplotlib.figure import Figure

SERIES = ("#2563eb", "#d9480f", "#2b8a3e", "#9c36b5", "#0c8599", "#a8780a", "#c2255c", "#495057")
DPI = 130
SOFTWARE = "malmaze"  # marks a picture as one that may be replaced


@contextmanager
def house_style() -> Iterator[None]:
    settings = {
        "text.parse_math": False,  # users' names stay text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "legend.frameon": False,
        "legend.fontsize": 9,
    }
    with matplotlib.rc_context(settings):  # type: ignore[arg-type]
        yield


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), dpi=DPI, layout="constrained")


def png(figure: Figure) -> bytes:
    figure.savefig(
        stream := BytesIO(), format="png", metadata={"Software": SOFTWARE}, pil_kwargs={"compress_level": 3}
    )
    return stream.getvalue()


def short(name: str) -> str:
    printable = "".join(filter(str.isprintable, name))
    return printable if len(printable) <= 40 else printable[:39] + "…"
