import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission

import malmaze
from malmaze.envs.grid_view import CHANNELS
from malmaze.missions.formats.loading import BUILT_INS
from malmaze.registration import LEVELS

MARKS = dict(zip(CHANNELS, "#/v~G^+Z", strict=True))
COINS = 'map = "S$.$G"\nedge = "wall"\n[tiles]\n"$" = { block = "gold_block", reward = 5 }'
EACH_BLOCK_PAYS = mission(
    cuboid(-5, 3, -5, 5, 3, 5, "sand") + block(3, 3, 0, "gold_block"),
    GOAL_AND_LAVA.replace("<Block", '<Block type="sand" reward="1" behaviour="oncePerBlock"/><Block', 1),
)


def make(level, **options):
    return gymnasium.make("malmaze/Maze-v0", level=level, **options)


def picture(grid):
    def mark(column):
        if column[-1]:
            return "zZ"[column[-1] - 1]
        return "".join(MARKS[CHANNELS[index]] for index in np.flatnonzero(column)) or "."

    return " ".join("".join(map(mark, row)) for row in grid)


def take(environment, *names):
    return [environment.step(environment.unwrapped.action_names.index(name)) for name in names][-1]


def test_the_grid_is_seen_from_the_height_of_the_feet():
    environment = make("#2^\n~S1\n.G.", observation="grid", sight=1)
    assert picture(environment.reset()[0]) == "##^ ~./ .G."
    assert picture(take(environment, "jump-east")[0]) == "/v^~ v.~ vGv~"


def test_the_grid_turns_with_the_agent():
    environment = make("#.^\n~S.\n.G.", observation="grid", sight=1, actions="forward,turn")
    assert picture(environment.reset()[0]) == ".G. ..~ ^.#"  # facing south
    assert picture(take(environment, "turn-left")[0]) == "^.. ..G #~."


def test_a_prize_shows_until_it_is_collected():
    environment = make(COINS, observation="grid")
    assert picture(environment.reset()[0][3:4]) == "..#.+.+"
    assert picture(take(environment, "walk-east", "walk-west")[0][3:4]) == "..#...+"


def test_a_zombie_shows_where_it_is_and_where_it_was():
    level = 'map = """\n....\nS..G\n"""\n[[zombies]]\nroute = [[0, 0], [3, 0]]'
    environment = make(level, observation="grid")
    environment.reset()
    assert picture(take(environment, "wait", "wait")[0][2:3, 3:]) == ".zZ."


def test_pixels_show_what_is_ahead():
    environment = make("...\n.S~\n.G.", observation="pixels", width=32, height=24, actions="forward,turn")
    frames = [environment.reset()[0], take(environment, "turn-left")[0], take(environment, "turn-left")[0]]
    goal, lava, floor = (frame[17, 16].astype(int) for frame in frames)
    assert frames[0].shape == (24, 32, 3)
    assert goal[0] > 3 * goal[1] and 3 * lava[1] > lava[0] > 2 * lava[2] and np.ptp(floor) < 20


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["grid", "pixels"])
def test_the_spaces_are_the_same_for_every_maze_and_style(observation):
    environments = [
        *(make(level, observation=observation) for level in (*BUILT_INS, mission(), EACH_BLOCK_PAYS)),
        *(
            gymnasium.make("malmaze/Random-v0", size=2 * level + 3, level=level, observation=observation)
            for level in range(1, 6)
        ),
    ]
    for environment in environments:
        assert environment.observation_space == environments[0].observation_space
        assert environment.action_space == environments[0].action_space
        check_env(environment.unwrapped, skip_render_check=True)


def test_an_action_that_the_maze_lacks_is_a_wait():
    environment = make("S~G\n...", observation="grid")
    environment.reset()
    _, reward, _, _, info = take(environment, "leap2-east")
    assert (reward, info["position"]) == (-1, (0, 46, 0))
    assert environment.unwrapped.action_masks().nonzero()[0].tolist() == list(range(8))


def test_the_keywords_of_load_pass_through():
    changes = {"costs": {"walk": 2}, "rewards": {"goal": 7}, "start": (1, 0), "goal": (2, 0)}
    environment = make("S...G", actions="walk-east", **changes)
    environment.reset()
    assert environment.action_space.n == 1 and environment.step(0)[1:3] == (5, True)


def test_prizes_too_many_to_number_are_left_out_of_the_state():
    environment = make(EACH_BLOCK_PAYS)
    environment.reset()
    assert environment.observation_space.n == len(environment.unwrapped.positions)
    assert [take(environment, way)[1] for way in ("walk-west", "walk-west", "walk-east")][1:] == [0, -1]


@pytest.mark.parametrize(
    ("level", "options"),
    [
        ("level4", {"slip": 0.2, "mistime": 0.3}),
        (malmaze.generate(7, 5), {"slip": 0.2}),
        (COINS, {"actions": "forward,turn"}),
    ],
    ids=["chance", "zombies", "prizes and headings"],
)
def test_every_step_is_one_that_the_transition_model_lists(level, options):
    environment, rng = make(level, **options), np.random.default_rng(0)
    model, state = environment.unwrapped.P, environment.reset(seed=0)[0]
    assert len(model) == environment.observation_space.n
    assert all(
        sum(each[0] for each in listed) == pytest.approx(1)
        for row in model.values()
        for listed in row.values()
    )
    for action in rng.integers(environment.action_space.n, size=3000).tolist():
        after, reward, terminated, truncated, _ = environment.step(action)
        assert (after, reward, terminated) in [each[1:] for each in model[state][action]]
        state = environment.reset()[0] if terminated or truncated else after


def test_value_iteration_on_the_transition_model_finds_the_optimum():
    environment = make("level3")
    model, values = environment.unwrapped.P, np.zeros(environment.observation_space.n)
    for _ in range(100):
        for state, row in model.items():
            values[state] = max(
                sum(chance * (reward + values[after] * (not ends)) for chance, after, reward, ends in listed)
                for listed in row.values()
            )
    assert values[environment.reset()[0]] == malmaze.route("level3").reward


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"observation": "image"}, "choose one of 'state', 'grid', 'pixels'"),
        ({"sight": 2}, "sight bears only on observation='grid'"),
        ({"observation": "grid", "sight": 99}, "sight is 99"),
        ({"observation": "pixels", "width": 1.5}, "whole number"),
    ],
)
def test_wrong_arguments_are_refused(options, message):
    with pytest.raises(malmaze.MalmazeError, match=message):
        make("level1", **options)


def test_options_of_reset_are_refused():
    with pytest.raises(malmaze.MalmazeError, match="no option 'start'"):
        make("level1").reset(options={"start": (2, 2)})


@pytest.mark.parametrize("imports", ["gymnasium", "malmaze, gymnasium"])
def test_no_import_of_the_environments_is_needed(imports):
    code = f"import {imports}; print(gymnasium.make('malmaze:malmaze/Level3-v0').reset()[0])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("0\n", "")


def test_malmaze_does_not_import_gymnasium_to_register_its_levels():
    code = "import sys, malmaze; sys.exit('gymnasium' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert set(LEVELS) == set(BUILT_INS)
