"""Setting up a training, which may go on from a saved one.

What a learner knows is never saved as such. It is taken through the saved runs again, which works for every
learner. The new folder keeps a copy of those runs, so it resumes without the folder that they came from.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..agent.learners import LearnerClass, find_learner
from ..agent.own_settings import offer_of, require_known
from ..agent.settings import RATES, Settings, Value, default_agent, settings_for
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from .files import damaged, read_json, write_json
from .manifests import Manifest, manifest_for, read_manifest
from .resuming import Agent, agent_name, checksums_of, require_same_class, require_same_code
from .run_files import read_history
from .saved_levels import read_maze
from .sketch import printable
from .training import Stage

EARLIER = "earlier.json"
Chosen = Mapping[str, float | None]


def plan_training(
    maze: Maze, agent: Agent | None, given: Mapping[str, Value], chosen: Chosen, start_from: Path | None
) -> tuple[Manifest, LearnerClass, list[Stage]]:
    """`given` is what --set gave, and `chosen` the other settings, with None for those left out."""
    manifest, earlier = manifest_for(maze), list[Stage]()
    name = agent_name(agent) or default_agent(maze)
    if start_from:
        earlier = _stages_to_go_on_from(start_from, manifest, agent)
        name = earlier[-1].settings.agent
        given, chosen = _with_inherited(maze, earlier[-1].settings, given, chosen)
    checksums, learner_class = checksums_of({name: agent or name}), find_learner(agent or name)
    offer = offer_of(name, learner_class)
    require_known(given, {name: offer})
    settings = offer.settings(maze, name, given, **chosen)
    if start_from:
        settings = replace(settings, start_from=printable(str(start_from)))
    return replace(manifest, settings=settings, learners=checksums), learner_class, earlier


def save_stages(folder: Path, stages: Sequence[Stage]) -> None:
    if stages:
        write_json(folder / EARLIER, stages)


def read_stages(folder: Path, manifest: Manifest) -> list[Stage]:
    assert manifest.settings
    if not manifest.settings.start_from:
        return []
    if not (stages := read_json(folder / EARLIER, list[Stage])):
        raise damaged(folder / EARLIER, "it is empty")
    return stages


def _stages_to_go_on_from(folder: Path, new: Manifest, agent: Agent | None) -> list[Stage]:
    saved = read_manifest(folder)
    if not isinstance(saved, Manifest) or not saved.settings:
        raise MalmazeError(f"{folder} holds no single training; give --from a folder that solve has made")
    if replace(manifest_for(read_maze(folder, saved)), name=new.name, level=new.level) != new:
        raise MalmazeError(
            f"{folder} was trained on another maze: {saved.level} as it was then, with slip "
            f"{saved.slip:g} and mistime {saved.mistime:g}; give the same level and changes"
        )
    name = saved.settings.agent
    if isinstance(agent, str) and agent != name:
        raise MalmazeError(f"{folder} was trained by agent {name}, not {agent}; leave --agent out")
    if agent and not isinstance(agent, str):
        require_same_class(name, agent)
    require_same_code(saved, checksums_of({name: agent or name}), {name})
    if not (runs := read_history(folder)):
        raise MalmazeError(f"{folder} has no runs yet; go on with: malmaze resume {folder}")
    return [*read_stages(folder, saved), Stage(saved.settings, runs)]


def _with_inherited(
    maze: Maze, then: Settings, given: Mapping[str, Value], chosen: Chosen
) -> tuple[Mapping[str, Value], Chosen]:
    """Whatever is left out stays as it was, but for the seed and the number of runs."""
    if not then.has_rates:
        chosen = {**chosen, **dict.fromkeys(RATES)}
    unnamed = settings_for(maze, then.agent, dict(then.extra))
    inherited: dict[str, float | None] = {"sight": chosen["sight"] or then.sight}
    given = {name: value for name, value in then.extra if chosen.get(name) is None} | dict(given)
    for name in RATES:
        # Naming epsilon turns off the schedule that a random start has by default.
        was_named = name != "epsilon" or (then.epsilon, then.epsilon_decay) != (
            unnamed.epsilon,
            unnamed.epsilon_decay,
        )
        if was_named and chosen[name] is None and name not in given:
            inherited[name] = getattr(then, name)
    return given, {**chosen, **inherited}
