"""The simulator against data from real Minecraft and public missions.

Usage: python benchmarks/recordings.py DATA_FOLDER
"""

import csv
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import malmaze
from malmaze.experiments.sweeps.parts import read_setting
from malmaze.missions.model.commands import VERBS
from malmaze.missions.model.simulator import Simulator


def replay_episodes(data):
    """How many episodes agree in every reward and cell, and how many there are."""
    episodes = [json.loads(line) for line in (data / "episodes/episodes.jsonl").read_text().splitlines()]
    mazes = {name: malmaze.load(data / "episodes" / name) for name in {each["mission"] for each in episodes}}
    names, agreeing = {verb: name for name, verb in VERBS.items()}, 0
    for episode in episodes:
        simulator = Simulator(maze := mazes[episode["mission"]])
        cells, rewards = [list(simulator.reset()[0].position)], []
        for command in episode["commands"]:
            after, reward, *_ = simulator.step(maze.action_names.index(names[command.split()[0]]))
            rewards.append(reward)
            cells.append(list(after.position))
        agreeing += (rewards, cells[:-1]) == (episode["rewards"], episode["cells"])  # the last is never seen
    return agreeing, len(episodes)


def agreement_with_curves(data, seeds=100):
    """The correlation of mean rewards, and how many recorded means lie in the simulator's central 95%."""
    with (data / "level1-reward-curves.csv").open() as stream:
        rows = [[float(field) for field in row] for row in list(csv.reader(stream))[1:]]
    recorded, simulated = [np.mean(row[3:]) for row in rows], []
    for epsilon, alpha, gamma, *_ in rows:
        with TemporaryDirectory() as folder:
            sweep = malmaze.sweep(
                "level1", epsilon=epsilon, alpha=alpha, gamma=gamma, seeds=seeds, out=folder
            )
            whole = read_setting(sweep.folder, sweep.plan, 0)
        simulated.append(np.mean(whole.curves, axis=1))
    low, high = np.quantile(simulated, (0.025, 0.975), axis=1)
    inside = int(((low <= recorded) & (recorded <= high)).sum())
    return np.corrcoef(recorded, np.mean(simulated, axis=1))[0, 1], inside, len(rows)


def try_missions(data):
    """Each mission's training, or the reason why it was refused."""
    results = {}
    for path in sorted((data / "missions").glob("*.xml")):
        try:
            results[path.name] = malmaze.solve(path)
        except malmaze.MalmazeError as error:
            results[path.name] = str(error).replace(str(path), "it")
    return results


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print("{} of {} episodes replay exactly".format(*replay_episodes(folder)))
    print("correlation {:.4f}; {} of {} means in the central 95%".format(*agreement_with_curves(folder)))
    for name, result in try_missions(folder).items():
        outcome = result if isinstance(result, str) else f"reward {result.reward}, optimum {result.optimum}"
        print(f"{name}: {outcome}")
