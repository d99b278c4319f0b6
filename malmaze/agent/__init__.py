"""Learners, and the loop that joins one to an environment."""
