"""The examples that need no torch."""

import json
import subprocess
import sys
from pathlib import Path

from commands import output

EXAMPLES = Path(__file__).parent.parent / "examples"


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_starter_learner_finds_the_best_route():
    learner = EXAMPLES / "starter_learner.py"
    assert python(learner) == "Its route pays 81, and the best pays 81.\n"
    assert json.loads(output("solve", "level1", "--agent", f"{learner}:Starter", "--json"))["reward"] > 0


def test_the_malmo_script_reaches_its_goal():
    assert python("-m", "malmaze", "run", EXAMPLES / "wall_follower.py") == "The mission paid 78.\n"


def test_the_notebook_runs_from_top_to_bottom():
    cells = json.loads((EXAMPLES / "tour.ipynb").read_text(encoding="utf-8"))["cells"]
    printed = python(
        "-c", "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    )
    assert "The plan pays 81, and the best route pays 81." in printed and "Acting at random" in printed
