import html
import re
import shlex
from base64 import b64decode
from pathlib import Path

import pytest
from commands import result
from mazes_to_draw import report_without_figures
from PIL import Image
from world_files import structure, write_nbt

import malmaze
from malmaze.analysis.curves import comparison_figure
from malmaze.analysis.reproduction import command_for
from malmaze.analysis.saving import save_all
from malmaze.experiments.script_folders import script_log


@pytest.mark.parametrize(
    "command",
    [
        "solve level1 --agent sarsa --runs 9 --seed 3 --alpha 0.5 --slip 0.1",
        "sweep level2 --agent explorer,q --gamma 0.5,1 --seeds 3 --runs 150 --sight 1",
    ],
)
def test_the_command_on_the_page_gives_the_same_result(command):
    first = result(*command.split(), "--out", "first")
    assert result(*command_on(report_without_figures("first"))) == first


def test_the_command_names_a_usual_rate_where_leaving_it_out_would_change_it():
    constant = malmaze.solve("gridworld", epsilon=1, runs=5)
    malmaze.solve("level1", "q", epsilon=0.5, runs=5, out="first")
    going_on = malmaze.solve("level1", start_from="first", epsilon=0.01, runs=5)
    for training in (constant, going_on):
        words = shlex.split(command_for(training.subject, [training.settings], None))
        assert float(words[words.index("--epsilon") + 1]) == training.settings.epsilon


def test_a_proof_that_the_reward_belies_is_not_repeated():
    training = malmaze.solve("level1")
    assert "proved" in malmaze.describe(training)
    training.optimum += 1
    assert "proved" not in malmaze.describe(training)


def command_on(page):
    shown = re.search(r"<code>malmaze (.*?)</code>", page.read_text(encoding="utf-8"))[1]
    return shlex.split(html.unescape(shown))


@pytest.mark.parametrize("name", ["my maze.toml", "house.nbt"])
def test_the_command_uses_the_saved_copy_with_its_flags(name, monkeypatch):
    Path("my maze.toml").write_text('map = """\nS..\n...\n..G\n"""')
    write_nbt(
        Path("house.nbt"), structure({(x, 0, z): "stone" for x in range(3) for z in range(3)}, (3, 3, 3))
    )
    first = result("solve", name, "--start", "1,0", "--goal", "2,2", "--cost", "walk=2", "--out", "first")
    command = command_on(report_without_figures("first"))
    Path(name).write_text("edited")
    monkeypatch.chdir("first")
    again = result(*command)
    assert (again["rewards"], again["path"]) == (first["rewards"], first["path"])


def test_an_unsaved_level_is_in_the_page():
    training = malmaze.solve(malmaze.generate(7))
    page = report_without_figures(training, out="page.html")
    name, content = re.search(r'download="(.*?)" href="data:.*?,(.*?)"', page.read_text("utf-8")).groups()
    Path(name).write_bytes(b64decode(content))
    assert result(*command_on(page))["rewards"] == training.rewards


def curves_of(*sources):
    lines = comparison_figure(sources).axes[0].lines
    return {
        line.get_label().strip(): list(line.get_ydata())
        for line in lines
        if "optimum" not in line.get_label()
    }


def test_trainings_of_different_lengths_keep_their_own_whole_curves():
    short, long = (malmaze.solve("level1", "q", runs=runs, seed=runs) for runs in (20, 60))
    assert curves_of(short, long) == {
        "q, 20 runs (seed 20)": short.rewards,
        "q, 60 runs (seed 60)": long.rewards,
    }


def test_an_interrupted_training_cuts_no_other_off():
    whole = malmaze.solve("level1", "q", runs=30)
    malmaze.solve("level1", "q", runs=30, seed=1, out="run")
    Path("run/result.json").unlink()
    Path("run/runs.csv").write_text("".join(Path("run/runs.csv").read_text().splitlines(True)[:6]))
    assert list(map(len, curves_of(whole, malmaze.read_folder("run")).values())) == [30, 5]


def test_settings_that_read_alike_are_not_merged():
    fading, constant = (
        malmaze.solve("gridworld", runs=5, epsilon=each, seed=each or 0) for each in (None, 1)
    )
    assert list(curves_of(fading, constant)) == ["q (seed 0)", "q, constant ε (seed 1)"]
    close = [malmaze.solve("level1", "q", runs=5, alpha=0.5 + seed * 1e-9, seed=seed) for seed in range(2)]
    assert len(curves_of(*close)) == 2


def test_a_report_replaces_only_a_report():
    training = malmaze.solve("level1", runs=1, out="run")
    Path("page.html.part").write_text("a download")
    page = report_without_figures(training, out="page.html").read_bytes()
    Path("page.html").write_bytes(page.replace(b"\n", b"\r\n"))
    assert report_without_figures(training, out="page.html").read_bytes() == page
    assert Path("page.html.part").read_text() == "a download"
    for name, out, text in (
        ("essay.html", "essay.html", b"<title>malmaze: my essay</title>"),
        ("run/report.html", None, page.replace(b"</h1>", b"</h1><p>My notes</p>")),
    ):
        Path(name).write_bytes(text)
        with pytest.raises(malmaze.MalmazeError, match="not as malmaze wrote it"):
            report_without_figures(training, out=out)
        assert Path(name).read_bytes() == text
    Path("page.html").write_bytes(page[: page.rindex(b"<!-- malmaze")])  # as the first release wrote it
    assert report_without_figures(training, out="page.html").read_bytes() == page


def test_plot_replaces_only_its_own_pictures():
    training = malmaze.solve("level1", out="run")
    paths = malmaze.plot(training)
    assert [path.name for path in paths] == [
        *(f"{name}.png" for name in ("route", "rewards", "steps", "view", "policy", "values", "q_table")),
        *("route.gif", "discovery.gif"),
    ]
    Image.new("RGBA", (9, 9)).save("run/values.png", dpi=(130, 130))  # as the first release wrote it
    assert malmaze.plot(training) == paths
    paths[0].unlink()
    for name in ("run/route.gif", "run/rewards.png"):
        Image.new("RGBA", (9, 9), "red").save(name)
        before = Path(name).read_bytes()
        with pytest.raises(malmaze.MalmazeError, match=Path(name).name):
            save_all({paths[0]: b"new", Path(name): b"new"})
        assert Path(name).read_bytes() == before and not paths[0].exists()


def test_a_policy_for_random_starts_is_drawn_without_a_route():
    page = malmaze.report(malmaze.solve("gridworld", runs=20), out="page.html").read_text(encoding="utf-8")
    assert 'class="policy"' in page and "the learned route</label>" not in page


def test_the_page_of_a_script_gives_its_results_in_words():
    with script_log(Path("mine"), "agent.py") as save:
        for reward in [-100] * 2 + [10] * 8 + [30] * 2:
            save(reward, "<b>lava" if reward < 0 else "found", [(0, 0, 0), (1, 0, 0)])
    page = malmaze.report("mine").read_text(encoding="utf-8")
    assert dict(re.findall(r"<dt>(.*?)</dt><dd >(.*?)</dd>", page)) == {
        "Runs": "12",
        "Best": "30, first in run 11",
        "Mean": "-5, and 14 in the last 10 runs",
        "Endings": "found (10), &lt;b&gt;lava (2)",
    }


def test_a_legend_names_the_usual_rates_too_where_others_are_beside_them():
    figure = comparison_figure(
        [malmaze.sweep("level1", ["q", "explorer"], alpha=[0.1, 0.5], seeds=2, jobs=1)]
    )
    labels = {text.get_text().split(" (")[0].strip() for text in figure.legends[0].texts}
    assert labels == {"q, ε 0.01, α 0.1, γ 1", "q, ε 0.01, α 0.5, γ 1", "explorer", "optimum"}


def test_the_page_of_a_sweep_of_several_levels_sets_each_learner_against_each():
    sweep = malmaze.sweep(["level1", "level3"], ["q", "explorer"], runs=20, seeds=1, jobs=1)
    page = malmaze.report(sweep).read_text(encoding="utf-8")
    assert re.search(r">explorer</th><td>90 \(\d+\)</td><td>81 \(\d+\)</td>", page)
    assert re.search(r">q</th><td>[^<]*</td><td>no route</td>", page)
