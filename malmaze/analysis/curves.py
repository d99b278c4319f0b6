"""Reward curves: of one training, and of several sources together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, product
from math import ceil
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from msgspec.structs import replace

from ..agent.settings import Settings
from ..experiments.folders import Manifest, read_manifest
from ..experiments.logs import Log
from ..experiments.results import Training
from ..experiments.sketch import Sketch
from ..missions.errors import MalmazeError
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from .figures import SERIES, new_figure, short
from .ranking import Band, Sweep
from .sources import Source
from .wording import RATES, SYMBOLS, chances, counted, number

ENDINGS = {
    GOAL: ("reached a goal", "#2b8a3e", "o"),
    HAZARD: ("died", "#d9480f", "X"),
    ZOMBIE: ("caught", "#9c36b5", "s"),
    CUT_OFF: ("cut off", "#868e96", "^"),
}
_SYMBOLS = dict(zip(RATES, SYMBOLS, strict=True))
_SWEEP_CURVES, _MANY_RUNS, _MOST_POINTS = 5, 400, 20_000


class Curve(NamedTuple):
    name: str
    seeds_text: str
    band: Band
    seeds: int
    last_run: int  # after which it is flat

    @property
    def label(self) -> str:
        return f" {self.name} ({self.seeds_text})"  # a legend leaves out labels that begin with an underscore


def reward_figure(training: Training) -> Figure:
    figure = new_figure(8, 4.4)
    axes, rewards = figure.add_subplot(), np.array(training.rewards)
    runs, endings = np.arange(1, len(rewards) + 1), np.array([run.ending for run in training.history])
    # A few runs that wait out their time would flatten all others, so they are drawn on the floor.
    usual = np.quantile(rewards, 0.02, method="lower")
    floor = usual - max(rewards.max() - usual, 1) / 2
    has_outliers, rewards = rewards.min() < floor, np.maximum(rewards, floor)
    is_long, stride = len(rewards) > _MANY_RUNS, 1 + len(rewards) // _MOST_POINTS
    if not is_long:
        axes.plot(runs, rewards, color="#adb5bd", linewidth=0.9)
    for ending, (label, colour, marker) in ENDINGS.items():
        if (chosen := np.flatnonzero(endings[::stride] == ending) * stride).size:
            size, alpha = (6, 0.4) if len(chosen) > _MANY_RUNS else (18 if len(rewards) > 40 else 45, 1)
            axes.scatter(
                runs[chosen],
                rewards[chosen],
                size,
                colour,
                marker=marker,
                label=label,
                lw=0,
                alpha=alpha,
                zorder=3,
            )
    if is_long:
        window, sums = len(rewards) // 50, np.cumsum(np.append(0, training.rewards))
        means = (sums[window:] - sums[:-window]) / window
        axes.plot(
            runs[window - 1 :: stride],
            means[::stride],
            color="#111827",
            label=f"mean of {window:,} runs",
            zorder=4,
        )
    _finish(
        axes,
        f"{short(training.level)}: {short(training.agent)}, seed {training.seed}",
        training.optimum,
        f"optimum ({number(training.optimum or 0)})",
    )
    if has_outliers:
        axes.set_ylim(bottom=floor - 0.02 * (rewards.max() - floor))
        axes.set_xlabel(f"Run (rewards below {floor:,.0f} are drawn at that level)")
    figure.legend(loc="outside lower center", ncols=6)
    return figure


def comparison_figure(sources: Sequence[Source]) -> Figure:
    """A panel for each level, with one colour for each learner throughout. Logs are drawn in every panel."""
    logs = [each for each in sources if isinstance(each, Log) and each.rewards]
    by_level: dict[tuple[str, bytes], list[Training | Sweep]] = defaultdict(list)
    for source in sources:
        if not isinstance(source, Log):
            by_level[_level_label(source.sketch), source.subject.source].append(source)
    panels = [(name, group, _curves(group)) for (name, _), group in by_level.items()]
    panels = panels or [("Logged rewards", [], [])]
    labels = [each.label for _, _, curves in panels for each in curves] + [
        f" {short(log.name)}" for log in logs
    ]
    styles = dict(zip(dict.fromkeys(labels), cycle(product(("-", ":", "-."), SERIES))))
    columns, rows = min(len(panels), 2), ceil(len(panels) / 2)
    figure = new_figure(8 if columns == 1 else 11, 0.8 + 3.6 * rows + 0.1 * len(styles))
    handles: dict[str, Artist] = {}
    for index, (name, group, curves) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, index)
        _draw_panel(axes, curves, logs, styles)
        optimum = None if not group else group[0].optimum
        _finish(axes, name, optimum, f"optimum ({number(optimum or 0)})" if len(panels) == 1 else "optimum")
        if axes.get_xlim()[1] > 1_000:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        handles |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if any(each.seeds > 1 for _, _, curves in panels for each in curves):
        lone = " and 95%" * all(len(curves) == 1 for _, _, curves in panels)
        figure.suptitle(f"Medians over seeds, with bands for the central 50%{lone}")
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=2 * columns)
    return figure


def _draw_panel(axes: Axes, curves: list[Curve], logs: list[Log], styles: dict[str, tuple[str, str]]) -> None:
    for curve in curves:
        label, band = curve.label, curve.band
        dashes, colour = styles[label]
        axes.plot(band.runs, band.median, dashes, color=colour, linewidth=1.2, label=label)
        if curve.seeds > 1:
            axes.fill_between(band.runs, band.lower, band.upper, color=colour, alpha=0.18, linewidth=0)
            if len(curves) == 1:
                axes.fill_between(band.runs, band.lowest, band.highest, color=colour, alpha=0.1, linewidth=0)
    for name, rewards, *_ in logs:
        dashes, colour = styles[label := f" {short(name)}"]
        marker = "o" if len(rewards) == 1 else None  # a line of one point would not show
        axes.plot(range(1, len(rewards) + 1), rewards, dashes, color=colour, lw=1, label=label, marker=marker)
    axes.set_xlim(1, max([2, *(each.last_run for each in curves), *(len(each.rewards) for each in logs)]))


def _finish(axes: Axes, title: str, optimum: float | None, label: str) -> None:
    if optimum is not None:
        axes.axhline(optimum, color="#111827", linestyle="--", linewidth=1, label=label)
    axes.set(title=title, xlabel="Run", ylabel="Cumulative reward of the run")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.grid(axis="y", alpha=0.25)


def _curves(sources: Sequence[Training | Sweep]) -> list[Curve]:
    trainings = [each for each in sources if isinstance(each, Training)]
    longest = max((each.runs for each in trainings), default=0)
    curves = [curve for each in sources if isinstance(each, Sweep) for curve in _sweep_curves(each)]
    curves += [_group_curve(group, longest) for group in _seed_groups(trainings)]
    return _told_apart(curves)


def _sweep_curves(sweep: Sweep) -> Iterator[Curve]:
    best_of_agents = list({row.agent: row for row in reversed(sweep.results)}.values())
    others = [row for row in sweep.results if row not in best_of_agents]
    shown = [*best_of_agents, *others][: max(_SWEEP_CURVES, len(best_of_agents))]
    for row in sorted(shown, key=lambda row: row.rank):
        seeds, name = sweep.plan.curve_seeds, _learner_label(sweep.sketch, sweep.plan.settings[row.setting])
        if band := sweep.bands[row.setting]:
            seeds = min(seeds, sweep.plan.seeds - row.failed)
            yield Curve(name, counted(seeds, "seed"), band, seeds, row.most_runs)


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


def _group_curve(group: list[Training], longest: int) -> Curve:
    first = group[0]
    padded = [
        each.rewards + [each.reward or 0.0] * (longest - each.runs) if _has_settled(each) else each.rewards
        for each in group
    ]
    runs = np.arange(1, min(map(len, padded)) + 1)[:: 1 + max(map(len, padded)) // _MOST_POINTS]
    band = Band.of(runs, [np.array(rewards)[runs - 1] for rewards in padded])
    name = _learner_label(first.sketch, first.settings) + (", live" if _origin(first)[0] else "")
    seeds = counted(len(group), "training") if len(group) > 1 else f"seed {first.seed}"
    return Curve(name, seeds, band, len(group), max(each.runs for each in group))


def _told_apart(curves: list[Curve]) -> list[Curve]:
    """Curves of one name get their lengths added if those differ, and numbers if that is not enough."""
    lengths: dict[str, set[int]] = defaultdict(set)
    for curve in curves:
        lengths[curve.name].add(curve.last_run)
    named, times = [], Counter[str]()
    for curve in curves:
        name = curve.name
        if len(lengths[name]) > 1:
            name += f", {counted(curve.last_run, 'run')}"
        times[name] += 1
        named.append(curve._replace(name=f"{name} #{times[name]}" if times[name] > 1 else name))
    return named


def _learner_label(maze: Sketch, settings: Settings) -> str:
    usual, words = maze.defaults_for(settings.agent), [short(settings.agent)]
    if settings.has_rates and any(getattr(settings, rate) != getattr(usual, rate) for rate in RATES):
        words += [f"{_SYMBOLS[rate]} {getattr(settings, rate):g}" for rate in RATES]
    if settings.epsilon_decay != usual.epsilon_decay:
        words.append("constant ε")
    if settings.sight:
        words.append(f"sight {settings.sight}")
    return ", ".join(words)


def _level_label(maze: Sketch) -> str:
    return ", ".join([short(maze.name), *chances(maze)])
