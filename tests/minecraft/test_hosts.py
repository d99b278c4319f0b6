"""What goes wrong before Malmo's genuine bindings are reached. These tests need none."""

import sys
from pathlib import Path

import pytest
from commands import refusal

LIVE = ["solve", "level1", "--live", "127.0.0.1:1", "--binding", "malmo"]


@pytest.mark.parametrize("python", [sys.executable, "no-such-python"], ids=["without the module", "missing"])
def test_a_python_that_cannot_load_the_bindings_is_named(monkeypatch, python):
    monkeypatch.setenv("MALMAZE_MALMO_PYTHON", python)
    message = refusal(*LIVE)
    assert f"{python} cannot load" in message and "set MALMAZE_MALMO_PYTHON" in message


def test_a_mission_that_the_bindings_refuse_is_not_put_down_to_the_client(monkeypatch):
    Path("MalmoPython.py").write_text("def MissionSpec(*_): raise RuntimeError('Schema file not found')")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    monkeypatch.delenv("MALMAZE_MALMO_PYTHON", raising=False)
    assert "cannot read the mission: Schema file not found" in refusal(*LIVE)
