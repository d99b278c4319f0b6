"""The learners of a sweep, by name."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from ...agent.catalogue import entry_of
from ...agent.learner_code import Checksums, file_checksums
from ...agent.learners import find_learner
from ...agent.own_settings import Offer, offer_of
from ...missions.errors import MalmazeError
from ..resuming import Agent, agent_name, checksums_of


def named(given: Iterable[Agent]) -> dict[str, Agent]:
    agents: dict[str, Agent] = {}
    for each in given:
        if agents.setdefault(name := str(agent_name(each)), each) != each:
            raise MalmazeError(f"two different agents are both called {name}; rename one class")
    return agents


def usable_checksums(agents: Mapping[str, Agent]) -> dict[str, Checksums]:
    """A name that leads to no file is refused. One of several learners' files is not run here, so whatever is
    wrong in it fails its own rows."""
    checksums: dict[str, Checksums] = {}
    for name, agent in agents.items():
        if _is_left_unread(name, agents):
            checksums[name] = checksums_unread(name)
        else:
            find_learner(agent)
            checksums |= checksums_of({name: agent})
    return checksums


def offers_of(
    agents: Mapping[str, Agent], names: Collection[str], time_limit: float | None
) -> dict[str, Offer]:
    """What settings each learner has, as far as it matters for these names."""
    if not names:
        return {name: Offer({}, entry_of(name).has_rates) for name in agents}
    offers, unread = {}, []
    for name, agent in agents.items():
        if _is_left_unread(name, agents):
            unread.append(name)
        else:
            offers[name] = offer_of(name, find_learner(agent))
    if unread:
        from .isolation import offers_apart

        offers |= offers_apart(unread, time_limit)
    return {name: offers[name] for name in agents}


def _is_left_unread(name: str, agents: Mapping[str, Agent]) -> bool:
    return isinstance(agents[name], str) and len(agents) > 1 and bool(checksums_unread(name))


def checksums_unread(name: str) -> Checksums:
    """Of a learner's file, without importing it. Empty if the name is no file's."""
    module = name.rpartition(":")[0]
    if module.endswith(".py"):
        file = Path(module).resolve()
        return file_checksums(file, file.parent)
    folder = Path.cwd().resolve()
    return file_checksums(folder / f"{module}.py", folder) if module.isidentifier() else {}
