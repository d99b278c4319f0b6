"""A training as users ask for it: with progress, a client if it is live, and a folder if it is saved."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from ..agent.learners import LearnerClass, find_learner
from ..agent.loop import Run
from ..missions.model.maze import Maze
from .folders import Manifest, created, damaged, discarded_unless, locked, read_maze
from .progress import progress_bar, resumable, wait_reporter
from .results import Training, conclude
from .run_files import RUNS, is_finished, read_history, read_training, run_log, save_result
from .training import GoLive, train


def start_training(
    maze: Maze, manifest: Manifest, learner_class: LearnerClass, out: Path | str | None, progress: bool
) -> Training:
    if out is None:
        return _play(maze, manifest, learner_class, (), lambda number, run: None, progress)
    with (
        created(out, manifest, maze) as folder,
        resumable(folder),
        discarded_unless(lambda: read_history(folder, maze), folder, manifest, RUNS),
    ):
        return _play_into(folder, maze, manifest, learner_class, (), progress)


def resume_training(folder: Path, manifest: Manifest, agent: LearnerClass | None, progress: bool) -> Training:
    assert manifest.settings
    if not is_finished(folder):
        with locked(folder):
            if not is_finished(folder):
                maze, learner_class = (
                    read_maze(folder, manifest),
                    find_learner(agent or manifest.settings.agent),
                )
                saved = read_history(folder, maze)
                with resumable(folder):
                    return _play_into(folder, maze, manifest, learner_class, saved, progress)
    return read_training(folder, manifest)


def _play_into(
    folder: Path,
    maze: Maze,
    manifest: Manifest,
    learner_class: LearnerClass,
    saved: Sequence[Run],
    progress: bool,
) -> Training:
    def record(number: int, run: Run) -> None:
        if number > len(saved):
            append(number, run)
        elif run != saved[number - 1]:
            raise damaged(folder / RUNS, "this run does not come out as it was saved", number + 1)

    with run_log(folder, durable=bool(manifest.live)) as append:
        training = _play(maze, manifest, learner_class, saved, record, progress)
        training.folder = folder
        save_result(folder, training)
    return training


def _play(
    maze: Maze,
    manifest: Manifest,
    learner_class: LearnerClass,
    saved: Sequence[Run],
    record: Callable[[int, Run], None],
    progress: bool,
) -> Training:
    settings, history = manifest.settings, list[Run]()
    assert settings
    with ExitStack() as stack:
        live: GoLive | None = None
        if manifest.live:
            from ..agent.live.environment import connected

            live = stack.enter_context(connected(manifest.live, manifest.binding))
        advance = stack.enter_context(progress_bar(progress, settings.runs, "runs"))
        learner, runs = train(maze, settings, learner_class, live, saved)
        report_wait = wait_reporter(learner)
        for run in runs:
            history.append(run)
            record(len(history), run)
            advance(1)
            report_wait()
    return conclude(maze, settings, history, learner)
