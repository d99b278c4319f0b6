from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from missions import mission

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
