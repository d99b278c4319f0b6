"""Which pictures are made of which sources, and where they go."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..experiments.folders import explaining, new_folder
from ..experiments.logs import Log
from ..experiments.results import Training
from ..missions.errors import MalmazeError
from ..missions.model.top_view import TopView
from .animations import discovery_gif, route_gif
from .curves import comparison_figure, reward_figure
from .figures import house_style, png
from .heat_maps import heat_maps
from .maps import q_figure, route_figure, value_figure
from .paths import paths_figure
from .ranking import Sweep, Sweeps
from .saving import save_all
from .sources import Source, one_by_one


class Picture(NamedTuple):
    name: str
    description: str
    content: bytes


def save_pictures(given: Sequence[Source | Sweeps], out: Path | None) -> list[Path]:
    sources = one_by_one(given)
    with house_style():
        pictures = [*overview(sources)]
        for number, source in enumerate(sources, 1):
            if isinstance(source, Sweep):
                prefix = f"{number}-" if len(sources) > 1 else ""
                pictures += [each._replace(name=prefix + each.name) for each in sweep_pictures(source)]
            elif isinstance(source, Training) and len(sources) == 1:
                view = source.sketch.view
                pictures += [*training_pictures(source, view), *_animations(source, view)]
    folder = destination(given, out, "plots")
    save_all({folder / picture.name: picture.content for picture in pictures})
    return [folder / picture.name for picture in pictures]


def destination(sources: Sequence[Source | Sweeps], out: Path | None, stem: str) -> Path:
    """A lone source's own folder, unless another is asked for."""
    own = sources[0].folder if len(sources) == 1 else None
    folder = out or own or new_folder(stem)
    if folder.is_file():
        raise MalmazeError(f"{folder} is a file; give --out a folder, or for a report a name with .html")
    with explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def overview(sources: Sequence[Source]) -> Iterator[Picture]:
    for source in sources:
        if isinstance(source, Training) and not source.history:
            raise MalmazeError(
                f"{source.folder}: no run is finished yet; go on with: malmaze resume {source.folder}"
            )
        if isinstance(source, Log) and not (source.rewards or source.paths):
            raise MalmazeError(f"{source.folder}: no mission of {source.name} came to an end")
    drawn = [each for each in sources if not isinstance(each, Log) or each.rewards]
    if drawn and (len(sources) > 1 or not isinstance(sources[0], Training)):
        yield Picture("curves.png", "Reward curves", png(comparison_figure(sources)))
    for number, source in enumerate(sources, 1):
        if isinstance(source, Log) and any(source.paths):
            name = f"{number}-paths.png" if len(sources) > 1 else "paths.png"
            yield Picture(name, f"The paths of {source.name}", png(paths_figure(source)))


def sweep_pictures(sweep: Sweep) -> Iterator[Picture]:
    for measure, figure in heat_maps(sweep):
        yield Picture(f"{measure}.png", f"Heat maps of {measure.replace('_', ' ')}", png(figure))


def training_pictures(training: Training, view: TopView) -> Iterator[Picture]:
    yield Picture("route.png", "The maze and the learned route", png(route_figure(training, view)))
    yield Picture("rewards.png", "The reward of each run", png(reward_figure(training)))
    if training.q_table:
        yield Picture("values.png", "State values", png(value_figure(training, view)))
        yield Picture("q_table.png", "The Q-table", png(q_figure(training, view)))


def _animations(training: Training, view: TopView) -> Iterator[Picture]:
    if training.actions:
        yield Picture("route.gif", "The learned route", route_gif(training, view))
    yield Picture("discovery.gif", "The map being discovered", discovery_gif(training, view))
