"""Malmo mission XML, in and out."""
