"""The learners of a sweep, by name."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ...agent.learner_code import Checksums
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
    """A name that leads to no file is refused. A file that cannot be imported will fail its own rows."""
    checksums: dict[str, Checksums] = {}
    for name, agent in agents.items():
        try:
            find_learner(agent)
            checksums |= checksums_of({name: agent})
        except MalmazeError:
            module = name.rpartition(":")[0]
            file = module if module.endswith(".py") else module.replace(".", "/") + ".py"
            if len(agents) == 1 or not Path(file).is_file():
                raise
        except (Exception, SystemExit):
            continue
    return checksums
