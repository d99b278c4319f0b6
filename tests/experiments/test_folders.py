import json
import os
import shutil
import signal
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from commands import MALMAZE, refusal, result, saved_runs, started, wait_until
from hypothesis import given
from hypothesis import strategies as st

import malmaze
from malmaze.experiments.folders import locked

FIXTURES = Path(__file__).parents[1] / "fixtures"
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in Path(folder).rglob("[!.]*")
        if path.is_file()
    }


def interrupt(folder, keep_bytes):
    for name in ("result.json", "q_table.csv", "policy.csv"):
        Path(folder, name).unlink()
    os.truncate(Path(folder, "runs.csv"), keep_bytes)


def test_a_folder_holds_the_whole_training():
    training = malmaze.solve("level5", "q", runs=30, slip=0.1, seed=4, out="run")
    saved = malmaze.read_folder("run")
    for name in ("result", "history", "q_table", "choices", "settings"):
        assert getattr(saved, name) == getattr(training, name)
    assert saved.maze.slip == 0.1 and json.loads(Path("run/malmaze.json").read_text())["format"] == 2


def test_an_existing_folder_is_never_overwritten():
    malmaze.solve("level1", out="run")
    before = contents("run")
    assert "never overwritten" in refusal("solve", "level2", "--out", "run")
    assert "never overwritten" in refusal("sweep", "level2", "--out", "run/runs.csv")
    assert contents("run") == before
    assert [malmaze.solve("level1", out=True).folder.name for _ in range(2)] == [
        "level1-explorer-1",
        "level1-explorer-2",
    ]


@pytest.mark.parametrize(
    ("options", "shares"),
    [
        ({"level": "level4"}, (0, 0.01, 0.5, 1)),
        ({"level": "level4", "slip": 0.2}, (0.01, 0.5)),
        ({"level": "level5", "agent": "sarsa", "runs": 50, "mistime": 0.3}, (0, 0.5, 1)),
        ({"level": "level3", "agent": "q", "runs": 20_000}, (0, 0.01, 0.5, 1)),
    ],
    ids=str,
)
def test_resume_from_any_byte_gives_the_unbroken_folder(options, shares):
    malmaze.solve(**options, out="run")
    whole = contents("run")
    for share in shares:
        interrupt("run", int(share * len(whole["runs.csv"])))
        malmaze.resume("run")
        assert contents("run") == whole


def test_resume_keeps_the_runs_of_a_learner_that_never_does_the_same_twice():
    class Restless:
        def __init__(self, rules, settings):
            pass

        def act(self, observation):
            return os.urandom(1)[0] % 8

        def learn(self, before, action, reward, after):
            pass

    first = malmaze.solve("level1", Restless, runs=40, out="run")
    interrupt("run", Path("run/runs.csv").stat().st_size // 2)
    kept = saved_runs(Path("run"))
    again = malmaze.resume("run", Restless)
    assert kept > 5 and again.history[:kept] == first.history[:kept] and again.runs == 40


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_resume_after_a_signal(stop, client):
    with started(*MALMAZE, "solve", "level4", "--live", client, "--out", "run") as process:
        wait_until(lambda: saved_runs(Path("run")) >= 10)
        assert "in use by another" in refusal("resume", "run")
        process.send_signal(getattr(signal, stop))
        message = process.communicate()[1]
    assert stop == "SIGKILL" or (process.returncode == 130 and "malmaze resume run" in message)
    assert not Path("run/result.json").exists()
    assert malmaze.resume("run").result == malmaze.solve("level4").result == malmaze.resume("run").result


@posix_only
def test_a_full_disk_loses_no_finished_run():
    import resource

    def allow_little():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    message = refusal("solve", "level3", "--agent", "q", "--out", "run", preexec_fn=allow_little)
    assert "steps.csv" in message and "malmaze resume run" in message and saved_runs(Path("run")) > 3
    assert result("resume", "run")["rewards"] == malmaze.solve("level3", "q").rewards


def test_a_folder_that_cannot_be_made_is_refused():
    Path("file").touch()
    assert "file" in refusal("solve", "level1", "--out", "file/run")


def test_a_finished_folder_opens_while_another_process_holds_it():
    malmaze.solve("level1", out="run")
    with locked(Path("run")):
        assert result("resume", "run")["reward"] == 90


def test_a_newer_format_is_refused_untouched():
    Path("run").mkdir()
    Path("run/malmaze.json").write_text('{"format": 3, "all": "different"}')
    assert all("from a newer malmaze" in refusal(command, "run") for command in ("resume", "plot", "report"))
    assert os.listdir("run") == ["malmaze.json"]


def test_runs_that_do_not_come_out_as_saved_are_refused():
    malmaze.solve("level3", "q", out="run")
    interrupt("run", 2000)
    Path("run/runs.csv").write_text(Path("run/runs.csv").read_text().replace("\n1,-1", "\n1,-2"))
    with pytest.raises(malmaze.MalmazeError, match=r"runs.csv, line 2: damaged"):
        malmaze.resume("run")


def test_an_edited_level_is_noticed_but_other_line_ends_are_not():
    malmaze.solve("level3", out="run")
    for path in (Path("run", name) for name in contents("run")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert malmaze.resume("run").reward == 81
    Path("run/level.toml").write_bytes(Path("run/level.toml").read_bytes().replace(b"11", b".."))
    with pytest.raises(malmaze.MalmazeError, match="not the level that was trained on"):
        malmaze.resume("run")


def test_a_learner_that_fails_at_once_leaves_no_folder():
    with pytest.raises(ZeroDivisionError):
        malmaze.solve("level1", lambda rules, settings: 1 / 0, out="run")
    assert not Path("run").exists()


@given(st.data())
def test_a_damaged_folder_opens_or_is_explained(data):
    shutil.rmtree("copy", ignore_errors=True)
    if not Path("today").exists():
        malmaze.solve("level3", "q", runs=5, out="today")
    old = [FIXTURES / "format-1" / name for name in ("run", "unfinished-run", "sweep")]
    shutil.copytree(data.draw(st.sampled_from(["today", *old])), "copy")
    path = Path("copy", data.draw(st.sampled_from(sorted(contents("copy")))))
    content = path.read_bytes()
    first = data.draw(st.integers(0, len(content)))
    path.write_bytes(
        content[:first]
        + data.draw(st.sampled_from([b"", b"\0\xff", b"9", b"-", b","]))
        + content[first + data.draw(st.sampled_from([0, 1, 9, 10**6])) :]
    )
    try:
        assert malmaze.describe(malmaze.resume("copy", jobs=1))
    except malmaze.MalmazeError as error:
        assert len(str(error).splitlines()) <= 2


def test_folders_of_format_1_open_whole():
    shutil.copytree(FIXTURES / "format-1", "old")
    training, sweep = malmaze.read_folder("old/run"), malmaze.read_folder("old/sweep")
    assert (training.reward, training.optimum, training.runs, training.maze.slip) == (
        64.8,
        64.8,
        len(training.history),
        0.2,
    )
    assert len(training.q_table) > 10 and training.choices[0, (1, 46, 1)] in range(8)
    assert (
        sorted(row.agent for row in sweep.results) == ["explorer", "q", "q"]
        and len(sweep.bands[0].median) == 20
    )
    saved = malmaze.read_folder("old/unfinished-run").history
    finished = malmaze.resume("old/unfinished-run")
    assert len(saved) == 5 and finished.history[:5] == saved and finished.reward == 81
    assert malmaze.report("old/run", "old/sweep").stat().st_size > 50_000


@pytest.mark.parametrize(
    "command", [malmaze.solve, partial(malmaze.sweep, seeds=2, runs=3, agent="explorer")]
)
def test_a_kill_at_any_write_leaves_a_folder_that_can_be_finished(command, monkeypatch):
    def copying(draft, path):
        if Path(draft).parts[0] == "run":
            shutil.copytree("run", f"killed/{next(moments)}")
            rename(draft, path)
            shutil.copytree("run", f"killed/{next(moments)}")
        else:
            rename(draft, path)

    rename, moments = os.replace, count()
    monkeypatch.setattr(os, "replace", copying)
    command("level1", out="run")
    assert next(moments) >= 8
    for folder in Path("killed").iterdir():
        if (folder / "level.toml").exists():
            malmaze.resume(folder)
        else:
            with pytest.raises(malmaze.MalmazeError, match=r"stopped before it began|no malmaze.json"):
                malmaze.resume(folder)
            command("level1", out=folder)
        assert contents(folder) == contents("run")


def test_a_lone_level_is_kept_and_only_a_copy_of_the_same_one_is_taken_over():
    source = malmaze.load("level1").source
    Path("run").mkdir()
    Path("run/level.toml").write_bytes(source)
    for level in ("level2", "run/level.toml"):
        with pytest.raises(malmaze.MalmazeError, match="never overwritten"):
            malmaze.solve(level, out="run")
    with pytest.raises(ZeroDivisionError):
        malmaze.solve("level1", lambda rules, settings: 1 / 0, out="run")
    assert contents("run") == {"level.toml": source}
    Path("run/malmaze.json.part").write_text('{"form')
    malmaze.solve("level1", out="run")
    assert malmaze.read_folder("run").reward == 90


def test_numpy_numbers_give_the_same_folders():
    plain = {"runs": 5, "seed": 3, "sight": 1, "slip": 0.1, "mistime": 0.2, "alpha": 0.3, "gamma": 1}
    kinds = [np.float64, np.int64, np.uint8, np.float32, np.float64, np.float32, np.array]
    theirs = {name: kind(value) for (name, value), kind in zip(plain.items(), kinds, strict=True)}
    malmaze.solve("level4", "q", **plain, out="plain/run")
    malmaze.solve("level4", np.str_("q"), **theirs, out="numpy/run")
    malmaze.sweep("level4", "q", epsilon=[0, 0.5], seeds=2, jobs=1, **plain, out="plain/sweep")
    rates, two = np.linspace(0, 0.5, 2), np.int32(2)
    malmaze.sweep("level4", "q", epsilon=rates, seeds=two, jobs=np.int8(1), **theirs, out="numpy/sweep")
    assert contents("numpy") == contents("plain")
    assert malmaze.generate(np.int8(21), np.float64(4), np.int64(7)) == malmaze.generate(21, 4, 7)
    assert malmaze.export("level4", np.float32(0.1)) == malmaze.export("level4", 0.1)


@pytest.mark.parametrize("wrong", [{"seed": 1.5}, {"runs": np.nan}, {"alpha": "0.1"}, {"slip": np.zeros(2)}])
def test_what_is_no_fitting_number_is_named(wrong):
    with pytest.raises(malmaze.MalmazeError, match=f"{next(iter(wrong))} is .*; give"):
        malmaze.solve("level1", "q", **wrong)
