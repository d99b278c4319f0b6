"""The curves of several sources together."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, product
from math import ceil
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from msgspec.structs import replace

from ..agent.settings import Settings
from ..experiments.logs import Log
from ..experiments.manifests import Manifest, read_manifest
from ..experiments.results import Training
from ..experiments.sketch import Subject
from ..missions.errors import MalmazeError
from .exhibit import TrainingExhibit
from .figures import SERIES, by_run, draw_optimum, new_figure, short
from .labels import changes_label, learner_label, level_label, told_apart
from .progress import draw_worth, fill_under, moving_mean
from .ranking import Band, Row, Sweep
from .sources import Source
from .wording import counted, number

_SWEEP_CURVES, _MOST_POINTS = 5, 20_000
_LONG_AXIS = 1_000  # episodes, from which on the axis is logarithmic
_LONG_LOG = 50  # episodes, from which on a log's trend is drawn over its noise
_DASHES = ("-", ":", "-.")


class Curve(NamedTuple):
    name: str
    seeds_text: str
    band: Band
    seeds: int
    last_run: int
    is_drawn_on: bool  # past the episode at which a seed stopped by itself

    @property
    def label(self) -> str:
        return f" {self.name} ({self.seeds_text})"  # a legend leaves out labels that begin with an underscore


def comparison_figure(sources: Sequence[Source]) -> Figure:
    """A panel for each level, with one colour for each learner throughout. Logs are drawn in every panel."""
    logs = [each for each in sources if isinstance(each, Log) and each.rewards]
    by_level = _by_level([each for each in sources if not isinstance(each, Log)], lambda each: each.subject)
    beside = [each.settings for each in sources if isinstance(each, Training)]
    for sweep in sources:
        if isinstance(sweep, Sweep):
            beside += [sweep.plan.settings[row.setting] for row in _shown_rows(sweep)]
    panels = [(name, group, _curves(group, beside)) for name, group in by_level]
    panels = panels or [("Logged rewards", [], [])]
    labels = [each.label for _, _, curves in panels for each in curves] + [
        f" {short(log.name)}" for log in logs
    ]
    styles = dict(zip(dict.fromkeys(labels), cycle(product(_DASHES, SERIES))))
    figure, all_axes = _panels(len(panels), len(styles))
    for axes, (name, group, curves) in zip(all_axes, panels, strict=True):
        _draw_panel(axes, curves, logs, styles)
        _finish(axes, name, "Cumulative reward of the run", group[0].optimum if group else None, len(panels))
    _add_legend(figure)
    if remarks := _remarks(sources, [curves for _, _, curves in panels]):
        figure.suptitle("\n".join(remarks), size=10)
    return figure


def worth_comparison_figure(exhibits: Sequence[TrainingExhibit]) -> Figure:
    """What each training had learned after each episode. The seeds of one learner share a colour."""
    panels = _by_level(exhibits, lambda each: each.subject)
    figure, all_axes = _panels(len(panels), 0)
    styles, unused = dict[str, tuple[str, str]](), cycle(product(_DASHES, SERIES))
    for axes, (name, group) in zip(all_axes, panels, strict=True):
        drawn, beside = [], [each.training.settings for each in exhibits]
        for each in group:
            label = f" {learner_label(each.sketch, each.training.settings, beside)}: {each.worth.label}"
            if np.isnan(each.worth.values).all():
                label += " (no route)"
            dashes, colour = styles[label] = styles.get(label) or next(unused)
            draw_worth(axes, each.worth, colour, label, dashes)
            drawn.append((each.worth, colour))
            axes.plot(each.worth.runs[-1], each.worth.values[-1], "o", color=colour, markersize=5)
        axes.set_xlim(1, 1.02 * max(2, *(each.training.runs for each in group)))
        _finish(axes, name, "Reward without exploration", group[0].training.optimum, len(panels))
        fill_under(axes, drawn)
    _add_legend(figure)
    figure.suptitle("What had been learned, from the first route to the last run", size=10)
    return figure


def _by_level[T](items: Sequence[T], subject_of: Callable[[T], Subject]) -> list[tuple[str, list[T]]]:
    groups: dict[tuple[str, str, bytes], list[T]] = defaultdict(list)
    for item in items:
        subject = subject_of(item)
        groups[level_label(subject.sketch), changes_label(subject.sketch), subject.source].append(item)
    names = told_apart([name for name, _, _ in groups], [short(changes) for _, changes, _ in groups])
    return list(zip(names, groups.values(), strict=True))


def _panels(count: int, labels: int) -> tuple[Figure, list[Axes]]:
    columns, rows = min(count, 2), ceil(count / 2)
    figure = new_figure(8 if columns == 1 else 11, 1 + 3.6 * rows + 0.1 * labels)
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def _finish(axes: Axes, title: str, measure: str, optimum: float | None, panels: int) -> None:
    draw_optimum(axes, optimum, f"optimum ({number(optimum or 0)})" if panels == 1 else "optimum")
    by_run(axes, title, measure)
    if axes.get_xlim()[1] > _LONG_AXIS:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _add_legend(figure: Figure) -> None:
    handles: dict[str, Artist] = {}
    for axes in figure.axes:
        handles |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=2 * min(len(figure.axes), 2))


def _remarks(sources: Sequence[Source], panels: list[list[Curve]]) -> list[str]:
    """What the curves leave out, and what in them was never played."""
    curves, remarks = [curve for panel in panels for curve in panel], []
    for sweep in sources:
        if isinstance(sweep, Sweep) and len(shown := _shown_rows(sweep)) < len(sweep.results):
            is_top = shown[-1].rank == len(shown)
            which = f"the best {len(shown)}" if is_top else f"{len(shown)}"
            remarks.append(
                f"Only {which} of {len(sweep.results):,} settings are shown"
                + ("" if is_top else ": the best, with each learner's best among them")
            )
    if any(each.seeds > 1 for each in curves):
        lone = " and 95%" if all(len(panel) == 1 for panel in panels) else ""
        remarks.append(f"Medians over seeds, with bands for the central 50%{lone}")
    if any(each.is_drawn_on for each in curves):
        remarks.append("A learner that has stopped is drawn on at what its route is worth; | is its last run")
    if any(isinstance(each, Log) and len(each.rewards) >= _LONG_LOG for each in sources):
        remarks.append("A log's pale line is each run's reward, and its bold line their moving mean")
    return list(dict.fromkeys(remarks))


def _draw_panel(axes: Axes, curves: list[Curve], logs: list[Log], styles: dict[str, tuple[str, str]]) -> None:
    for curve in curves:
        label, band = curve.label, curve.band
        dashes, colour = styles[label]
        axes.plot(band.runs, band.median, dashes, color=colour, linewidth=1.2, label=label)
        if curve.is_drawn_on:
            last = np.interp(curve.last_run, band.runs, band.median)
            axes.scatter(curve.last_run, last, 200, colour, marker="|", linewidths=2, clip_on=False, zorder=4)
        if curve.seeds > 1:
            axes.fill_between(band.runs, band.lower, band.upper, color=colour, alpha=0.18, linewidth=0)
            if len(curves) == 1:
                axes.fill_between(band.runs, band.lowest, band.highest, color=colour, alpha=0.1, linewidth=0)
    for log in logs:
        label = f" {short(log.name)}"
        _draw_log(axes, np.array(log.rewards), label, *styles[label])
    axes.set_xlim(1, max([2, *(each.last_run for each in curves), *(len(each.rewards) for each in logs)]))


def _draw_log(axes: Axes, rewards: np.ndarray, label: str, dashes: str, colour: str) -> None:
    runs = np.arange(1, len(rewards) + 1)
    if len(rewards) == 1:  # a line of one point would not show
        axes.plot(runs, rewards, "o", color=colour, label=label, clip_on=False)
    elif len(rewards) < _LONG_LOG:
        axes.plot(runs, rewards, dashes, color=colour, linewidth=1, label=label)
    else:
        axes.plot(runs, rewards, dashes, color=colour, linewidth=0.7, alpha=0.35)
        runs, means, _ = moving_mean(rewards)
        axes.plot(runs, means, dashes, color=colour, linewidth=1.8, label=label)


def _curves(sources: Sequence[Training | Sweep], beside: Sequence[Settings]) -> list[Curve]:
    trainings = [each for each in sources if isinstance(each, Training)]
    longest = max((each.runs for each in trainings), default=0)
    curves = [curve for each in sources if isinstance(each, Sweep) for curve in _sweep_curves(each, beside)]
    curves += [_group_curve(group, longest, beside) for group in _seed_groups(trainings)]
    names = told_apart([each.name for each in curves], [counted(each.last_run, "run") for each in curves])
    return [curve._replace(name=name) for curve, name in zip(curves, names, strict=True)]


def _shown_rows(sweep: Sweep) -> list[Row]:
    best_of_agents = list({row.agent: row for row in reversed(sweep.results)}.values())
    others = [row for row in sweep.results if row not in best_of_agents]
    shown = [*best_of_agents, *others][: max(_SWEEP_CURVES, len(best_of_agents))]
    return sorted(shown, key=lambda row: row.rank)


def _sweep_curves(sweep: Sweep, beside: Sequence[Settings]) -> Iterator[Curve]:
    for row in _shown_rows(sweep):
        name = learner_label(sweep.sketch, sweep.plan.settings[row.setting], beside)
        if band := sweep.bands[row.setting]:
            seeds = min(sweep.plan.curve_seeds, sweep.plan.seeds - row.failed)
            has_stopped = row.most_runs != sweep.plan.settings[row.setting].runs
            is_drawn_on = has_stopped and (seeds > 1 or row.most_runs < band.runs[-1])
            yield Curve(name, counted(seeds, "seed"), band, seeds, row.most_runs, is_drawn_on)


def _seed_groups(trainings: Sequence[Training]) -> list[list[Training]]:
    """Trainings share a curve if they differ in nothing but the seed."""
    groups: dict[object, list[Training]] = defaultdict(list)
    versions: dict[object, list[list[float]]] = defaultdict(list)
    for each in trainings:
        is_whole = _has_settled(each) or each.runs == each.settings.runs
        kind = (replace(each.settings, seed=0), _origin(each), None if is_whole else each.runs)
        # If one seed gave two results, something that is not on record was changed.
        seen = versions[kind, each.seed]
        if each.rewards not in seen:
            seen.append(each.rewards)
        groups[kind, seen.index(each.rewards)].append(each)
    return list(groups.values())


def _origin(training: Training) -> tuple[bool, str]:
    """Whether it was live, and which version of a user's learner it had. Only its folder knows."""
    if training.folder:
        with suppress(MalmazeError):
            manifest = read_manifest(training.folder)
            if isinstance(manifest, Manifest):
                return bool(manifest.live), str(manifest.learners or "")
    return False, ""


def _has_settled(training: Training) -> bool:
    """A learner that stopped by itself would play its route from then on."""
    return training.reward is not None and (training.proved or training.runs != training.settings.runs)


def _group_curve(group: list[Training], longest: int, beside: Sequence[Settings]) -> Curve:
    first = group[0]
    padded = [
        each.rewards + [each.reward or 0.0] * (longest - each.runs) if _has_settled(each) else each.rewards
        for each in group
    ]
    runs = np.arange(1, min(map(len, padded)) + 1)[:: 1 + max(map(len, padded)) // _MOST_POINTS]
    band = Band.of(runs, [np.array(rewards)[runs - 1] for rewards in padded])
    name = learner_label(first.sketch, first.settings, beside) + (", live" if _origin(first)[0] else "")
    seeds = counted(len(group), "training") if len(group) > 1 else f"seed {first.seed}"
    lengths = [each.runs for each in group]
    return Curve(name, seeds, band, len(group), max(lengths), is_drawn_on=min(lengths) < runs[-1])
