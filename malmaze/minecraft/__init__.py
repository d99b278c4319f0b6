"""Malmo's protocol, from both ends."""
