"""Making sure that saved work is carried on by the learner that began it."""

from collections.abc import Mapping
from functools import partial

from ..agent.catalogue import BUILT_IN
from ..agent.learner_code import Checksums
from ..agent.learners import LearnerClass, Pinned, learner_checksums, learner_name, require_unedited
from ..missions.errors import MalmazeError
from .manifests import Manifest

Agent = str | LearnerClass


def agent_name(agent: Agent | None) -> str | None:
    """The arguments of a functools.partial are part of its name."""
    if not isinstance(agent, partial):
        return learner_name(agent)
    arguments = [*map(repr, agent.args), *(f"{name}={value!r}" for name, value in agent.keywords.items())]
    return f"{learner_name(agent.func)}({', '.join(arguments)})"


def checksums_of(agents: Mapping[str, Agent]) -> dict[str, Checksums]:
    code = {name: agent.func if isinstance(agent, partial) else agent for name, agent in agents.items()}
    return {name: found for name, agent in code.items() if (found := learner_checksums(agent))}


def pinned(agents: Mapping[str, Agent], checksums: Mapping[str, Checksums]) -> dict[str, Agent]:
    """For a sweep's workers. A class is sent as it is."""
    return {
        name: Pinned(name, checksums[name]) if isinstance(agent, str) and name in checksums else agent
        for name, agent in agents.items()
    }


def require_same_class(name: str, agent: LearnerClass) -> None:
    if isinstance(agent, partial) or name.endswith(")"):
        if agent_name(agent) != name:
            raise MalmazeError(
                f"this training began with agent {name}, not {agent_name(agent)}; give that one"
            )
        return
    class_name = (BUILT_IN[name].place if name in BUILT_IN else name).rpartition(":")[2]
    given = getattr(agent, "__qualname__", class_name)
    if given.rpartition(".")[2] != class_name.rpartition(".")[2]:
        raise MalmazeError(f"this training began with agent {name}, not {given}; give that class")


def require_same_code(manifest: Manifest, now: Mapping[str, Checksums], begun: set[str]) -> None:
    """Only the agents in `begun` have saved work. The others may have been mended, which is noted."""
    recorded = {name: checksums for name, checksums in now.items() if name in manifest.learners}
    for name in sorted(begun & set(recorded)):
        require_unedited(name, manifest.learners[name], now[name])
    manifest.learners = manifest.learners | recorded
