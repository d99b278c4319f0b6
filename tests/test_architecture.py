import ast
from importlib.util import resolve_name
from pathlib import Path

import malmaze

ROOT = Path(malmaze.__file__).parent
LAYERS = ["missions", "agent", "analysis"]


def imports_of(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    nodes = [
        node
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
    ]
    return [resolve_name("." * node.level + (node.module or ""), package) for node in nodes if node.level]


def test_imports_go_one_way():
    for index, layer in enumerate(LAYERS):
        used = {name.split(".")[1] for path in (ROOT / layer).rglob("*.py") for name in imports_of(path)}
        assert used == set(LAYERS[: index + 1])


def test_no_learner_imports_the_maze_or_the_exact_solver():
    learners = [*(ROOT / "agent/explorer").glob("*.py"), ROOT / "agent/tabular.py"]
    used = {name.split(".")[-1] for path in learners for name in imports_of(path)}
    assert "movement" in used and not used & {"maze", "solver", "simulator", "loading", "grading"}
