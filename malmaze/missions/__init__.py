"""The world: mazes, their rules, the simulator and the exact solver."""
