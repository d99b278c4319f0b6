"""Malmo's Python module, on malmaze's engine. docs/scripts.md describes it."""

from .minecraft.binding import *  # noqa: F403
