"""Checksums of a user's learner, by which an edited one is told from the one that began a training."""

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from .neighbours import is_installed

Checksums = dict[str, int]  # by file


def file_checksums(file: Path, folder: Path) -> Checksums:
    """Of a file, and of all in `folder` that its import statements lead to, wherever they stand."""
    checksums, waiting = Checksums(), [file]
    while waiting:
        path = waiting.pop()
        name = path.relative_to(folder).as_posix()
        if name not in checksums and path.is_file():
            source = path.read_bytes()
            checksums[name] = _checksum(source)
            if not is_installed(folder):
                waiting += _imported_files(source, path, folder)
    return dict(sorted(checksums.items()))


def module_checksums(name: str) -> Checksums:
    """Of a module that has been imported."""
    parts, file = name.split("."), getattr(sys.modules.get(name), "__file__", None)
    if parts[0] in ("malmaze", "__main__") or not file or not file.endswith(".py"):
        return {}
    path = Path(file).absolute()
    depth = len(parts) if path.name == "__init__.py" else len(parts) - 1
    return file_checksums(path, path.parents[min(depth, len(path.parents) - 1)])


def class_checksums(learner: Any) -> Checksums:
    if learner.__module__ != "__main__":
        return module_checksums(learner.__module__)
    # The rest of a script or a notebook has to change, if only to call resume. So only the class counts.
    parts = []
    for owner in getattr(learner, "__mro__", ()):
        for name, member in vars(owner).items():
            if inspect.isfunction(member):
                with suppress(OSError):  # typed at a prompt
                    parts.append(inspect.getsource(member))
            elif isinstance(member, int | float | str) and not name.startswith("__"):
                parts.append(f"{name} = {member!r}")
    return {f"class {learner.__name__}": _checksum("\n".join(parts).encode())}


def _checksum(source: bytes) -> int:
    return crc32(b"\n".join(source.splitlines()))  # version control may change the line ends


def _imported_files(source: bytes, path: Path, folder: Path) -> Iterator[Path]:
    """Every file that an import could mean. Most of them do not exist."""
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:
        return  # Python reports it, if the file is ever imported
    package = path.relative_to(folder).parts[:-1]
    names: list[list[str]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else ()
            module = node.module.split(".") if node.module else []
            names += [[*start, *module, alias.name] for alias in node.names]
    for name in names:
        if name[0] != "malmaze":
            for length in range(1, len(name) + 1):
                place = folder.joinpath(*name[:length])
                yield from (place.with_suffix(".py"), place / "__init__.py")
