"""Where the malmaze command starts."""

import gc
import io
import os
import sys


def main() -> None:
    # Starting its threads takes longer than a small training.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # tables of tuples grow quickly and hold no cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name may not fit the console
    from .cli.main import run

    try:
        run()
    finally:
        gc.freeze()  # spares the search for cycles at exit


if __name__ == "__main__":
    main()
