import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import malmaze

ROOT = Path(malmaze.__file__).parent
LAYERS = ["missions", "agent", "analysis"]
# Modules that know the map or its solution, and their names that other modules could pass on.
HIDDEN_FROM_LEARNERS = {
    *("maze", "solver", "simulator", "loading", "grading"),
    *("Maze", "World", "Transitions", "Simulator", "solve_exactly", "best_route", "load"),
}


def imports_in(source, package):
    """The full name of all that is imported from malmaze, in any spelling and at any depth of the file."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return [name for name in names if name.split(".")[0] == "malmaze"]


def imports_of(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    return imports_in(path.read_text(encoding="utf-8"), package)


def layer_of(name):
    return name.removeprefix("malmaze.").split(".")[0]


def is_hidden_from_learners(name):
    return layer_of(name) not in LAYERS or not HIDDEN_FROM_LEARNERS.isdisjoint(name.split("."))


def test_imports_go_one_way():
    for index, layer in enumerate(LAYERS):
        used = {layer_of(name) for path in (ROOT / layer).rglob("*.py") for name in imports_of(path)}
        assert used == set(LAYERS[: index + 1])


def test_no_learner_imports_the_maze_or_the_exact_solver():
    learners = [*(ROOT / "agent/explorer").rglob("*.py"), ROOT / "agent/tabular.py"]
    used = {name for path in learners for name in imports_of(path)}
    assert "malmaze.missions.rules.Rules" in used
    assert not list(filter(is_hidden_from_learners, used))


@pytest.mark.parametrize(
    "source",
    [
        "from ...missions import solver",
        "from ...missions.solver import tidy",
        "from malmaze.missions import rules, solver as helper",
        "import os, malmaze.missions.solver",
        "import malmaze",
        "from ... import api",
        "from ..settings import Maze",
        "def late():\n    from .. import grading",
    ],
)
def test_every_spelling_of_an_import_is_seen(source):
    assert any(map(is_hidden_from_learners, imports_in(source, "malmaze.agent.explorer")))
