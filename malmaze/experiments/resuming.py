"""Making sure that saved work is carried on by the learner that began it."""

from collections.abc import Mapping
from pathlib import Path

from ..agent.learner_code import Checksums
from ..agent.learners import LEARNERS, LearnerClass, Pinned, learner_checksums, require_unedited
from ..missions.errors import MalmazeError
from .folders import MANIFEST, read_manifest, write_json

Agent = str | LearnerClass


def checksums_of(agents: Mapping[str, Agent]) -> dict[str, Checksums]:
    return {name: found for name, agent in agents.items() if (found := learner_checksums(agent))}


def pinned(agents: Mapping[str, Agent], checksums: Mapping[str, Checksums]) -> dict[str, Agent]:
    """For a sweep's workers. A class is sent as it is."""
    return {
        name: Pinned(name, checksums[name]) if isinstance(agent, str) and name in checksums else agent
        for name, agent in agents.items()
    }


def require_same_class(name: str, agent: LearnerClass) -> None:
    class_name = getattr(LEARNERS.get(name), "__qualname__", name.rpartition(":")[2])
    given = getattr(agent, "__qualname__", class_name)
    if given.rpartition(".")[2] != class_name.rpartition(".")[2]:
        raise MalmazeError(f"this training began with agent {name}, not {given}; give that class")


def require_same_code(folder: Path, now: Mapping[str, Checksums], begun: set[str]) -> None:
    """Only the agents in `begun` have saved work. The others may have been mended, and that is recorded."""
    manifest = read_manifest(folder)
    recorded = {name: checksums for name, checksums in now.items() if name in manifest.learners}
    for name in sorted(begun & set(recorded)):
        require_unedited(name, manifest.learners[name], now[name])
    if manifest.learners | recorded != manifest.learners:
        manifest.learners |= recorded
        write_json(folder / MANIFEST, manifest)
