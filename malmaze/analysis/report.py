"""One HTML page that needs nothing else."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.colors import to_hex

from ..experiments.logs import Log
from ..experiments.results import Training
from .board import Board
from .exhibit import Exhibit, TrainingExhibit
from .figures import house_style
from .first_person import FRAME_SIZE, first_person_frames
from .gallery import destination, exhibits_of, overview, sweep_pictures, training_pictures
from .labels import changes_label, learner_label, level_label, told_apart
from .page_data import Recording, q_values
from .pages import embedded, rendered
from .ranking import Sweep, Sweeps
from .reproduction import command_for, unsaved_level
from .saving import save_all, signed
from .sources import Source, one_by_one
from .summaries import log_facts, maze_facts, training_facts
from .sweep_summary import failure_lines, learners_table, ranking_key, ranking_table, sweep_size
from .value_maps import PALETTE, norm_of, state_values, value_pixels
from .wording import SYMBOLS, counted, number

_BOARD_PIXELS = 1000


def save_report(given: Sequence[Source | Sweeps], out: Path | None) -> Path:
    """`out` is the page's name if it ends in .html, and otherwise a folder for report.html."""
    sources = one_by_one(given)
    exhibits, results = exhibits_of(sources), [each for each in sources if not isinstance(each, Log)]
    names = dict.fromkeys(each.name if isinstance(each, Log) else each.sketch.name for each in sources)
    trainings = iter(exhibits)
    with house_style():
        # A section is made when the template comes to it, so that only its own figures are in memory.
        sections = (
            _sweep_section(each) if isinstance(each, Sweep) else _training_section(next(trainings))
            for each in results
        )
        page = rendered(
            "report.html",
            title=", ".join(names),
            headings=_headings(results),
            summary=list(map(_summary_row, results)),
            learners=[learners_table(each) for each in given if isinstance(each, Sweeps)],
            logs=[(each.name, log_facts(each)) for each in sources if isinstance(each, Log)],
            curves=overview(sources, exhibits),
            sections=sections,
        )
    is_page = out is not None and out.suffix.lower() in (".html", ".htm")
    folder = destination(given, out.parent if out and is_page else out, "report")
    path = folder / (out.name if out and is_page else "report.html")
    save_all({path: signed(page.encode(errors="replace"))})
    return path


def _headings(results: Sequence[Training | Sweep]) -> list[str]:
    settings = [each.settings for each in results if isinstance(each, Training)]
    names, sizes = [], []
    for each in results:
        if isinstance(each, Sweep):
            names.append(f"Sweep on {level_label(each.sketch)}")
            sizes.append(f"{counted(len(each.results), 'setting')}, {counted(each.plan.seeds, 'seed')}")
        else:
            learner = learner_label(each.sketch, each.settings, beside=settings)
            names.append(f"{learner} on {level_label(each.sketch)}, seed {each.seed}")
            sizes.append(counted(each.runs, "run"))
    folders = [each.folder.absolute().name if each.folder else "" for each in results]
    return told_apart(names, [changes_label(each.sketch) for each in results], sizes, folders)


def _summary_row(result: Training | Sweep) -> list[str]:
    """The final reward, the optimum, and the episodes to it and in all. For a sweep, its best setting's."""
    if isinstance(result, Sweep):
        best = result.results[0]
        reward, needed, runs = best.final_reward, best.runs_to_optimum, best.most_runs
    else:
        reward, needed, runs = result.reward, result.first_optimal_run, result.runs
    if result.optimum is None or result.sketch.has_chance:
        to_optimum = "-"
    else:
        to_optimum = "never" if needed is None else number(needed)
    no_reward = "-" if result.sketch.random_start else "none"
    return [
        no_reward if reward is None else number(reward),
        "-" if result.optimum is None else number(result.optimum),
        to_optimum,
        f"{runs:,}",
    ]


def _training_section(exhibit: TrainingExhibit) -> dict[str, Any]:
    training, recording = exhibit.training, Recording(exhibit)
    runs = recording.data()
    return {
        "facts": training_facts(training) | maze_facts(exhibit.sketch),
        "notes": training.notes,
        "command": command_for(training.subject, [training.settings], training.folder),
        "level": unsaved_level(training.subject, training.folder),
        "map": _map(exhibit.board.showing(recording.places)),
        "runs": runs,
        "frames": {step: embedded(jpeg, "image/jpeg") for step, jpeg in first_person_frames(exhibit).items()},
        "frame_size": FRAME_SIZE,
        "lookup": _lookup(exhibit) if training.q_table else None,
        "pictures": training_pictures(exhibit, has_player=True),
    }


def _sweep_section(sweep: Sweep) -> dict[str, Any]:
    return {
        "facts": {"Size": sweep_size(sweep)} | maze_facts(sweep.sketch),
        "notes": [*failure_lines(sweep.results), *sweep.sketch.notes],
        "command": command_for(
            sweep.subject, sweep.plan.settings, sweep.folder, sweep.plan.seeds, sweep.time_limit
        ),
        "level": unsaved_level(sweep.subject, sweep.folder),
        "map": _map(Exhibit(sweep.subject).board),
        "ranking": ranking_table(sweep, SYMBOLS),
        "key": ranking_key(sweep),
        "pictures": sweep_pictures(sweep),
    }


def _map(board: Board) -> dict[str, Any]:
    return {
        "area": board.area,
        "legend": board.legend,
        "picture": board.picture(board.scale_for(_BOARD_PIXELS)),
    }


def _lookup(exhibit: TrainingExhibit) -> dict[str, Any]:
    board, values = exhibit.board, state_values(exhibit)
    scale, norm = board.scale_for(_BOARD_PIXELS), norm_of(list(values.values()))
    return {
        "map": {"area": board.area, "picture": board.picture(scale, value_pixels(board, values, scale))},
        "range": [number(norm.vmin or 0), number(norm.vmax or 0)],
        "colours": ", ".join(to_hex(PALETTE(share / 4)) for share in range(5)),
        "first": next(iter(exhibit.training.q_table))[0],
        "data": q_values(exhibit),
    }
