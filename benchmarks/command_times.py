"""Each command's wall time, start-up included, on a usual input and on one about ten times as wide."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tables import header, row
from timing import timed

GRID = "--epsilon 0.01,0.05,0.1,0.2 --alpha 0.05,0.1,0.25,0.5,1 --gamma 0.25,0.5,0.75,1"
COMMANDS = (
    "generate --size {size} --level 5 --seed 9 > {size}.toml",
    "show {size}.toml",
    "show {size}.toml --slip 0.1",
    "export {size}.toml > {size}.xml",
    "show {size}.xml",
    "solve {size}.toml --out run{size}",
    "resume run{size}",
    "plot run{size}",
    "report run{size}",
    "solve {size}.toml --agent q",
)


def seconds(folder, command):
    arguments, _, target = command.partition(" > ")
    result = timed(*arguments.split(), folder=folder)
    if target:
        Path(folder, target).write_text(result.output)
    return result.seconds


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(f"solve level3: {median(seconds(folder, 'solve level3') for _ in range(11)):.2f} s")
        seconds(folder, "sweep level1 --seeds 1")  # compiles once, as a first use does
        print(f"sweep level1, 80 settings, 100 seeds: {seconds(folder, f'sweep level1 {GRID}'):.1f} s\n")
        header("Command", "12 × 12", "120 × 120")
        for command in COMMANDS:
            times = " | ".join(f"{seconds(folder, command.format(size=size)):.1f}" for size in (12, 120))
            row(f"`{command.format(size='N')}`", times)
