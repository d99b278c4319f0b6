"""Playing what was learned in a client, for people to watch."""

from collections.abc import Iterator
from itertools import islice
from time import sleep

from ..agent.evaluation import PolicyTable, policy_key
from ..agent.live.environment import connected
from ..agent.loop import Run, play_runs
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.model.rules import Observation
from ..missions.model.simulator import Simulator
from .results import Training


class _Follower:
    def __init__(self, choices: PolicyTable, pause: float):
        self._choices, self._pause = choices, pause

    def act(self, observation: Observation) -> int:
        sleep(self._pause)
        # Only moments with a chance below 1e-13 are missing.
        return self._choices.get(policy_key(observation), 0)

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        pass


def play_back(
    training: Training, address: str, binding: str | None, runs: int, seed: int, pause: float
) -> Iterator[Run]:
    if not training.choices:
        hint = "train for more runs" if training.finished else f"go on with: malmaze resume {training.folder}"
        raise MalmazeError(f"{training.folder or training.level}: there is no route to play; {hint}")
    maze = training.maze
    if not isinstance(maze, Maze):
        raise MalmazeError(f"{training.folder}: this release reads its level differently; train again")
    with connected(address, binding) as live:
        environment = live(Simulator(maze, seed=seed))
        yield from islice(play_runs(environment, _Follower(training.choices, pause), maze.rules), runs)
