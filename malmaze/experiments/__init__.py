"""Trainings, sweeps and the folders that they are saved in."""
