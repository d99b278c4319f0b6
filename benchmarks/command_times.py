"""Each command's wall time, start-up included, on a usual input and on one about ten times as wide.

With --cpu it gives CPU time instead, which a busy machine disturbs less. The last table has the same jobs
through the Python API, in a process that has already imported and compiled all that they need.
"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tables import header, row
from timing import timed

import malmaze

IS_CPU = "--cpu" in sys.argv
SIZES = 12, 120
GRID = "--epsilon 0.01,0.05,0.1,0.2 --alpha 0.05,0.1,0.25,0.5,1 --gamma 0.25,0.5,0.75,1"
SCRIPT = Path(__file__).parent.parent / "examples" / "wall_follower.py"
COMMANDS = (
    "generate --size {size} --level 5 --seed 9 > {size}.toml",
    "show {size}.toml",
    "show {size}.toml --slip 0.1",
    "route {size}.toml",
    "export {size}.toml > {size}.xml",
    "show {size}.xml",
    "solve {size}.toml --out run{size}",
    "resume run{size}",
    "plot run{size}",
    "report run{size}",
    "solve {size}.toml --agent q --out q{size}",
    "report q{size}",
    "sweep {size}.toml --seeds 10 --runs 1000 --out sweep{size}",
    "report sweep{size}",
)


def seconds(folder, command):
    arguments, _, target = command.partition(" > ")
    result = timed(*arguments.split(), folder=folder)
    if target:
        Path(folder, target).write_text(result.output)
    return result.cpu_seconds if IS_CPU else result.seconds


def function_times(folder, size):
    clock, times = time.process_time if IS_CPU else time.perf_counter, {}

    def call(name, function, *arguments, **keywords):
        start = clock()
        result = function(*arguments, **keywords)
        times[name] = clock() - start
        return result

    text = call("generate", malmaze.generate, size, 5, 9)
    maze = call("load", malmaze.load, text)
    call("route", malmaze.route, maze)
    call("export", malmaze.export, maze)
    training = call("solve", malmaze.solve, maze)
    call("sweep", malmaze.sweep, maze, seeds=10, runs=1000, jobs=1)
    call("read_folder", malmaze.read_folder, Path(folder, f"run{size}"))
    call("describe", malmaze.describe, training)
    call("figures", malmaze.figures, training)
    call("plot", malmaze.plot, training, out=Path(folder, "pictures"))
    call("report", malmaze.report, training, out=Path(folder, "report.html"))
    call("a training's display", training._repr_html_)
    return times


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(f"solve level3: {median(seconds(folder, 'solve level3') for _ in range(11)):.2f} s")
        for command in COMMANDS:  # compiles once, as a first use does
            seconds(folder, command.format(size=SIZES[0] - 1))
        seconds(folder, "sweep level1 --seeds 1")
        print(f"sweep level1, 80 settings, 100 seeds: {seconds(folder, f'sweep level1 {GRID}'):.1f} s")
        shutil.copy(SCRIPT, folder)
        print(f"run {SCRIPT.name}: {seconds(folder, f'run {SCRIPT.name}'):.2f} s")

        header("Command", *(f"{size} × {size}" for size in SIZES))
        for command in COMMANDS:
            times = [seconds(folder, command.format(size=size)) for size in SIZES]
            row(f"`{command.format(size='N')}`", *(f"{each:.2f}" for each in times))

        header("Function", *(f"{size} × {size}" for size in SIZES))
        _, *columns = [function_times(folder, size) for size in (SIZES[0] - 1, *SIZES)]
        for name in columns[0]:
            row(name, *(f"{times[name]:.3f}" for times in columns))
