"""Where the world of a FileWorldGenerator is. Its `src` is often a path on someone else's computer."""

import os
from pathlib import Path, PureWindowsPath

from ...errors import MalmazeError

_MOST_FOLDERS = 20  # of the end of a path that is looked for beside the mission


def find_world(src: str, mission_file: str | Path | None = None, override: str | Path | None = None) -> Path:
    """`override` is the value of --world. Else `src` as given, or an end of it beside the mission file."""
    if override is not None:
        return Path(override)
    written = PureWindowsPath(src.strip())  # which splits at both kinds of slash
    parts = written.parts[1:] if written.anchor else written.parts
    parts = parts[-_MOST_FOLDERS:]
    candidates = [src, src.strip().replace("\\", "/")] if parts else []
    if mission_file is not None:
        ends = (Path(mission_file).parent.joinpath(*parts[first:]) for first in range(len(parts)))
        candidates += [f"{end}{suffix}" for end in ends for suffix in ("", ".zip")]
    for candidate in candidates:
        if os.path.exists(candidate):  # unlike Path.exists, this is false for a name that cannot be one
            return Path(candidate)
    raise MalmazeError(
        f"the world {src[:200]!r} is neither there nor beside the mission; give its folder with --world"
    )
