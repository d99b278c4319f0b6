"""Against the stand-in: 2,000 missions in a row, and the time that an action takes at Minecraft's pace."""

import subprocess
from collections import defaultdict
from contextlib import contextmanager
from statistics import fmean
from time import perf_counter

import psutil
from tables import header, row
from timing import MALMAZE

import malmaze
from malmaze.agent.live.environment import connected
from malmaze.agent.q_learning import QLearner
from malmaze.agent.settings import Settings
from malmaze.experiments.training import train
from malmaze.missions.model.simulator import Simulator


@contextmanager
def stand_in(*options):
    with subprocess.Popen(
        [*MALMAZE, "serve", "--port", "0", *options], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with connected(server.stdout.readline().split()[-1]) as live:
                yield psutil.Process(server.pid), live
        finally:
            server.kill()


def load_of(process):
    megabytes, sockets = process.memory_info().rss / 2**20, len(process.net_connections())
    return f"{megabytes:.1f} MB, {sockets}, {process.num_threads()}"


if __name__ == "__main__":
    header("Missions", "Seconds", "Agent: memory, sockets, threads", "Stand-in")
    with stand_in() as (server, live):
        start = perf_counter()
        _, runs = train(malmaze.load("level3"), Settings(agent="q", runs=2000), QLearner, live)
        for number, _ in enumerate(runs, 1):
            if number in (100, 1000, 2000):
                row(
                    f"{number:,}", f"{perf_counter() - start:.0f}", load_of(psutil.Process()), load_of(server)
                )

    header("Level", "Action", "Mean ms at real-time ticks", text_columns=2)
    with stand_in("--real-time") as (_, live):
        for level in ("level3", "level4", "level5"):
            training, times = malmaze.solve(level), defaultdict(list)
            environment = live(Simulator(training.maze))
            for _ in range(3):
                environment.reset()
                for name in training.actions:
                    start = perf_counter()
                    environment.step(training.maze.action_names.index(name))
                    times[name[:4]].append(1000 * (perf_counter() - start))
            for kind, taken in times.items():
                row(level, kind, f"{fmean(taken):.0f}")
