"""The compiled loop's file: when it is trusted, and what happens without one."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from commands import run

import malmaze
from malmaze.agent import code_cache, compiling, machine_code


class Sum(NamedTuple):
    terms: np.ndarray
    factor: float


def make_loop(unpack):
    def add_up(words):
        job, first, result = unpack(words)
        for row in range(first, len(job.terms)):
            result[0] += job.factor * job.terms[row, 1]
        return True

    return add_up


@pytest.fixture
def is_compiled_again(monkeypatch, tmp_path):
    """A function that calls a small loop as a new process would, with a cache of its own."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def call():
        made, result = [], np.zeros(1)
        monkeypatch.setattr(machine_code, "_loaded", {})
        job = Sum(np.arange(12, dtype=np.int16).reshape(4, 3), -0.5)
        machine_code.run("sum", lambda unpack: made.append(1) or make_loop(unpack), job, 1, result)
        assert result[0] == -0.5 * (4 + 7 + 10)
        return bool(made)

    return call


def test_a_file_is_used_only_if_it_is_whole_and_up_to_date(is_compiled_again, monkeypatch):
    assert is_compiled_again() and not is_compiled_again()
    (file,) = Path("cache").glob("*/*.bin")
    for damaged in (file.read_bytes()[:-100], b""):
        file.write_bytes(damaged)
        assert is_compiled_again() and not is_compiled_again()
    monkeypatch.setattr(machine_code, "checksum_of_sources", lambda: 1)
    assert is_compiled_again() and not is_compiled_again()


def test_processors_that_share_a_folder_have_a_file_each(is_compiled_again, monkeypatch):
    ours = machine_code.processor()
    for is_first in (True, False):
        for each in (ours, ours._replace(name="generic", features="")):
            monkeypatch.setattr(machine_code, "processor", lambda each=each: each)
            assert is_compiled_again() == is_first


def test_no_folder_is_needed(is_compiled_again):
    Path("cache").write_text("no folder can be made here")
    assert is_compiled_again() and is_compiled_again()


def test_code_that_calls_on_python_is_run_but_not_kept(is_compiled_again, monkeypatch):
    monkeypatch.setitem(compiling.OPTIONS, "boundscheck", True)
    assert is_compiled_again() and not list(Path("cache").glob("*/*.bin"))


@pytest.mark.parametrize("file", ["agent/update_rules.py", "missions/model/step.py", "missions/model/rng.py"])
def test_an_edit_to_what_a_loop_inlines_is_noticed(file, monkeypatch):
    edited, read = Path(malmaze.__file__).parent / file, Path.read_bytes
    before = code_cache.checksum_of_sources.__wrapped__()
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path == edited))
    assert code_cache.checksum_of_sources.__wrapped__() != before


def test_of_two_commands_one_compiles_and_any_processor_gives_the_same_result(tmp_path):
    """Level 4 has more than eight actions, for which x86 has an instruction of its own."""
    variables = {"NUMBA_CACHE_DIR": tmp_path, "NUMBA_CPU_NAME": "generic", "PYTHONPROFILEIMPORTTIME": "1"}

    def sweep(folder):
        done = run("sweep", "level4", "--seeds", 9, "--runs", 50, "--out", folder, env=os.environ | variables)
        assert done.returncode == 0, done.stderr
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    with ThreadPoolExecutor() as threads:
        imports = list(threads.map(sweep, "ab"))
    assert sorted("numba" in each for each in imports) == [False, True]
    native = malmaze.sweep("level4", seeds=9, runs=50).results
    assert malmaze.read_folder("a").results == malmaze.read_folder("b").results == native


def test_numbas_switch_for_debugging_leaves_the_work_to_python(monkeypatch):
    compiled = malmaze.sweep("level3", seeds=3, runs=20).results
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setattr(machine_code, "run", None)
    assert malmaze.sweep("level3", seeds=3, runs=20, jobs=1).results == compiled
