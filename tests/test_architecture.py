import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import malmaze

ROOT = Path(malmaze.__file__).parent
LAYERS = [
    *("missions.world", "missions.engine", "missions.model", "missions.formats"),
    *("minecraft", "agent", "experiments", "analysis"),
]
EVERYWHERE = ("malmaze.missions.errors.", "malmaze.missions.limits")
# Modules that know the map or its solution, and their names that other modules could pass on.
HIDDEN_FROM_LEARNERS = {
    *("maze", "exact_solver", "simulator", "formats", "evaluation", "experiments"),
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
    return next((layer for layer in LAYERS if f"{name}.".startswith(f"malmaze.{layer}.")), None)


def is_hidden_from_learners(name):
    if name.startswith(EVERYWHERE):
        return False
    return layer_of(name) is None or not HIDDEN_FROM_LEARNERS.isdisjoint(name.split("."))


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    names = [name for path in ROOT.joinpath(*layer.split(".")).rglob("*.py") for name in imports_of(path)]
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    assert names
    assert not [name for name in names if layer_of(name) not in allowed and not name.startswith(EVERYWHERE)]


def test_no_learner_imports_the_maze_or_the_exact_solver():
    learners = [
        *(ROOT / "agent/explorer").rglob("*.py"),
        ROOT / "agent/q_learning.py",
        ROOT / "agent/update_rules.py",
    ]
    used = {name for path in learners for name in imports_of(path)}
    assert "malmaze.missions.model.rules.Rules" in used
    assert not list(filter(is_hidden_from_learners, used))


@pytest.mark.parametrize(
    "source",
    [
        "from ...missions.model import exact_solver",
        "from ...missions.model.exact_solver import tidy",
        "from malmaze.missions.model import rules, exact_solver as helper",
        "import os, malmaze.missions.model.exact_solver",
        "import malmaze",
        "from ... import api",
        "from ..settings import Maze",
        "def late():\n    from .. import evaluation",
    ],
)
def test_every_spelling_of_an_import_is_seen(source):
    assert any(map(is_hidden_from_learners, imports_in(source, "malmaze.agent.explorer")))
