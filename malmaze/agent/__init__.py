"""Learners, training, saved results, sweeps and the link to Minecraft."""
