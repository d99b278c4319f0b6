"""How a maze or a result shows itself in a notebook.

Pictures are drawn in a later layer, which the classes must not import. So the API leaves its function here.
"""

from collections.abc import Callable
from typing import Any

_renderer: Callable[[Any], str] | None = None


def display_with(renderer: Callable[[Any], str]) -> None:
    global _renderer
    _renderer = renderer


def as_html(subject: Any) -> str | None:
    """For a class's `_repr_html_`. With None, a notebook shows the plain `repr`."""
    return _renderer(subject) if _renderer else None
