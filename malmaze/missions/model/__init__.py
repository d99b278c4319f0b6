"""A maze as a decision process, one whole action at a time."""
