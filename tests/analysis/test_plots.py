from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import malmaze
from malmaze.analysis.curves import comparison_figure, reward_figure
from malmaze.analysis.heat_maps import heat_maps
from malmaze.analysis.maps import q_figure
from malmaze.experiments.logs.reward_files import read_reward_file
from malmaze.missions.model.top_view import ZOMBIE_COLOUR, rgb, top_view


def legend_of(figure):
    return [text.get_text().strip() for text in figure.legends[0].get_texts()]


def frames_of(path):
    with Image.open(path) as film:
        return [film.seek(number) or np.array(film.convert("RGB")) for number in range(film.n_frames)]


def test_the_reward_curve_has_every_run_and_a_dashed_optimum():
    training = malmaze.solve("level3", "q")
    curve, optimum = reward_figure(training).axes[0].lines
    assert list(curve.get_ydata()) == training.rewards
    assert (optimum.get_ydata()[0], optimum.get_linestyle()) == (81, "--")


def test_each_q_value_stands_in_its_own_triangle():
    training = malmaze.solve("level1", "q", runs=1)
    training.q_table = {((2, 46, 3), 0): [11, 12, 13, 14, 21, 22, 23, 24]}
    walk, jump, _ = q_figure(training, top_view(training.maze)).axes
    for axes, title, first in ((walk, "walk", 11), (jump, "jump", 21)):
        sides = {
            text.get_text(): tuple(np.sign(np.subtract(text.get_position(), (2, 3)))) for text in axes.texts
        }
        assert axes.get_title() == title
        assert [sides[str(first + n)] for n in range(4)] == [(-1, 0), (1, 0), (0, -1), (0, 1)]


def test_the_animations_move_the_zombies_and_lift_the_fog():
    training = malmaze.solve("level5", out="run")
    names = [path.name for path in malmaze.plot("run")]
    assert names == ["route.png", "rewards.png", "values.png", "q_table.png", "route.gif", "discovery.gif"]
    route = frames_of("run/route.gif")
    first, second = ((frame == rgb(ZOMBIE_COLOUR)).all(axis=2) for frame in route[:2])
    assert len(route) == len(training.path) and first.any() and (first != second).any()
    fog = [(frame == rgb("#343a40")).all(axis=2).mean() for frame in frames_of("run/discovery.gif")]
    assert fog[0] > 0.8 and fog[-1] < 0.3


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
