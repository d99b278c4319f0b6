"""Mazes and results as a notebook shows them: a picture and a few facts, with no script."""

from ..experiments.results import Training
from ..experiments.routes import BestRoute
from ..experiments.sketch import Subject
from ..missions.model.maze import Maze
from .curves import comparison_figure
from .exhibit import Exhibit, TrainingExhibit
from .figures import house_style
from .gallery import Picture
from .labels import level_label
from .maps import route_figure
from .pages import rendered
from .progress import reward_figure
from .ranking import Sweep, Sweeps
from .sources import one_by_one
from .summaries import maze_facts, training_facts
from .sweep_summary import failure_lines, ranking_table
from .wording import SYMBOLS, reward_text

_MOST_ROWS = 10


def html_of(shown: Maze | BestRoute | Training | Sweep | Sweeps) -> str:
    with house_style():
        if isinstance(shown, Sweep | Sweeps):
            return _sweeps_html(shown)
        if isinstance(shown, Maze):
            exhibit = Exhibit(Subject(shown.source, shown))
            facts = maze_facts(exhibit.sketch)
        elif isinstance(shown, BestRoute):
            exhibit = Exhibit(shown.subject, shown)
            facts = {"Reward": reward_text(exhibit.sketch, shown.reward), "Steps": f"{len(shown.actions):,}"}
        else:
            exhibit, facts = TrainingExhibit(shown), training_facts(shown)
        pictures = [Picture("route", "The maze from above", route_figure(exhibit))]
        if isinstance(exhibit, TrainingExhibit) and exhibit.training.history:
            pictures.append(Picture("rewards", "The reward by run", reward_figure(exhibit)))
        return rendered("notebook.html", facts=facts, notes=shown.notes, pictures=pictures, rankings=[])


def _sweeps_html(shown: Sweep | Sweeps) -> str:
    rankings = []
    for sweep in shown.sweeps if isinstance(shown, Sweeps) else [shown]:
        caption, count = level_label(sweep.sketch), len(sweep.results)
        if count > _MOST_ROWS:
            caption += f": the best {_MOST_ROWS} of {count:,} settings"
        rankings.append((caption, ranking_table(sweep, SYMBOLS)[: 1 + _MOST_ROWS]))
    pictures = [Picture("curves", "Reward curves", comparison_figure(one_by_one([shown])))]
    notes = failure_lines(shown.results)
    return rendered("notebook.html", facts={}, notes=notes, pictures=pictures, rankings=rankings)
