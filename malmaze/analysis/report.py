"""One HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from ..experiments.logs import Log
from ..experiments.results import Training
from ..missions.model.top_view import ZOMBIE_COLOUR
from .figures import house_style
from .gallery import destination, overview, sweep_pictures, training_pictures
from .ranking import Sweep, Sweeps
from .reproduction import command_for
from .saving import save_all, signed
from .sources import Source, one_by_one
from .summaries import maze_facts, training_facts
from .sweep_summary import failure_lines, ranking_key, ranking_table, sweep_size
from .wording import SYMBOLS, number

_MOST_RUNS, _MOST_STEPS = 5_000, 1_000_000  # on one slider


def save_report(given: Sequence[Source | Sweeps], out: Path | None) -> Path:
    """`out` is the page's name if it ends in .html, and otherwise a folder for report.html."""
    sources = one_by_one(given)
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    templates.filters["embedded"] = lambda content: "data:image/png;base64," + b64encode(content).decode()
    with house_style():
        curves = list(overview(sources))
        sections = [_section(each) for each in sources if not isinstance(each, Log)]
    title = ", ".join(
        dict.fromkeys(each.name if isinstance(each, Log) else each.sketch.name for each in sources)
    )
    page = templates.get_template("report.html").render(title=title, curves=curves, sections=sections)
    is_page = out is not None and out.suffix.lower() in (".html", ".htm")
    path = destination(given, out.parent if out and is_page else out, "report") / (
        out.name if out and is_page else "report.html"
    )
    save_all({path: signed(page.encode(errors="replace"))})
    return path


def _section(source: Training | Sweep) -> dict[str, Any]:
    maze, view = source.sketch, source.sketch.view
    Image.fromarray(view.pixels(max(1, 600 // view.area.longer_side))).save(ground := BytesIO(), "PNG")
    section: dict[str, Any] = {
        "ground": ground.getvalue(),
        "area": view.area,
        "legend": {meaning: view.colours[tile] for tile, meaning in view.meanings.items()}
        | ({"zombie": ZOMBIE_COLOUR} if maze.patrols and isinstance(source, Training) else {}),
        "ranking": None,
        "runs": None,
    }
    if isinstance(source, Training):
        return section | {
            "heading": f"{source.agent} on {maze.name}, seed {source.seed}",
            "facts": training_facts(source) | maze_facts(maze),
            "notes": source.notes,
            "command": command_for(source.subject, [source.settings], source.folder),
            "runs": _runs(source),
            "pictures": list(training_pictures(source, view)),
        }
    return section | {
        "heading": f"Sweep on {maze.name}",
        "facts": {"Size": sweep_size(source)} | maze_facts(maze),
        "notes": [*failure_lines(source.results), *maze.notes],
        "command": command_for(
            source.subject, source.plan.settings, source.folder, source.plan.seeds, source.time_limit
        ),
        "ranking": ranking_table(source, SYMBOLS),
        "key": ranking_key(source),
        "pictures": list(sweep_pictures(source)),
    }


def _runs(training: Training) -> dict[str, Any]:
    stride = ceil(max(training.runs / _MOST_RUNS, training.steps / _MOST_STEPS))
    best = 1 + max(
        range(training.runs),
        key=lambda n: (training.history[n].ending == training.sketch.success, training.rewards[n]),
    )
    numbers = sorted({*range(1, training.runs, stride), training.runs, best})
    shown = []
    for count in numbers:
        run = training.history[count - 1]
        path = training.path_of(count)
        points = " ".join(f"{x},{z}" for x, _, z in path)
        zombies = [[x, z] for x, _, z in training.sketch.zombies_at(len(run.moves))[:50]]
        shown.append([count, number(run.reward), run.ending, len(run.moves), points, zombies])
    return {"total": training.runs, "shown": shown, "best": 1 + numbers.index(best)}
