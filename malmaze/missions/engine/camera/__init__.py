"""What the agent sees. numba is imported only when a picture is first drawn."""
