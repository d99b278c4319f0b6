"""The default learner, which maps the maze and plans on its own map."""
