"""Which pictures are made of which sources, and where they go."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from ..experiments.files import explaining
from ..experiments.folders import new_folder
from ..experiments.logs import Log
from ..experiments.results import Training
from ..missions.errors import MalmazeError
from .animations import discovery_gif, route_gif
from .curves import comparison_figure, worth_comparison_figure
from .exhibit import TrainingExhibit
from .figures import FORMATS, encoded, house_style
from .heat_maps import heat_maps
from .maps import route_figure
from .paths import paths_figure
from .progress import reward_figure, steps_figure
from .ranking import Sweep, Sweeps
from .saving import save_all, signed
from .sources import Source, one_by_one
from .value_maps import policy_figure, q_figure, value_figure
from .views import view_figure


class Picture(NamedTuple):
    name: str
    description: str  # for those who cannot see it
    figure: Figure


def figures_of(given: Sequence[Source | Sweeps]) -> dict[str, Figure]:
    sources = one_by_one(given)
    with house_style():
        return {each.name: each.figure for each in _pictures(sources, exhibits_of(sources))}


def save_pictures(given: Sequence[Source | Sweeps], out: Path | None, format: str = "png") -> list[Path]:
    if (format := str(format).lower().lstrip(".")) not in FORMATS:
        raise MalmazeError(f"there is no format {format!r}; use {', '.join(FORMATS)}")
    sources, files = one_by_one(given), {}
    exhibits = exhibits_of(sources)
    with house_style():
        for picture in _pictures(sources, exhibits):
            content = encoded(picture.figure, format)
            files[f"{picture.name}.{format}"] = signed(content) if format == "svg" else content
    if exhibits and len(sources) == 1:
        if exhibits[0].route:
            files["route.gif"] = route_gif(exhibits[0])
        files["discovery.gif"] = discovery_gif(exhibits[0])
    folder = destination(given, out, "plots")
    save_all({folder / name: content for name, content in files.items()})
    return [folder / name for name in files]


def destination(sources: Sequence[Source | Sweeps], out: Path | None, stem: str) -> Path:
    """A lone source's own folder, unless another is asked for."""
    own = sources[0].folder if len(sources) == 1 else None
    folder = out or own or new_folder(stem)
    if folder.is_file():
        raise MalmazeError(f"{folder} is a file; give --out a folder, or for a report a name with .html")
    with explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def exhibits_of(sources: Sequence[Source]) -> list[TrainingExhibit]:
    """Of the trainings among the sources. Refuses a source that has nothing to draw."""
    for source in sources:
        if isinstance(source, Training) and not source.history:
            raise MalmazeError(
                f"{source.folder}: no run is finished yet; go on with: malmaze resume {source.folder}"
            )
        if isinstance(source, Log) and not (source.rewards or source.paths):
            raise MalmazeError(f"{source.folder}: no mission of {source.name} came to an end")
    return [TrainingExhibit(each) for each in sources if isinstance(each, Training)]


def _pictures(sources: Sequence[Source], exhibits: Sequence[TrainingExhibit]) -> Iterator[Picture]:
    yield from overview(sources, exhibits)
    for number, source in enumerate(sources, 1):
        if isinstance(source, Sweep):
            prefix = f"{number}-" if len(sources) > 1 else ""
            yield from (each._replace(name=prefix + each.name) for each in sweep_pictures(source))
    if exhibits and len(sources) == 1:
        yield from training_pictures(exhibits[0])


def overview(sources: Sequence[Source], exhibits: Sequence[TrainingExhibit]) -> Iterator[Picture]:
    drawn = [each for each in sources if not isinstance(each, Log) or each.rewards]
    if drawn and (len(sources) > 1 or not exhibits):
        yield Picture("curves", "The reward of each run, for each learner", comparison_figure(sources))
    if len(exhibits) > 1:
        yield Picture("worth", "What each training had learned, by run", worth_comparison_figure(exhibits))
    for number, source in enumerate(sources, 1):
        if isinstance(source, Log) and any(source.paths):
            name = f"{number}-paths" if len(sources) > 1 else "paths"
            yield Picture(name, f"The paths of {source.name}", paths_figure(source))


def sweep_pictures(sweep: Sweep) -> Iterator[Picture]:
    for measure, figure in heat_maps(sweep):
        yield Picture(measure, f"Heat maps of {measure.replace('_', ' ')}", figure)


def training_pictures(exhibit: TrainingExhibit, has_player: bool = False) -> Iterator[Picture]:
    """A page with a player shows the route and the values in that, and needs no picture of them."""
    if not has_player:
        yield Picture("route", "The maze and the learned route", route_figure(exhibit))
    worth = exhibit.worth
    found = f"at its last value from run {worth.found:,} on" if worth.found else "without a route in the end"
    yield Picture(
        "rewards", f"The reward of each run, and of the {worth.label}, {found}", reward_figure(exhibit)
    )
    yield Picture("steps", "The steps of each run, and the success rate", steps_figure(exhibit.training))
    if exhibit.maze:
        yield Picture("view", "The maze and the route in three dimensions", view_figure(exhibit))
    if exhibit.training.q_table:
        yield Picture("policy", "The greedy policy, as an arrow in each cell", policy_figure(exhibit))
        if not has_player:
            yield Picture("values", "State values", value_figure(exhibit))
        yield Picture("q_table", "The Q-table", q_figure(exhibit))
