"""Telling the user how long work is going, and how to go on with it when it stops."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..missions.errors import MalmazeError
from .folders import MANIFEST, Damaged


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


@contextmanager
def resumable(folder: Path) -> Iterator[None]:
    advice = f"What was finished is saved; go on with: malmaze resume {folder}"
    try:
        yield
    except KeyboardInterrupt:
        raise KeyboardInterrupt(advice) from None
    except MalmazeError as error:
        if isinstance(error, Damaged) or not (folder / MANIFEST).exists():
            raise
        raise type(error)(f"{error}\n{advice}") from None
