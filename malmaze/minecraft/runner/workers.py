"""A new Python that a script starts, as multiprocessing and Ray do, plays where the script plays.

It has the real clock: by the time that it imports Malmo, it may have taken hold of `time.sleep`.
"""

import importlib
import json
import os
import sys
from pathlib import Path

from ..binding.agent_host import play_on
from ..binding.client_end import ClientEnd
from ..binding.engine_end import EngineEnd
from ..wire import Address
from .imports import provide_malmo, restore_old_names

_VARIABLE = "MALMAZE_RUN"
_FOLDER = str(Path(__file__).with_name("for_workers"))


def invite_workers(script: Path, live: Address | None, world: Path | None) -> None:
    os.environ[_VARIABLE] = json.dumps([str(script), live, world and str(world)])
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_FOLDER, os.environ.get("PYTHONPATH")]))
    sys.path.insert(1, _FOLDER)  # multiprocessing hands this path on


def join_the_run(module: str) -> None:
    script, live, world = json.loads(os.environ[_VARIABLE])
    del sys.modules[module]
    provide_malmo(Path(script))
    restore_old_names()
    play_on(ClientEnd(Address(*live)) if live else EngineEnd(world=world and Path(world)))
    importlib.import_module(module)
