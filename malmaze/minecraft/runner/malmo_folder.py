"""The folder that a script takes for Malmo's own.

malmaze needs no schemas. But Malmo's samples, and the course projects that began as one, look for their
mission in `MALMO_XSD_PATH/../sample_missions`.
"""

import atexit
import shutil
from pathlib import Path
from tempfile import mkdtemp

_SAMPLE_FOLDERS = ("sample_missions", "Sample_missions")  # in Malmo's source, and in its releases


def malmo_folder(script: Path) -> Path:
    """The one that the script lies in. Without one, the missions beside the script stand for the samples."""
    for folder in script.parents:
        if any((folder / name).is_dir() for name in ("Schemas", *_SAMPLE_FOLDERS)):
            return folder
    if b"sample_missions" not in script.read_bytes().lower():
        return script.parent
    stand_in = Path(mkdtemp(prefix="malmaze-malmo-"))
    atexit.register(shutil.rmtree, stand_in, ignore_errors=True)
    (stand_in / "Schemas").mkdir()
    for name in _SAMPLE_FOLDERS:
        (stand_in / name).mkdir(exist_ok=True)
        for mission in script.parent.glob("*.xml"):
            shutil.copyfile(mission, stand_in / name / mission.name)
    return stand_in
