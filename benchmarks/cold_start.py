"""What the first use of each compiled loop costs, in CPU seconds of the whole command. It needs Linux.

In a read-only install the code is kept in the user's cache folder. The copy of the package that stands for
one has files in place of its `__pycache__` folders, which stops root from writing there too.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory

from tables import header, row

import malmaze

TOGETHER = 4
MAKE_VEC = "import gymnasium; gymnasium.make_vec('malmaze:malmaze/{}-v0', 8).reset()"
USES = {
    "`sweep level3`": ["-m", "malmaze", "sweep", "level3"],
    "`solve level4 --agent q`": ["-m", "malmaze", "solve", "level4", "--agent", "q"],
    "`make_vec` of Level3-v0": ["-c", MAKE_VEC.format("Level3")],
    "`make_vec` of Random-v0": ["-c", MAKE_VEC.format("Random")],
}


def cpu_seconds(arguments, folder, variables, processes=1):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    before = getrusage(RUSAGE_CHILDREN)
    started = [
        subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        for _ in range(processes)
    ]
    statuses = [process.wait() for process in started]
    assert not any(statuses), arguments
    after = getrusage(RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def read_only_install(folder):
    """The variables that choose it. Python's own bytecode is kept elsewhere, as pip would have made it."""
    copy = folder / "install" / "malmaze"
    shutil.copytree(Path(malmaze.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for package in list(copy.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    variables = {"PYTHONPATH": str(copy.parent), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    imports = "import malmaze.agent.kernel, malmaze.envs.vector, malmaze.cli.learning, scipy.special"
    cpu_seconds(["-c", imports], folder, variables)
    return variables


def measure(arguments, folder, install):
    alone, together = ({"NUMBA_CACHE_DIR": str(folder / name)} for name in ("alone", "together"))
    read_only = install | {"XDG_CACHE_HOME": str(folder / "home")}
    return [
        cpu_seconds(arguments, folder, alone),
        cpu_seconds(arguments, folder, alone),
        cpu_seconds(arguments, folder, read_only),
        cpu_seconds(arguments, folder, read_only),
        cpu_seconds(arguments, folder, together, TOGETHER),
    ]


if __name__ == "__main__":
    header("Use", "First", "Second", "Read-only, first", "Read-only, second", f"{TOGETHER} at once, in all")
    with TemporaryDirectory() as shared:
        install = read_only_install(Path(shared))
        for name, arguments in USES.items():
            with TemporaryDirectory() as folder:
                row(name, *(f"{seconds:.1f}" for seconds in measure(arguments, Path(folder), install)))
