"""How one training went, episode by episode."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..experiments.results import Training
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from .exhibit import TrainingExhibit
from .figures import INK, SERIES, by_run, draw_optimum, new_figure, short
from .labels import learner_label
from .wording import SAME_REWARD, counted, number
from .worth import Worth

ENDINGS = {
    GOAL: ("reached a goal", "#2b8a3e", "o"),
    HAZARD: ("died", "#d9480f", "X"),
    ZOMBIE: ("caught", "#9c36b5", "s"),
    CUT_OFF: ("cut off", "#868e96", "^"),
}
_FEW_RUNS, _MANY_RUNS, _MOST_POINTS = 40, 400, 5_000
_OUTLIERS = 0.02  # the share of episodes whose rewards may be off the scale
_WINDOWS, _SHORTEST_WINDOW = 50, 10  # of a moving mean


def reward_figure(exhibit: TrainingExhibit) -> Figure:
    """Above, what had been learned after each episode. Below, what it paid, exploration included."""
    training, figure = exhibit.training, new_figure(8, 6.4)
    learned, played = figure.subplots(2, sharex=True)
    draw_worth(learned, exhibit.worth, SERIES[0], exhibit.worth.label)
    _mark_milestones(learned, training, exhibit.worth)
    draw_optimum(learned, training.optimum, f"optimum ({number(training.optimum or 0)})")
    by_run(learned, _title(training), f"Reward of the {exhibit.worth.label}")
    learned.set_xlabel("")
    fill_under(learned, [(exhibit.worth, SERIES[0])])

    rewards = np.array(training.rewards)
    # A few episodes that wait to be truncated would flatten all others, so they go on a floor.
    usual = np.quantile(rewards, _OUTLIERS, method="lower")
    floor = usual - max(rewards.max() - usual, 1) / 2
    _draw_runs(played, training, np.maximum(rewards, floor))
    if training.runs > _MANY_RUNS:
        _draw_mean(played, rewards)
    draw_optimum(played, training.optimum, "_again")
    by_run(played, "", "Reward of the run, with exploration")
    if rewards.min() < floor:
        played.set_ylim(bottom=floor - 0.02 * (rewards.max() - floor))
        played.set_xlabel(f"Run (rewards below {floor:,.0f} are drawn at that level)")
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def steps_figure(training: Training) -> Figure:
    figure = new_figure(8, 5.6)
    lengths, successes = figure.subplots(2, sharex=True)
    steps = np.array([len(run.moves) for run in training.history])
    _draw_runs(lengths, training, steps)
    if training.runs > _MANY_RUNS:
        _draw_mean(lengths, steps)
    by_run(lengths, _title(training), "Steps of the run")
    lengths.set(xlabel="", ylim=(0, None))

    success = training.subject.success
    runs, shares, window = moving_mean(np.array([run.ending == success for run in training.history]))
    successes.plot(
        runs, shares, color=ENDINGS[GOAL][1], clip_on=False, marker="o" if len(runs) == 1 else None
    )
    by_run(successes, "", f"Success in the last {counted(window, 'run')}")
    successes.set_ylim(0, 1)
    successes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=5)
    return figure


def draw_worth(axes: Axes, worth: Worth, colour: str, label: str, dashes: str = "-") -> None:
    axes.plot(*_corners(worth), dashes, color=colour, linewidth=2, label=label, zorder=3)


def fill_under(axes: Axes, curves: Sequence[tuple[Worth, str]]) -> None:
    """In each curve's colour, from zero or below, so that the first route shows as the rise that it is."""
    low, high = axes.get_ylim()
    low = min(low, 0, high - abs(high))
    span = high - low
    axes.set_ylim(low - 0.04 * span, high + 0.08 * span)
    for worth, colour in curves:
        runs, values = _corners(worth)
        axes.fill_between(
            runs, low - span, values, color=colour, alpha=0.14 / len(curves) ** 0.5, linewidth=0
        )


def _corners(worth: Worth) -> tuple[np.ndarray, np.ndarray]:
    """A value holds until the next graded episode, so one between two gaps shows too."""
    return np.repeat(worth.runs, 2)[1:], np.repeat(worth.values, 2)[:-1]


def _mark_milestones(axes: Axes, training: Training, worth: Worth) -> None:
    def mark(run: int, value: float, label: str, marker: str, colour: str, size: int) -> None:
        axes.plot(run, value, marker, color=colour, markersize=size, mec="white", label=label, zorder=4)

    has_route = ~np.isnan(worth.values)
    if not has_route.any():
        axes.text(0.5, 0.5, "No route to a goal yet", ha="center", transform=axes.transAxes)
    elif not has_route[0]:
        axes.axvspan(1, worth.runs[has_route][0], color="#f1f3f5", label="no route yet")
    if found := worth.found:
        when = "in" if worth.is_exact else "by"
        mark(found, worth.values[-1], f"found {when} run {found:,}", "o", SERIES[0], 10)
    if training.reward is None:
        return
    if training.proved and abs(training.reward - (training.optimum or 0)) < SAME_REWARD:
        mark(training.runs, training.reward, f"proved in run {training.runs:,}", "*", "#a8780a", 17)
    elif not abs(training.reward - worth.values[-1]) < SAME_REWARD:
        mark(training.runs, training.reward, f"final policy ({number(training.reward)})", "D", INK, 8)


def _draw_runs(axes: Axes, training: Training, values: np.ndarray) -> None:
    """A mark for each episode, by its ending. Of a long training, evenly spaced ones of each ending."""
    endings = np.array([run.ending for run in training.history], object)
    if training.runs <= _MANY_RUNS:
        axes.plot(np.arange(1, training.runs + 1), values, color="#adb5bd", linewidth=0.7)
    for ending, (label, colour, marker) in ENDINGS.items():
        if (chosen := np.flatnonzero(endings == ending)[:: 1 + training.runs // _MOST_POINTS]).size:
            if len(chosen) > _MANY_RUNS:
                size, alpha = 6, 0.4
            else:
                size, alpha = (18 if training.runs > _FEW_RUNS else 45), 1.0
            axes.scatter(
                chosen + 1,
                values[chosen],
                size,
                colour,
                marker=marker,
                label=label,
                lw=0,
                alpha=alpha,
                zorder=3,
            )


def _draw_mean(axes: Axes, values: np.ndarray) -> None:
    runs, means, window = moving_mean(values)
    axes.plot(runs, means, color=INK, label=f"mean of {window:,} runs", zorder=4)


def moving_mean(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Episodes, their means and the window. The first means are of the episodes so far."""
    window = min(max(len(values) // _WINDOWS, _SHORTEST_WINDOW), len(values))
    runs = np.arange(len(values), 0, -(1 + len(values) // _MOST_POINTS))[::-1]
    sums, firsts = np.cumsum(np.append(0, values)), np.maximum(runs - window, 0)
    return runs, (sums[runs] - sums[firsts]) / (runs - firsts), window


def _title(training: Training) -> str:
    return (
        f"{short(training.level)}: {learner_label(training.sketch, training.settings)}, seed {training.seed}"
    )
