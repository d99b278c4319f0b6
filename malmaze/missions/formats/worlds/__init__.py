"""Saved worlds and schematics, read and never written."""
