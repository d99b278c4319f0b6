"""The learners of a sweep, by name."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ...agent.learner_code import Checksums, file_checksums
from ...agent.learners import find_learner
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
        if isinstance(agent, str) and len(agents) > 1 and (found := checksums_unread(name)):
            checksums[name] = found
        else:
            find_learner(agent)
            checksums |= checksums_of({name: agent})
    return checksums


def checksums_unread(name: str) -> Checksums:
    """Of a learner's file, without importing it. Empty if the name is no file's."""
    module = name.rpartition(":")[0]
    if module.endswith(".py"):
        file = Path(module).resolve()
        return file_checksums(file, file.parent)
    folder = Path.cwd().resolve()
    return file_checksums(folder / f"{module}.py", folder) if module.isidentifier() else {}
