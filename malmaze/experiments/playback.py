"""Playing what was learned in a client, for people to watch."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from time import sleep

from msgspec.structs import replace

from ..agent.evaluation import PolicyTable, policy_key
from ..agent.live.course import Course
from ..agent.live.environment import LiveEnvironment
from ..agent.live.mapped import MappedCourse
from ..agent.loop import Run, play_runs
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.model.rules import Observation
from .live_training import course_of, read_findings
from .manifests import Manifest, read_manifest
from .results import Training
from .saved_levels import read_maze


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
    if training.sketch.has_map:
        if not isinstance(maze := training.maze, Maze):
            raise MalmazeError(f"{training.folder}: this release reads its level differently; train again")
        course: Course = MappedCourse(maze)
    else:
        assert training.folder
        manifest = read_manifest(training.folder)
        assert isinstance(manifest, Manifest)
        course = course_of(read_maze(training.folder, manifest), replace(manifest, tick_ms=None), sight=0)
        course.findings += read_findings(training.folder, training.runs)[:1]  # the start
    with closing(LiveEnvironment(course, address, binding, seed, is_pipelined=False)) as environment:
        yield from islice(play_runs(environment, _Follower(training.choices, pause), course.rules), runs)
