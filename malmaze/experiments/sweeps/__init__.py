"""Many trainings, over settings and seeds."""
