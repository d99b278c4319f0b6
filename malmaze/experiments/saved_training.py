"""A training as users ask for it: with progress, a client if it is live, and a folder if it is saved."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from ..agent.learners import LearnerClass, find_learner
from ..agent.loop import Run
from ..missions.errors import MalmazeError
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.maze import Maze
from .files import Damaged, damaged, explaining
from .folders import created, discarded_unless, locked
from .going_on import EARLIER, read_stages, save_stages
from .manifests import Manifest
from .progress import progress_bar, resumable, wait_reporter
from .results import Training, conclude, unfinished
from .resuming import checksums_of, require_same_class, require_same_code
from .run_files import RESULT, RUNS, STEPS, is_finished, read_history, read_training, run_log, save_result
from .saved_levels import corrected_since, read_maze, save_subject
from .sketch import Subject
from .step_log import StepLog
from .training import Stage, train


def start_training(
    maze: Maze,
    manifest: Manifest,
    learner_class: LearnerClass,
    out: Path | str | None,
    progress: bool,
    earlier: Sequence[Stage] = (),
) -> Training:
    if out is None:
        return _play(None, maze, manifest, learner_class, None, progress, earlier)
    with (
        created(out, manifest, maze) as folder,
        resumable(folder),
        discarded_unless(lambda: read_history(folder), folder, manifest, RUNS, STEPS, EARLIER),
    ):
        save_stages(folder, earlier)
        return _play(folder, maze, manifest, learner_class, None, progress, earlier)


def resume_training(
    folder: Path, manifest: Manifest, agent: LearnerClass | None, runs: int | None, progress: bool
) -> Training:
    """`runs` is a new total, which a finished training may be given too."""
    assert manifest.settings
    name = manifest.settings.agent
    if runs is None and is_finished(folder):
        return read_training(folder, manifest)
    with locked(folder):
        saved = read_training(folder, manifest)
        if saved.finished and runs in (None, saved.runs):
            return saved
        if runs is not None:
            if runs < saved.runs:
                raise MalmazeError(f"{folder} has {saved.runs:,} runs already; give --runs a larger total")
            manifest = replace(manifest, settings=replace(manifest.settings, runs=runs))
        if agent:
            require_same_class(name, agent)
        if manifest.learners:
            require_same_code(manifest, checksums_of({name: agent or name}), {name} if saved.runs else set())
        maze, learner_class = read_maze(folder, manifest), find_learner(agent or name)
        with resumable(folder):
            return _play(
                folder, maze, manifest, learner_class, saved, progress, read_stages(folder, manifest)
            )


def _play(
    folder: Path | None,
    maze: Maze,
    manifest: Manifest,
    learner_class: LearnerClass,
    saved: Training | None,
    progress: bool,
    earlier: Sequence[Stage],
) -> Training:
    settings, history, log = manifest.settings, list[Run](), StepLog()
    assert settings
    with ExitStack() as stack:
        live = None
        if manifest.live:
            from .live_training import LiveTraining

            live = stack.enter_context(closing(LiveTraining(maze, manifest, saved)))
            subject, solution = live.subject, live.solution
            learner, runs = live.train(learner_class, log, earlier)
        else:
            subject, solution = Subject(maze.source, maze), solve_exactly(maze)
            learner, runs = train(maze, settings, learner_class, saved.history if saved else (), log, earlier)
        advance = stack.enter_context(progress_bar(progress, settings.runs, "runs"))
        # The folder stays as it is until its episodes have all come out the same.
        for run in _replayed(saved, runs, log, manifest.format) if saved else ():
            history.append(run)
            advance(1)
        if folder:
            # A live episode is slow enough to be worth waiting for the disk.
            append = stack.enter_context(run_log(folder, log, durable=bool(live)))
            with explaining(folder):
                (folder / RESULT).unlink(missing_ok=True)
            save_subject(folder, replace(manifest, optimum=solution.optimum), subject)
        report_wait = wait_reporter(learner)
        for run in runs:
            history.append(run)
            if folder:
                if live:
                    live.save(folder, run)
                append(len(history), run)
            advance(1)
            report_wait()
        training = unfinished(subject, settings, history, log, solution.optimum)
        training = (
            live.conclude(training, learner, folder) if live else conclude(training, maze, learner, solution)
        )
    if folder:
        training.folder = folder
        save_result(folder, training)
    return training


def _replayed(saved: Training, runs: Iterator[Run], log: StepLog, saved_format: int) -> Iterator[Run]:
    """As many of the episodes as were saved, each of which must be as it was."""
    assert saved.folder
    checked = 0  # of the news
    for number, then in enumerate(saved.history, 1):
        if (run := next(runs, None)) is None:
            raise Damaged(
                f"{saved.folder}: the learner now stops before run {number}, which is saved, so it cannot go "
                "on; the folder still opens with plot and report"
            )
        is_same = run == then
        if is_same and len(log.news) > checked:  # one without news goes where earlier ones went
            path = [run.start, *(each.state.position for each in log.steps(number, run))]
            is_same, checked = path == saved.path_of(number), len(log.news)
        if not is_same and saved_format == 1:
            raise corrected_since(saved.folder, f"run {number} comes out differently")
        if not is_same:
            raise damaged(saved.folder / RUNS, "this run does not come out as it was saved", number + 1)
        yield run
