"""A sweep's ranking in words."""

from collections.abc import Sequence
from textwrap import fill

from ..agent.settings import FINAL_RUNS
from .ranking import Row, Sweep
from .wording import RATES, as_note, counted, fact_table, number, reward_text, shell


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
    return ["#", "agent", *rates, f"runs to {sweep.target}", "seeds that get there", "final reward"]


def ranking_cells(row: Row) -> list[str]:
    median, low, high = (
        "never" if n is None else number(n) for n in (row.runs_to_optimum, *row.runs_to_optimum_interval)
    )
    share = "{:.1%} [{:.1%}, {:.1%}]".format(row.share, *row.share_interval).replace(".0%", "%")
    final = "{:,.1f} [{:,.1f}, {:,.1f}]".format(row.final_reward, *row.final_reward_interval)
    rates = ("-" if rate is None else f"{rate:g}" for rate in (row.epsilon, row.alpha, row.gamma))
    return [
        str(row.rank),
        row.agent,
        *rates,
        median if low == "never" else f"{median} [{low}, {high}]",
        share,
        final,
    ]


def ranking_key(sweep: Sweep) -> str:
    chance = ""
    if sweep.goes_by_final_reward:
        chance = f" One lucky run can reach the {sweep.target} here, so the ranking goes by final reward."
    return (
        f"Runs to the {sweep.target} is the median over all seeds, those that never get there included. "
        f"Final reward is the mean of the last {FINAL_RUNS} runs, or what the route is worth where the "
        f"learner stopped by itself. Brackets are 95% bootstrap intervals.{chance}"
    )
