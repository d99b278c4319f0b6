"""Against the stand-in: memory over 10,000 missions, and times at Minecraft's pace.

python benchmarks/live.py [FOLDER], where FOLDER is a checkout of another release to compare with.
"""

import os
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil
from tables import header, row
from timing import MALMAZE

import malmaze
from malmaze.agent.live.environment import LiveEnvironment
from malmaze.agent.live.mapped import MappedCourse
from malmaze.agent.loop import play_runs
from malmaze.agent.q_learning import QLearner
from malmaze.agent.settings import Settings
from malmaze.missions.engine.mission import TICK_MS

HERE = Path(malmaze.__file__).parents[1]


@contextmanager
def stand_in(*options, release=HERE):
    with subprocess.Popen(
        [*MALMAZE, "serve", "--port", "0", *options], stdout=subprocess.PIPE, text=True, cwd=release
    ) as server:
        try:
            yield psutil.Process(server.pid), server.stdout.readline().split()[-1]
        finally:
            server.kill()


def load_of(process):
    megabytes, sockets = process.memory_info().rss / 2**20, len(process.net_connections())
    return f"{megabytes:.1f} MB, {sockets}, {process.num_threads()}"


def memory():
    header("Missions", "Seconds", "Agent: memory, sockets, threads", "Stand-in")
    maze, start = malmaze.load("level3"), perf_counter()
    with stand_in() as (server, address), closing(LiveEnvironment(MappedCourse(maze), address)) as live:
        runs = play_runs(live, QLearner(maze.rules, Settings(agent="q")), maze.rules)
        for number, _ in enumerate(islice(runs, 10_000), 1):
            if number in (100, 1_000, 10_000):
                row(
                    f"{number:,}", f"{perf_counter() - start:.0f}", load_of(psutil.Process()), load_of(server)
                )


def ticks():
    header("Best route of", "Ticks an action: new ground", "Known ground")
    with stand_in("--real-time") as (_, address):
        for level in ("level3", "level4", "level5"):
            maze, route, taken = malmaze.load(level), malmaze.route(level).actions, []
            with closing(LiveEnvironment(MappedCourse(maze), address)) as live:
                for _ in range(4):
                    live.reset()
                    start = perf_counter()
                    for name in route:
                        live.step(maze.action_names.index(name))
                    taken.append(1000 * (perf_counter() - start) / TICK_MS / len(route))
            row(level, f"{taken[0]:.2f}", f"{max(taken[1:]):.2f}")


def whole_trainings(releases):
    header("Release", "Training", "Seconds", "CPU seconds of the agent", text_columns=2)
    for release in releases:
        for serving, training in (([], "level1 --agent q --runs 40"), (["--real-time"], "level4")):
            with stand_in(*serving, release=release) as (_, address), TemporaryDirectory() as folder:
                command = [*MALMAZE, "solve", *training.split(), "--live", address, "--out", f"{folder}/run"]
                start, used = perf_counter(), sum(os.times()[2:4])
                subprocess.run(command, check=True, capture_output=True, cwd=release)
                seconds, cpu = perf_counter() - start, sum(os.times()[2:4]) - used
            row(release.name, " ".join([training, *serving]), f"{seconds:.1f}", f"{cpu:.2f}")


if __name__ == "__main__":
    memory()
    ticks()
    whole_trainings([HERE, *map(Path, sys.argv[1:])])
