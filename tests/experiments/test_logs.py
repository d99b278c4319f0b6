import io
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest
from commands import output, refusal
from hypothesis import given
from hypothesis import strategies as st

import malmaze
from malmaze.analysis.paths import paths_figure
from malmaze.analysis.sources import open_sources
from malmaze.experiments.logs.reward_files import read_reward_file
from malmaze.experiments.script_folders import script_log


def rewards_in(text, column=None):
    Path("log.txt").write_bytes(text.encode())
    return read_reward_file(Path("log.txt"), column).rewards


def record(name, **files):
    with tarfile.open(name, "w:gz") as archive:
        for stem, text in files.items():
            member = tarfile.TarInfo(f"some-id/{stem}.txt")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return name


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[1] / "cases/logs").iterdir()), ids=lambda p: p.name
)
def test_logs_as_people_save_them(path):
    assert read_reward_file(path).rewards == [-101, -109, 76]


@pytest.mark.parametrize(
    "text",
    [
        "1\n-2.5",
        "\ufeffreward\r\n1\r\n-2.5\r\n\r\n",
        ' 1.0, \n"−2.5"\n',
        "reward\n1\n-2,5",
        "Rewards of run 3\n\nRun;Reward\n1;1\n2;-2,5\nTotal;-1,5",
        ",0\n0,1\n1,-2.5",
        "1.0e+00 1.0e+00\n2.0e+00 -2.5e+00",
        ",reward,steps\n0,1,7\n1,-2.5,9",
        "rewards = [np.float64(1.0), np.float64(-2.5)]",
        "[ 1.\n -2.5]",
        "Waiting...\nEpisode 1: reward=1, steps=4\nMission ended\nEpisode 2: reward=-2.5, steps=9",
        '{"run": 1, "return": 1}\n{"run": 2, "return": -2.5}',
        "| run | total reward |\n|---|---|\n| 1 | 1 |\n| 2 | -2.5 |",
    ],
)
def test_other_forms(text):
    assert rewards_in(text) == [1, -2.5]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("reward,mean reward\n1,3\n-2.5,4", "Reward"),
        ("7 1\n3 -2.5", "2"),
        ("Reward: 3\nTotal reward: 1\nReward: 4\nTotal reward: -2.5", "total reward"),
    ],
)
def test_of_two_columns_the_user_says_which(text, column):
    with pytest.raises(malmaze.MalmazeError, match="say which with --column"):
        rewards_in(text)
    assert rewards_in(text, column) == [1, -2.5]


def test_the_command_asks_and_takes_the_answer():
    Path("log.csv").write_text("score,return\n1,2\n3,4\n")
    assert "'score', 'return'" in refusal("plot", "log.csv")
    assert "curves.png" in output("plot", "log.csv", "--column", "return")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n2,5", "line 2: '2,5'"),
        ("1,90\n2,80", "line 1"),
        ("n/a\n1", "line 1"),
        ("", "no rewards"),
        ("1\n1_0\n3", "line 2"),
        ("1\ninf\n3", "line 2"),
        ("run,steps,reward\n1,5,\n2,4,", "line 2"),
        ("episode,steps\n1,5\n2,4", "say which"),
        ("n/a\t7\n2\t5\n3\t4", "say which"),
        ("run,reward\n1,5\n2,\n3,4", "line 3"),
        ("run,reward\n1,5\n2,nan\n3,4", "line 3"),
        ("run,reward\n1,5,5\n2,4,5", "line 2: more cells"),
        ("run;reward\n1;1,234\n2;5", "decimals or thousands"),
    ],
)
def test_what_is_ambiguous_is_refused(text, message):
    with pytest.raises(malmaze.MalmazeError, match=message):
        rewards_in(text)


@given(st.lists(st.sampled_from([*'\n\n,;\t "[]#:.-', "1", "25", "reward", "Total"])).map("".join))
def test_any_text_is_read_or_explained(text):
    with suppress(malmaze.MalmazeError):
        assert rewards_in(text)


def test_records_make_one_log_in_the_order_played():
    seen = '20170101T100000 {"XPos":0.5,"YPos":4,"ZPos":%s}\n'
    late = record("10.tgz", rewards="20170102T100000 0:-1.0,1:5.0\n20170102T100001 0:2\n")
    early = record("9.tgz", rewards="", observations=seen % 0.5 + seen % 0.5 + seen % 1.5)
    for sources in ([late, early], ["."]):
        (log,) = open_sources(sources, None)
        assert (log.rewards, log.paths) == ([0, 6], [[(0.5, 4, 0.5), (0.5, 4, 1.5)], []])
    Path(early).write_bytes(Path(early).read_bytes()[:60])
    with pytest.raises(malmaze.MalmazeError, match=r"9\.tgz: not a whole Malmo record"):
        malmaze.plot(early)


def test_real_records_are_read(real_data):
    files = sorted((real_data / "recordings").glob("*.tgz"))
    logs = {file.stem: open_sources([file], None)[0] for file in files}
    assert sum(bool(log.paths[0]) for log in logs.values()) == 74  # three have no position
    assert logs["KuruLab-01"].paths[0][0] == (251, 5, 48) and logs["wandgibaut-02"].rewards == [-2]


def test_a_scripts_missions_are_saved_as_they_end():
    with script_log(Path("out"), "failed_before_its_first_mission.py"):
        pass
    with script_log(Path("out"), "agents/mine.py") as save:
        save(5.5, '=goal, "at last"', [(0, 4, 0), (1, 4, 2)])
        assert malmaze.read_folder("out").rewards == [5.5]
        save(-1, "", [])
    log = malmaze.read_folder("out")
    assert (log.name, log.rewards, log.endings) == ("mine.py", [5.5, -1], ['\'=goal, "at last"', ""])
    assert malmaze.describe(log) == "mine.py: 2 missions; the best paid 5.5 and the last -1"
    assert paths_figure(log).axes[0].lines[0].get_xydata().tolist() == [[0, 0], [1, 2]]
    assert malmaze.plot("out") == [Path("out/curves.png"), Path("out/paths.png")]
    assert "The paths of mine.py" in malmaze.report("out").read_text(encoding="utf-8")
    with pytest.raises(malmaze.MalmazeError, match=r"another --out$"), script_log(Path("out"), "other.py"):
        pass
