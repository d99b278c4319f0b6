"""How mazes are generated. It is plain Python that numba can compile too, for a new maze each episode."""
