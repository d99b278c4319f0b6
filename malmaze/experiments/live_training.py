"""What a live training has beyond an offline one. It resumes from what was observed, with no simulator."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ..agent.evaluation import Evaluation, PolicyTable, policy_key
from ..agent.learners import LearnerClass
from ..agent.live.course import Course, Difference, Finding
from ..agent.live.environment import LiveEnvironment
from ..agent.live.mapped import MappedCourse
from ..agent.loop import Learner, Run, checked, has_finished
from ..missions import limits
from ..missions.model.actions import MOTION_BY_LETTER, has_heading, possible_motions
from ..missions.model.exact_solver import Solution, solve_exactly, tidy
from ..missions.model.maze import Maze
from ..missions.model.movement import CUT_OFF
from ..missions.model.rules import Observation
from ..missions.model.simulator import Step
from ..missions.world.area import Position
from .discovery import blank_sketch, discovered, situation_parts
from .files import appending, damaged, read_text, write_whole
from .live_estimate import announce
from .manifests import Manifest
from .results import Training, conclude
from .saved_levels import save_subject
from .sketch import Subject
from .step_log import StepLog
from .training import Replay, Stage, logged_runs, taught, train

FINDINGS = "live.jsonl"
_LISTED_DIFFERENCES = 20  # in the notes; the result has them all


def course_of(maze: Maze, manifest: Manifest, sight: int) -> Course:
    """Without a map, `maze` is only the mission's outline."""
    if manifest.has_map:
        return MappedCourse(maze, sight, manifest.tick_ms)
    from ..agent.live.unmapped import UnmappedCourse  # a level does without the engine
    from ..agent.live.unmapped_mission import read_unmapped

    mission = read_unmapped(maze.source, maze.file, maze.changes, maze.slip, maze.mistime)
    return UnmappedCourse(mission, sight, manifest.tick_ms)


def read_findings(folder: Path, runs: int) -> list[Finding]:
    """Those of the runs that were finished."""
    path, findings = folder / FINDINGS, []
    lines = read_text(path).split("\n")[:-1] if path.exists() else []  # a kill can leave half a line
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                findings.append(msgspec.json.decode(line, type=Finding))
        except msgspec.DecodeError as error:
            raise damaged(path, error, number) from None
    return [each for each in findings if runs and each.run <= runs]


class LiveTraining:
    def __init__(self, maze: Maze, manifest: Manifest, saved: Training | None):
        assert manifest.settings and manifest.live
        self._maze, self._manifest, self._settings, self._saved = maze, manifest, manifest.settings, saved
        self._course = course = course_of(maze, manifest, self._settings.sight)
        if saved and saved.folder:
            course.findings += read_findings(saved.folder, saved.runs)
        self._environment = LiveEnvironment(course, manifest.live, manifest.binding, self._settings.seed)
        self._saved_findings: int | None = None
        self.solution = solve_exactly(maze) if manifest.has_map else Solution(None, None)
        self.subject = self._subject(saved.history[0].start if saved and saved.history else (0, 0, 0))

    def close(self) -> None:
        self._environment.close()

    def train(
        self, learner_class: LearnerClass, log: StepLog, earlier: Sequence[Stage]
    ) -> tuple[Learner, Iterator[Run]]:
        """A learner and all its runs, the saved ones first."""
        settings, saved, rules = self._settings, self._saved, self._course.rules
        history = saved.history if saved else []
        learner, _ = taught(self._maze, settings, learner_class, earlier, rules)
        at_least = (settings.runs or 1) - len(history) if earlier and has_finished(learner) else 0
        if not earlier:
            announce(
                self._maze if self._manifest.has_map else None, self._manifest, learner_class, len(history)
            )
        record = saved.log if saved else log
        if not isinstance(record, StepLog):  # format 1 kept no steps, so they are worked out
            record = StepLog()
            list(islice(train(self._maze, settings, learner_class, history, record)[1], len(history)))
        recorded = _Recorded(self._environment, history, record, saved.folder if saved else None)
        replayed = islice(logged_runs(recorded, Replay(learner, rules, history), rules, log), len(history))
        fresh = logged_runs(self._environment, learner, rules, log, at_least, first=len(history) + 1)
        return learner, islice(chain(replayed, fresh), settings.runs or limits.RUNS)

    def save(self, folder: Path, run: Run) -> None:
        """Called before each run is written, so that a kill leaves none without its findings."""
        findings = self._course.findings
        if self._saved_findings is None:
            if findings or (folder / FINDINGS).exists():  # without those of a run that was never finished
                write_whole(folder / FINDINGS, _lines(findings).encode())
            if not self._manifest.has_map and not (self._saved and self._saved.history):
                save_subject(folder, self._manifest, self._subject(run.start))
        elif len(findings) > self._saved_findings:
            with appending(folder / FINDINGS, "", durable=True) as append:
                append(_lines(findings[self._saved_findings :]))
        self._saved_findings = len(findings)

    def conclude(self, training: Training, learner: Learner, folder: Path | None) -> Training:
        """Where the rules cannot judge the route, it is played once more in the game."""
        if self._manifest.has_map and not self._differences():
            return conclude(training, self._maze, learner, self.solution)
        evaluation = self._play_best(learner)
        training = replace(training, optimum=None, first_optimal_run=None, differences=self._differences())
        if not self._manifest.has_map:
            assert isinstance(training.log, StepLog)
            sketch = discovered(self._subject(training.history[0].start).sketch, training.log.news)
            training.subject = Subject(self._maze.source, sketch)
            if folder:
                save_subject(folder, self._manifest, training.subject)
        training.notes += _in_words(training.differences)
        if self._course.rules.has_chance and evaluation.reward is not None:
            training.notes.append("The reward is that of the route without a mishap.")
        return conclude(training, self._maze, learner, Solution(None, None), evaluation)

    def _differences(self) -> list[str]:
        return [
            f"run {each.run}, {each.text}" for each in self._course.findings if isinstance(each, Difference)
        ]

    def _subject(self, start: Position) -> Subject:
        maze, course = self._maze, self._course
        if self._manifest.has_map:
            return Subject(maze.source, maze)
        turns = has_heading(possible_motions(course.rules.actions))
        sketch = blank_sketch(maze.name, maze.file, course.rules, start, maze.heading if turns else None)
        notes = [*maze.notes, "malmaze has no map of this world, so no optimum is known."]
        return Subject(maze.source, replace(sketch, slip=maze.slip, mistime=maze.mistime, notes=notes))

    def _play_best(self, learner: Learner) -> Evaluation:
        environment, rules = self._environment, self._course.rules
        best_action, environment.has_mishaps = getattr(learner, "best_action", learner.act), False
        observation, _ = environment.reset()
        actions, path, total, policy = [], [observation.position], 0.0, PolicyTable()
        while not observation.ending:
            action = checked(best_action(observation), len(rules.actions), "best_action")
            policy[policy_key(observation)] = action
            observation, reward, *_ = environment.step(action)
            actions.append(rules.actions[action].name)
            path.append(observation.position)
            total += reward
        if observation.ending != rules.success:
            return Evaluation([], [], None, {})
        return Evaluation(actions, path, tidy(total), policy)


class _Recorded:
    """Saved runs as an environment. It also moves the live one's chance and count of runs on."""

    def __init__(self, live: LiveEnvironment, history: Sequence[Run], log: StepLog, folder: Path | None):
        self._live, self._history, self._log, self._folder = live, history, log, folder

    def reset(self) -> tuple[Observation, dict[str, Any]]:
        self._live.runs += 1
        self._run = self._history[self._live.runs - 1]
        try:
            self._effects = self._log.steps(self._live.runs, self._run)
        except LookupError:
            raise damaged(self._folder or Path(), f"it lacks steps of run {self._live.runs}") from None
        self._before = self._live.course.recall(None, Observation(self._run.start, (), 0, None, None), 0)
        return self._before, {}

    def step(self, action: int) -> Step:
        before, run, course = self._before, self._run, self._live.course
        state, reward = self._effects[before.step]
        assert reward is not None
        variant = course.rules.actions[action].variants[self._live.draws_mishap(action)]
        heading, life, collected = situation_parts(state.situation)
        ending = run.ending if before.step + 1 == len(run.moves) else None
        after = Observation(state.position, (), before.step + 1, ending, None, life, collected, heading)
        self._before = course.recall(before, after, reward + variant.cost)
        info = {"motion": MOTION_BY_LETTER[run.moves[before.step]]}
        return self._before, reward, ending not in (None, CUT_OFF), ending == CUT_OFF, info


def _lines(findings: Sequence[Finding]) -> str:
    return msgspec.json.Encoder().encode_lines(findings).decode()


def _in_words(differences: list[str]) -> list[str]:
    if not differences:
        return []
    notes = ["The game differs from malmaze's rules, so no optimum or proof is claimed. Please report this:"]
    notes += [f"In {each}." for each in differences[:_LISTED_DIFFERENCES]]
    if unlisted := len(differences[_LISTED_DIFFERENCES:]):
        notes.append(f"There are {unlisted:,} more, under differences in result.json.")
    return notes
