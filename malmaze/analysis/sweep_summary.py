"""A sweep's ranking in words."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from ..agent.settings import FINAL_RUNS
from .intervals import FEWEST_SEEDS
from .ranking import Row, Sweep, Sweeps
from .tables import TABLE, by_learner
from .wording import RATES, as_note, counted, fact_table, number, reward_text, shell, value_text

_UNBOUNDED = ((None, None), (1, None))  # intervals that say nothing: of rewards, and of runs


def sweep_text(sweep: Sweep, most: int = 20) -> str:
    lines = _aligned(ranking_table(sweep)[: 1 + most])
    if len(sweep.results) > most:
        lines.append(f"... and {len(sweep.results) - most} more" + " in ranking.csv" * bool(sweep.folder))
    parts = [f"{sweep.sketch.name}: {sweep_size(sweep)}", "\n".join(lines), fill(ranking_key(sweep), 100)]
    if failures := failure_lines(sweep.results):
        parts.append("\n".join(failures))
    return "\n\n".join([*parts, *_saved_in(sweep.folder), *map(as_note, sweep.sketch.notes)])


def learners_table(sweeps: Sweeps) -> tuple[list[list[str]], str]:
    """A row a learner and a column a level, between a header and the optima, and the key to its cells."""
    headings, learners = by_learner(sweeps)
    optima = ("-" if each.optimum is None else number(each.optimum) for each in sweeps.sweeps)
    table = [
        ["learner", *headings],
        *([name, *map(_table_cell, rows)] for name, rows in learners.items()),
        ["(optimum)", *optima],
    ]
    key = (
        "Each cell is the final reward: what the final policy is worth, as the median over "
        f"{counted(sweeps.sweeps[0].plan.seeds, 'seed')}. In brackets are the median runs to the optimum, "
        "or to a goal where there is no optimum."
    )
    return table, key


def sweeps_text(sweeps: Sweeps) -> str:
    table, key = learners_table(sweeps)
    if sweeps.folder:
        key += f" The final rewards are in {TABLE}, and all figures are in ranking.csv."
    parts = ["\n".join(_aligned(table)), fill(key, 100)]
    if failures := failure_lines(sweeps.results):
        parts.append("\n".join(failures))
    notes = dict.fromkeys(note for each in sweeps.sweeps for note in each.sketch.notes)
    return "\n\n".join([*parts, *_saved_in(sweeps.folder), *map(as_note, notes)])


def failure_lines(rows: Sequence[Row]) -> list[str]:
    """One for each learner that failed, with its first cause."""
    lines = []
    for agent in dict.fromkeys(row.agent for row in rows if row.failed):
        failed = [row for row in rows if row.agent == agent and row.failed]
        count = counted(sum(row.failed for row in failed), "training")
        lines.append(f"{agent} failed in {count}. On {failed[0].level}, {failed[0].failure}")
    return lines


def _table_cell(row: Row) -> str:
    if row.mean_reward is None:
        return "failed"
    text = "no route" if row.final_reward is None else number(row.final_reward)
    if row.runs_to_optimum is not None:
        text += f" ({number(row.runs_to_optimum)})"
    return f"{text}, {row.failed:,} failed" if row.failed else text


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def _saved_in(folder: Path | None) -> list[str]:
    facts = {"Saved in": str(folder), "Next": f"{shell('malmaze', 'report', folder)}  (or plot)"}
    return [fact_table(facts)] if folder else []


def sweep_size(sweep: Sweep) -> str:
    optimum = (
        ""
        if sweep.plan.optimum is None
        else f"; the optimum is {reward_text(sweep.sketch, sweep.plan.optimum)}"
    )
    counts = (
        counted(len(sweep.results), "setting"),
        counted(sweep.plan.seeds, "seed"),
        counted(sweep.steps, "action"),
    )
    return ", ".join(counts) + optimum


def ranking_table(sweep: Sweep, rates: Sequence[str] = RATES) -> list[list[str]]:
    """With its header. Sight and failures have columns only where there is something to tell."""
    header, *rows = table = [_header(sweep, rates), *map(_cells, sweep.results)]
    for name in reversed(dict.fromkeys(name for each in sweep.plan.settings for name, _ in each.extra)):
        header.insert(2 + len(rates), name)
        for cells, row in zip(rows, sweep.results, strict=True):
            cells.insert(2 + len(rates), value_text(row.settings[name]) if name in row.settings else "-")
    if len({row.sight for row in sweep.results}) > 1:
        header.insert(2, "sight")
        for cells, row in zip(rows, sweep.results, strict=True):
            cells.insert(2, str(row.sight))
    if any(row.failed for row in sweep.results):
        header.append("failed")
        for cells, row in zip(rows, sweep.results, strict=True):
            cells.append(f"{row.failed:,}")
    return table


def _header(sweep: Sweep, rates: Sequence[str]) -> list[str]:
    speed = [f"runs to {sweep.target}", "seeds that get there"]
    if not sweep.is_graded:
        return ["#", "agent", *rates, *speed, "last runs or route"]
    return ["#", "agent", *rates, "final reward", "no route", *speed, f"last {FINAL_RUNS} runs"]


def _cells(row: Row) -> list[str]:
    rates = ("-" if rate is None else f"{rate:g}" for rate in (row.epsilon, row.alpha, row.gamma))
    cells = [str(row.rank), row.agent, *rates]
    if row.no_route is not None:
        cells += [_median_text(row.final_reward, row.final_reward_interval, "none"), f"{row.no_route:,}"]
    return [
        *cells,
        _median_text(row.runs_to_optimum, row.runs_to_optimum_interval, "never"),
        "{} [{}, {}]".format(*map(_percent, (row.share, *row.share_interval))),
        "-" if row.last_runs_reward is None else f"{row.last_runs_reward:,.1f}",
    ]


def _median_text(median: float | None, interval: tuple[float | None, float | None], missing: str) -> str:
    text, low, high = (missing if figure is None else number(figure) for figure in (median, *interval))
    return text if interval in _UNBOUNDED else f"{text} [{low}, {high}]"


def _percent(share: float) -> str:
    """Rounding must not turn "nearly all" into "all", nor "a few" into "none"."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def ranking_key(sweep: Sweep) -> str:
    runs = f"Runs to the {sweep.target} is the median over all seeds, those that never get there included."
    brackets = "Brackets are 95% confidence intervals."
    if sweep.plan.seeds < FEWEST_SEEDS:
        brackets += f" A median needs {FEWEST_SEEDS} seeds to have one."
    if not sweep.is_graded:
        return (
            "This sweep was saved without its final policies, so it cannot be ranked by them. To have that, "
            f"delete its ranking.csv and resume it. {runs} The last column is the mean of the last "
            f"{FINAL_RUNS} runs, or what the route is worth where the learner stopped by itself. {brackets}"
        )
    if sweep.sketch.has_chance and sweep.optimum is not None:
        runs += " Under chance a seed gets there, with all its runs, if its final policy is optimal."
    return (
        "The ranking goes by final reward: what the final policy is worth, as the median over all seeds. "
        f"No route counts the seeds whose policy reaches no goal, and those rank lowest. {runs} {brackets}"
    )
