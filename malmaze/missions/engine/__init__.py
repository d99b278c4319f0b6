"""Malmo's game, tick by tick."""
