"""Blocks, and the space that they fill."""
