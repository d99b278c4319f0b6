import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from mission_xml import mission

import malmaze
import malmaze.envs


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Level1", "Level2", "Level3", "Level4", "Level5", "Gridworld", "Maze"])
def test_gymnasium_accepts_it(name):
    Path("mission.xml").write_text(mission())
    environment = gymnasium.make(
        f"malmaze/{name}-v0", **{"level": "mission.xml", "slip": 0.2} if name == "Maze" else {}
    )
    check_env(environment.unwrapped)
    assert environment.observation_space.contains(environment.reset()[0])


def test_it_pays_what_a_training_was_paid_for_the_same_seed_and_actions():
    training = malmaze.solve("level5", "q", runs=20, seed=5, slip=0.2, mistime=0.1)
    environment = gymnasium.make("malmaze/Level5-v0", slip=0.2, mistime=0.1)
    letters = [action.letter for action in training.maze.actions]
    for number, run in enumerate(training.history):
        environment.reset(seed=None if number else 5)
        steps = [environment.step(letters.index(letter)) for letter in run.actions]
        assert sum(step[1] for step in steps) == run.reward
        assert [step[2] for step in steps] == [False] * (len(steps) - 1) + [True]
        assert all(environment.observation_space.contains(step[0]) for step in steps)


def test_rendering_shows_the_agent():
    Path("maze.txt").write_text("S.\n~G")
    text, image = (
        gymnasium.make("malmaze/Maze-v0", level="maze.txt", render_mode=mode)
        for mode in ("ansi", "rgb_array")
    )
    for environment in (text, image):
        environment.reset()
        environment.step(environment.unwrapped.action_names.index("walk-east"))
    assert text.render() == "S @\n~ G\n"
    assert image.render()[16, 48].max() < 64 < image.render()[16, 16].max()


def test_a_wrong_action_or_order_is_refused():
    environment = gymnasium.make("malmaze/Level1-v0")
    with pytest.raises(RuntimeError, match="reset"):
        environment.step(0)
    environment.reset()
    with pytest.raises(ValueError, match="from 0 to 7"):
        environment.step(-1)


def slippery(**options):
    return gymnasium.make("malmaze/Level5-v0", slip=0.5, **options)


def pace(environment, kind=int):
    """Walk to and fro for 60 steps, over as many runs as that takes. A slip shows in the reward."""
    steps = []
    for number in range(60):
        steps.append(environment.step(kind(1 - number % 2)))
        if steps[-1][2] or steps[-1][3]:
            environment.reset()
    return steps


@pytest.mark.parametrize("kind", [np.int64, np.int32, np.uint8, np.uint64, np.array])
def test_numpy_integers_are_seeds_and_actions_like_any_other(kind):
    plain, other = slippery(), slippery()
    assert plain.reset(seed=200) == other.reset(seed=kind(200))
    assert pace(plain) == pace(other, kind)


@pytest.mark.parametrize("resets", [True, False], ids=["between runs", "within a run"])
def test_an_assigned_generator_decides_what_follows(resets):
    def steps(seed, generator_seed):
        environment = slippery()
        environment.reset(seed=seed)
        environment.np_random = generator = np.random.default_rng(generator_seed)
        if resets:
            environment.reset()
        assert environment.np_random is generator
        return pace(environment)

    assert steps(1, generator_seed=7) == steps(2, generator_seed=7) != steps(1, generator_seed=8)


COPIERS = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))], ids=["deepcopy", "pickle"]
)


@COPIERS
@pytest.mark.parametrize("level", ["level5", "gridworld", mission()], ids=["zombies", "random", "mission"])
def test_a_copy_made_within_a_run_goes_on_alike_and_by_itself(copied, level):
    original = gymnasium.make("malmaze/Maze-v0", level=level, slip=0.5, render_mode="ansi")
    original.reset(seed=3)
    pace(original)
    twin = copied(original)
    assert twin.render() == original.render()
    assert pace(twin) == pace(original)


@COPIERS
def test_mazes_trainings_and_sweeps_can_be_copied(copied):
    training = malmaze.solve("level5", out="run")
    assert malmaze.solve(copied(training.maze)).history == training.history
    for each in (training, malmaze.read_folder("run"), malmaze.solve("level5", "q", runs=5, slip=0.1)):
        twin = copied(each)
        assert (twin.result, twin.history) == (each.result, each.history)
        np.testing.assert_equal(twin.q_table, each.q_table)  # which may hold NaN
        assert malmaze.describe(twin) == malmaze.describe(each)
    sweep = malmaze.sweep("level1", "explorer", seeds=2, jobs=1)
    assert malmaze.describe(copied(sweep)) == malmaze.describe(sweep)
