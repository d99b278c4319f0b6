"""A sweep's ranking in words."""

from collections.abc import Sequence
from textwrap import fill

from ..agent.settings import FINAL_RUNS
from .intervals import FEWEST_SEEDS
from .ranking import Row, Sweep
from .wording import RATES, as_note, counted, fact_table, number, reward_text, shell

_UNBOUNDED = ((None, None), (1, None))  # intervals that say nothing: of rewards, and of runs


def sweep_text(sweep: Sweep, most: int = 20) -> str:
    rows = [ranking_header(sweep), *map(ranking_cells, sweep.results[:most])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    ]
    if len(sweep.results) > most:
        lines.append(f"... and {len(sweep.results) - most} more" + " in ranking.csv" * bool(sweep.folder))
    parts = [f"{sweep.maze.name}: {sweep_size(sweep)}", "\n".join(lines), fill(ranking_key(sweep), 100)]
    if folder := sweep.folder:
        parts.append(
            fact_table({"Saved in": str(folder), "Next": f"{shell('malmaze', 'report', folder)}  (or plot)"})
        )
    return "\n\n".join([*parts, *map(as_note, sweep.maze.notes)])


def sweep_size(sweep: Sweep) -> str:
    optimum = (
        ""
        if sweep.plan.optimum is None
        else f"; the optimum is {reward_text(sweep.maze, sweep.plan.optimum)}"
    )
    counts = (
        counted(len(sweep.results), "setting"),
        counted(sweep.plan.seeds, "seed"),
        counted(sweep.steps, "action"),
    )
    return ", ".join(counts) + optimum


def ranking_header(sweep: Sweep, rates: Sequence[str] = RATES) -> list[str]:
    speed = [f"runs to {sweep.target}", "seeds that get there"]
    if not sweep.is_graded:
        return ["#", "agent", *rates, *speed, "last runs or route"]
    return ["#", "agent", *rates, "final reward", "no route", *speed, f"last {FINAL_RUNS} runs"]


def ranking_cells(row: Row) -> list[str]:
    rates = ("-" if rate is None else f"{rate:g}" for rate in (row.epsilon, row.alpha, row.gamma))
    cells = [str(row.rank), row.agent, *rates]
    if row.no_route is not None:
        cells += [_median_text(row.final_reward, row.final_reward_interval, "none"), f"{row.no_route:,}"]
    return [
        *cells,
        _median_text(row.runs_to_optimum, row.runs_to_optimum_interval, "never"),
        "{} [{}, {}]".format(*map(_percent, (row.share, *row.share_interval))),
        f"{row.last_runs_reward:,.1f}",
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
    if sweep.maze.rules.has_chance and sweep.optimum is not None:
        runs += " Under chance a seed gets there, with all its runs, if its final policy is optimal."
    return (
        "The ranking goes by final reward: what the final policy is worth, as the median over all seeds. "
        f"No route counts the seeds whose policy reaches no goal, and those rank lowest. {runs} {brackets}"
    )
