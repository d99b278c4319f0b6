"""Telling the user how long work is going, and how to go on with it when it stops."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from ..missions.errors import MalmazeError
from .files import Damaged
from .manifests import MANIFEST

_QUIET_SECONDS = 5


@contextmanager
def progress_bar(
    shown: bool, total: int | None, unit: str, done: int = 0
) -> Iterator[Callable[[int], object]]:
    """A function to call with each amount of work done."""
    if not shown:
        yield lambda _: None
        return
    from tqdm.auto import tqdm

    with tqdm(total=total, initial=done, unit=f" {unit}", delay=0.5, leave=False) as bar:
        yield bar.update


def wait_reporter(learner: object) -> Callable[[], None]:
    """A function to call after each run. It says what a learner that has been stuck for a while waits for."""
    waiting_for, tell_at = None, 0.0

    def report() -> None:
        nonlocal waiting_for, tell_at
        if (latest := getattr(learner, "waiting_for", None)) != waiting_for:
            waiting_for, tell_at = latest, monotonic() + _QUIET_SECONDS
        if waiting_for and monotonic() >= tell_at:
            import logging

            logging.getLogger("malmaze").warning("malmaze: waiting for %s; --runs sets a limit", waiting_for)
            tell_at = float("inf")

    return report


@contextmanager
def resumable(folder: Path | None) -> Iterator[None]:
    advice = f"What was finished is saved; go on with: malmaze resume {folder}"
    try:
        yield
    except KeyboardInterrupt:
        raise KeyboardInterrupt(advice if folder else "") from None
    except MalmazeError as error:
        if isinstance(error, Damaged) or not folder or not (folder / MANIFEST).exists():
            raise
        raise type(error)(f"{error}\n{advice}") from None
