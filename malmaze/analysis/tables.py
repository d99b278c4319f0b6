"""A sweep's results as tables: every row, and each learner against each level."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from ..experiments.files import spreadsheet_text, write_whole
from .ranking import RANKING, Row, Sweep, Sweeps
from .wording import RATES, chances, setting_words

TABLE = "table.csv"


def by_learner(sweeps: Sweeps) -> tuple[list[str], dict[str, list[Row]]]:
    """The levels' headings, and each learner's row on each. A heading names only the settings that differ."""
    headings = [", ".join([each.sketch.name, *chances(each.sketch)]) for each in sweeps.sweeps]
    headings = [
        f"{heading} #{number}" if headings.count(heading) > 1 else heading
        for number, heading in enumerate(headings, 1)
    ]
    # Every plan lists the same learners in the same order, though a level has defaults of its own.
    columns = [sorted(each.results, key=lambda row: row.setting) for each in sweeps.sweeps]
    varied = [
        name for name in ("sight", *RATES) if len({getattr(row, name) for row in columns[0]} - {None}) > 1
    ]
    learners = {}
    for rows in zip(*columns, strict=True):
        settings = [
            f"{name} {value:.10g}" for name in varied if (value := getattr(rows[0], name)) is not None
        ]
        learners[", ".join([rows[0].agent, *settings, *setting_words(rows[0].settings)])] = list(rows)
    return headings, learners


def save_table(folder: Path, sweeps: Sweeps) -> None:
    headings, learners = by_learner(sweeps)
    rows = ([name, *(row.final_reward for row in rows)] for name, rows in learners.items())
    _write(folder / TABLE, [["learner", *headings], *rows])


def save_ranking(folder: Path, sweep: Sweep | Sweeps) -> None:
    records = [row.flat() for row in sweep.results]
    names = list(dict.fromkeys(name for each in records for name in each))
    _write(folder / RANKING, [names, *(map(each.get, names) for each in records)])


def _write(path: Path, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    write_whole(path, text.getvalue().encode(errors="replace"))
