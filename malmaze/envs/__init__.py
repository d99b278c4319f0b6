"""Gymnasium environments. docs/gymnasium.md describes them, and malmaze/registration.py has their ids."""

from .maze_env import MazeEnv as MazeEnv
