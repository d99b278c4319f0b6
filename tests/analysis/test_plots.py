from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import malmaze
from malmaze.analysis.curves import comparison_figure
from malmaze.analysis.exhibit import TrainingExhibit
from malmaze.analysis.heat_maps import heat_maps
from malmaze.analysis.progress import reward_figure, steps_figure
from malmaze.experiments.logs.reward_files import read_reward_file


def legend_of(figure):
    return [text.get_text().strip() for text in figure.legends[0].get_texts()]


def test_the_reward_figure_has_every_run_and_marks_the_find_and_the_proof():
    training = malmaze.solve("level3")
    figure = reward_figure(TrainingExhibit(training))
    played, optimum = figure.axes[1].lines
    assert list(played.get_ydata()) == training.rewards
    assert (optimum.get_ydata()[0], optimum.get_linestyle()) == (81, "--")
    marks = {line.get_label(): line.get_xydata().tolist() for line in figure.axes[0].lines}
    found = TrainingExhibit(training).worth.found
    assert marks[f"found in run {found}"] == [[found, 81]]
    assert marks[f"proved in run {training.runs}"] == [[training.runs, 81]]
    assert not any(
        "proved" in each for each in legend_of(malmaze.figures(malmaze.solve("level3", "q"))["rewards"])
    )


def test_steps_and_success_are_drawn_by_run():
    training = malmaze.solve("level1", "q")
    steps, successes = (axes.lines[0].get_ydata() for axes in steps_figure(training).axes)
    wins = [run.ending == "goal" for run in training.history]
    assert list(steps) == [len(run.actions) for run in training.history]
    assert list(successes) == pytest.approx([np.mean(wins[max(n - 10, 0) : n]) for n in range(1, 151)])


def test_curves_say_what_is_drawn_on_and_what_is_left_out():
    explorer, q = malmaze.solve("level1"), malmaze.solve("level1", "q")
    figure = comparison_figure([explorer, q])
    assert "drawn on" in figure.get_suptitle() and not comparison_figure([q]).get_suptitle()
    assert figure.axes[0].collections[0].get_offsets()[0][0] == explorer.runs
    sweep = malmaze.sweep("level1", alpha=np.linspace(0.1, 1, 8), seeds=1, jobs=1)
    assert comparison_figure([sweep]).get_suptitle() == "Only the best 5 of 8 settings are shown"


def test_several_trainings_get_their_learned_worth_side_by_side():
    figures = malmaze.figures(malmaze.solve("level1"), malmaze.solve("level1", "q"))
    assert legend_of(figures["worth"]) == ["explorer: best known route", "q: greedy policy", "optimum (90)"]


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_vector_pictures_replace_only_themselves(format, start):
    Path("log.txt").write_text("1\n2\n")
    (path,) = malmaze.plot("log.txt", out="pictures", format=format)
    content = path.read_bytes()
    assert path.name == f"curves.{format}" and content.startswith(start)
    assert malmaze.plot("log.txt", out="pictures", format=format)[0].read_bytes() == content
    path.write_bytes(content.replace(b"Run", b"Episode") + b"\n%%EOF" * (format == "pdf"))
    with pytest.raises(malmaze.MalmazeError, match="not as malmaze wrote it"):
        malmaze.plot("log.txt", out="pictures", format=format)
    with pytest.raises(malmaze.MalmazeError, match="png, svg, pdf"):
        malmaze.plot("log.txt", format="bmp")


def test_a_notebook_shows_results_and_restyled_figures():
    maze = replace(malmaze.load("level1"), name="<b>")
    training, sweep = malmaze.solve(maze), malmaze.sweep([maze, "level2"], seeds=2, jobs=1)
    shown = [(maze, "walk costs 1"), (malmaze.route(maze), "Reward:</b> 90")]
    for subject, words in [*shown, (training, "which is the optimum"), (sweep, "&lt;b&gt;</caption>")]:
        html = subject._repr_html_()
        assert words in html and '<img src="data:image/png' in html and "<script" not in html
    figure = malmaze.figures(training)["steps"]
    before = figure._repr_png_()
    figure.axes[0].set_title("Mine")
    assert figure._repr_png_() != before


def test_own_settings_keep_their_own_curves_and_heat_maps():
    sweep = malmaze.sweep("level1", alpha=[0.1, 0.5], settings={"min_epsilon": [0, 0.01]}, seeds=1, jobs=1)
    figures = malmaze.figures(sweep)
    assert sum("min_epsilon 0.01" in label for label in legend_of(figures["curves"])) == 2
    assert len([axes for axes in figures["mean_reward"].axes if axes.images]) == 2


def test_trainings_that_differ_only_in_seed_share_a_band():
    sources = [malmaze.solve("level1", agent, seed=seed) for agent in ("q", "explorer") for seed in range(3)]
    figure = comparison_figure(sources)
    assert legend_of(figure) == ["q (3 trainings)", "explorer (3 trainings)", "optimum (90)"]
    assert list(figure.axes[0].lines[0].get_ydata()) == list(
        np.median([each.rewards for each in sources[:3]], axis=0)
    )


def test_each_level_gets_a_panel_and_each_learner_one_colour():
    agents = {"level1": ["q", "explorer"], "level3": ["explorer"]}
    first, second = comparison_figure(
        [malmaze.solve(level, each) for level in agents for each in agents[level]]
    ).axes
    assert (first.get_title(), second.get_title()) == ("level1", "level3")
    assert first.lines[0].get_color() != first.lines[1].get_color() == second.lines[0].get_color()


def test_a_log_is_shown_over_the_simulators_band():
    Path("log.txt").write_text("-101\n-50.5\n90\n")
    sweep = malmaze.sweep("level1", seeds=20, out="sweep")
    figure = comparison_figure([sweep, read_reward_file(Path("log.txt"))])
    assert (
        legend_of(figure) == ["q (20 seeds)", "log.txt", "optimum (90)"]
        and len(figure.axes[0].collections) == 2
    )
    assert [path.name for path in malmaze.plot("log.txt", "sweep")] == ["curves.png"]


def test_a_sweep_gets_heat_maps():
    sweep = malmaze.sweep("level1", ["q", "explorer"], epsilon=[0.01, 0.1], alpha=[0, 0.5], seeds=5)
    assert [path.name for path in malmaze.plot(sweep, out="pictures")] == [
        "curves.png",
        "runs_to_optimum.png",
        "mean_reward.png",
    ]


def test_each_cell_of_a_heat_map_shows_the_result_of_its_own_setting():
    epsilons, alphas = [0.01, 0.1, 0.3], [0, 0.5]
    sweep = malmaze.sweep("level1", epsilon=epsilons, alpha=alphas, seeds=5)
    rows = {(row.epsilon, row.alpha): row for row in sweep.results}
    figures = dict(heat_maps(sweep))
    for measure in ("runs_to_optimum", "mean_reward"):
        expected = np.array([[getattr(rows[x, y], measure) for x in epsilons] for y in alphas], dtype=float)
        known = {(x, y): value for (y, x), value in np.ndenumerate(expected) if np.isfinite(value)}
        axes = figures[measure].axes[0]
        assert len(set(known.values())) > 1
        np.testing.assert_array_equal(axes.images[0].get_array().filled(np.nan), expected)
        assert {text.get_position(): text.get_text() for text in axes.texts} == {
            cell: f"{value:.0f}" for cell, value in known.items()
        }
        assert (axes.get_xlabel(), axes.get_ylabel()) == ("epsilon", "alpha")
        assert [float(label.get_text()) for label in axes.get_xticklabels()] == epsilons
        assert [float(label.get_text()) for label in axes.get_yticklabels()] == alphas


def test_a_name_is_never_read_as_mathematics():
    training = malmaze.solve(replace(malmaze.load("level1"), name=r"$\frac{$ _"), runs=1)
    assert all(Image.open(path).width > 300 for path in malmaze.plot(training))


def test_a_long_log_has_its_trend_over_its_rewards():
    Path("log.txt").write_text("0\n10\n" * 50)
    rewards, trend = malmaze.figures("log.txt")["curves"].axes[0].lines
    assert list(rewards.get_ydata()) == [0, 10] * 50 and set(trend.get_ydata()[9:]) == {5}
