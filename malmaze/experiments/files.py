"""Writing files so that a kill leaves them whole, and reading them with a message for any damage."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from ..missions.errors import MalmazeError, located

DRAFT = ".part"  # ends the name of a file that is not whole yet


class Damaged(MalmazeError):
    """A saved file is not as it was written."""


@contextmanager
def explaining(folder: Path) -> Iterator[None]:
    """Turn a refusal by the file system into a message."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise MalmazeError(
            f"{error.filename or folder}: {cause}; check the folder, its rights and the disk"
        ) from None


def write_whole(path: Path, content: bytes | Iterable[bytes], draft_suffix: str = DRAFT) -> None:
    """The file appears complete or not at all."""
    draft = path.with_name(path.name + draft_suffix)
    with explaining(path):
        try:
            with draft.open("wb") as stream:
                stream.writelines([content] if isinstance(content, bytes) else content)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write_json(path: Path, record: object) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(record), indent=0) + b"\n")


@contextmanager
def appending(path: Path, header: str, durable: bool = False) -> Iterator[Callable[[str], None]]:
    """A function that adds lines to a file at once. A durable one also waits for the disk."""

    def append(lines: str) -> None:
        rest = memoryview(lines.encode())
        try:
            while rest:
                rest = rest[stream.write(rest) :]
            if durable:
                os.fsync(stream.fileno())
        except OSError:
            with explaining(path):
                raise

    with explaining(path):
        stream = path.open("ab", buffering=0)
    with stream:
        with explaining(path):
            whole_lines = path.read_bytes().rfind(b"\n") + 1  # a kill or a full disk can leave half a line
            stream.truncate(whole_lines)
        if not whole_lines:
            append(f"{header}\n")
        yield append


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(tuple("=+-@\t\r")) else text


def damaged(path: Path, cause: object, line: int | None = None) -> Damaged:
    return Damaged(located(str(path), line, f"damaged ({cause}); restore it from a copy, or train again"))


def read_text(path: Path) -> str:
    with explaining(path):
        return path.read_bytes().decode("utf-8-sig", errors="replace")


def read_rows[T](path: Path, parse: Callable[[list[str]], T], whole_lines_only: bool = False) -> list[T]:
    # A long episode is past the csv module's limit on a field.
    text = read_text(path)
    lines = (text[: text.rfind("\n") + 1] if whole_lines_only else text).splitlines()
    rows = []
    for number, line in enumerate(lines[1:], 2):
        try:
            if line.strip():
                rows.append(parse(line.split(",")))
        except (ValueError, msgspec.ValidationError) as error:
            raise damaged(path, str(error)[:80], number) from None
    return rows


def read_json[T](path: Path, kind: type[T]) -> T:
    text = read_text(path)
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, MalmazeError, RecursionError) as error:
        raise damaged(path, error) from None
