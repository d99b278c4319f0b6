"""What malmaze has to say while a script runs. The standard output is the script's own."""

import sys
from functools import cache


@cache
def note(text: str) -> None:
    """Each is said once, however many missions give rise to it."""
    print(f"malmaze: {text}", file=sys.stderr, flush=True)
