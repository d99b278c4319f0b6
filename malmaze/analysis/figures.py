"""The look that all figures share, and the files that they are saved as."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

SERIES = ("#2563eb", "#d9480f", "#2b8a3e", "#9c36b5", "#0c8599", "#a8780a", "#c2255c", "#495057")
INK = "#111827"
DPI = 130
_LONGEST_NAME = 40  # letters
SOFTWARE = "malmaze"  # marks a picture as one that may be replaced
# Without a date, the same figure gives the same file.
FORMATS: dict[str, dict[str, str | None]] = {
    "png": {"Software": SOFTWARE},
    "svg": {"Creator": SOFTWARE, "Date": None},
    "pdf": {"Creator": SOFTWARE, "CreationDate": None},
}


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        return encoded(self)


@contextmanager
def house_style() -> Iterator[None]:
    settings = {
        "text.parse_math": False,  # users' names stay text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "axes.titley": 1.0,  # spares the search for a free place
        "legend.frameon": False,
        "legend.fontsize": 9,
        "svg.hashsalt": SOFTWARE,
        "svg.fonttype": "none",  # text that can be edited
        "pdf.fonttype": 42,  # TrueType, which publishers ask for
    }
    with matplotlib.rc_context(settings):  # type: ignore[arg-type]
        yield


def new_figure(width: float, height: float, layout: Literal["constrained", "none"] = "constrained") -> Figure:
    return NotebookFigure(figsize=(width, height), dpi=DPI, layout=layout)  # type: ignore[arg-type]


def encoded(figure: Figure, format: str = "png") -> bytes:
    stream = BytesIO()
    if format == "png":  # savefig would draw it all twice, the first time only to lay it out
        canvas = FigureCanvasAgg(figure)
        canvas.print_png(stream, metadata=FORMATS[format], pil_kwargs={"compress_level": 3})  # type: ignore[no-untyped-call]
    else:
        figure.savefig(stream, format=format, metadata=FORMATS[format])
    return stream.getvalue()


def by_run(axes: Axes, title: str, measure: str) -> None:
    """Finish axes that have the episodes along them."""
    axes.set(title=title, xlabel="Run", ylabel=measure)
    axes.xaxis.set_major_locator(MaxNLocator(nbins=8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.grid(axis="y", alpha=0.25)


def draw_optimum(axes: Axes, optimum: float | None, label: str) -> None:
    if optimum is not None:
        axes.axhline(optimum, color=INK, linestyle="--", linewidth=1, label=label)


def short(name: str) -> str:
    printable = "".join(filter(str.isprintable, name))
    return printable if len(printable) <= _LONGEST_NAME else printable[: _LONGEST_NAME - 1] + "…"
