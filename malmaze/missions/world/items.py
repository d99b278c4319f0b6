"""Minecraft 1.11.2's items."""

from .blocks import BLOCK_TYPES
from .tables import read_table

_STACK = 64
ITEM_TYPES = {name: int(stack) for name, stack in read_table("items.tsv")}  # all but those that are blocks
STACK_SIZES = {name: 1 if name.endswith("shulker_box") else _STACK for name in BLOCK_TYPES} | ITEM_TYPES
