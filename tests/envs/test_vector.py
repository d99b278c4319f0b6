import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from mission_xml import block, cuboid, mission
from test_spaces import COINS, EACH_BLOCK_PAYS

import malmaze
from malmaze.envs.vector import MazeVectorEnv

CHANCE = {"slip": 0.2, "mistime": 0.2}
CLIFF = mission(
    cuboid(0, 4, 0, 1, 9, 0, "stone") + block(3, 3, 0, "gold_block"), start='x="0.5" y="10" z="0.5"'
)
CASES = {
    "zombies": ("Maze", {"level": malmaze.generate(7, 5), **CHANCE}),
    "random start": ("Gridworld", {}),
    "life": ("Maze", {"level": CLIFF}),
    "prizes": ("Maze", {"level": COINS, "observation": "grid", "actions": "forward,turn"}),
    "time limit": ("Level3", {"observation": "pixels", "width": 8, "height": 8, "max_episode_steps": 4}),
    "generated": ("Random", {"size": 7, "level": 5, **CHANCE}),
}


def assert_same_info(native, wanted):
    assert native.keys() == wanted.keys()
    for key in [key for key in wanted if not key.startswith("_")]:
        mask = wanted[f"_{key}"]
        np.testing.assert_equal(native[f"_{key}"], mask)
        if key == "final_info":
            assert_same_info(native[key], wanted[key])
        else:
            np.testing.assert_equal(
                np.array(native[key][mask].tolist()), np.array(wanted[key][mask].tolist())
            )


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("case", CASES)
def test_it_plays_what_gymnasiums_own_vector_of_single_environments_does(case, mode):
    name, options = CASES[case]
    native = gymnasium.make_vec(f"malmaze/{name}-v0", 3, autoreset_mode=mode, **options)
    wanted = gymnasium.make_vec(f"malmaze/{name}-v0", 3, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, MazeVectorEnv) and native.metadata["autoreset_mode"] is mode
    assert (native.observation_space, native.action_space) == (wanted.observation_space, wanted.action_space)

    def both(call):
        (*ours, our_info), (*theirs, their_info) = call(native), call(wanted)
        np.testing.assert_equal(ours, theirs)
        assert [each.dtype for each in ours] == [each.dtype for each in theirs]
        assert_same_info(our_info, their_info)
        return ours

    both(lambda each: each.reset(seed=5))
    endings = 0
    for actions in np.random.default_rng(0).integers(native.single_action_space.n, size=(300, 3)):
        _, _, terminated, truncated = both(lambda each, actions=actions: each.step(actions))
        endings += (done := terminated | truncated).sum()
        if mode is AutoresetMode.DISABLED and done.any():
            both(lambda each, done=done: each.reset(options={"reset_mask": done}))
    assert endings


@pytest.mark.parametrize(
    "options",
    [
        {"size": 5, "level": 1},
        {"size": 8, "level": 3, "edge": "wall", "sight": 6},
        {"size": 9, "level": 3, "actions": "forward,back,jumpforward,turn", "slip": 0.2},
        {"size": 12, "level": 4, "sight": 5, "rewards": {"trap": -3, "goal": 9}, "costs": {"leap2": 2}},
        {"size": 11, "level": 5, "edge": "wall", **CHANCE},
        {"size": 6, "level": 5, "observation": "pixels", "width": 8, "height": 8},
    ],
    ids=str,
)
def test_a_random_maze_plays_as_its_level_file_does_in_the_simulator(options):
    random, rng = gymnasium.make("malmaze/Random-v0", **options).unwrapped, np.random.default_rng(1)
    size, level, edge = options.pop("size"), options.pop("level"), options.pop("edge", "lava")
    options.setdefault("observation", "grid")
    endings = set()
    for episode in range(12):
        seen, info = random.reset(seed=episode)
        text = malmaze.generate(size, level, info["maze"]).replace("map =", f'edge = "{edge}"\nmap =')
        fixed = gymnasium.make("malmaze/Maze-v0", level=text, **options).unwrapped
        np.testing.assert_equal(seen, fixed.reset(seed=random._batch.lanes["chance_seed"][0])[0])
        # The best route, for as long as the episode's number says, and then anything.
        route = [fixed.action_names.index(name) for name in malmaze.route(fixed.maze, 0, 0).actions]
        for action in [*route[: episode**2], *rng.integers(fixed.action_space.n, size=700)]:
            *step, info = random.step(action)
            del info["maze"]
            np.testing.assert_equal((*step, info), fixed.step(action))
            if info["ending"]:
                endings.add(info["ending"])
                break
    assert "goal" in endings and len(endings) > 1


def test_each_episode_is_in_a_new_maze_from_those_given():
    def met(**options):
        environments = gymnasium.make_vec("malmaze/Random-v0", 300, sight=8, **options)
        (first, info), (second, more) = environments.reset(seed=0), environments.reset()
        return {*info["maze"], *more["maze"]}, {view.tobytes() for view in (*first, *second)}

    assert [len(each) for each in met()] == [600, 600]
    numbers, views = met(mazes=range(10, 20, 3))
    assert numbers == {10, 13, 16, 19} and len(views) == 4
    assert met(mazes=[7, 2**40])[0] == {7, 2**40}


def test_reset_can_choose_the_mazes():
    environments, single = gymnasium.make_vec("malmaze/Random-v0", 2), gymnasium.make("malmaze/Random-v0")
    assert environments.reset(options={"maze": [4, 5]})[1]["maze"].tolist() == [4, 5]
    assert single.reset(seed=0, options={"maze": 4})[1]["maze"] == 4
    assert single.unwrapped.maze.source.decode() == malmaze.generate(9, 3, 4)
    assert single.reset()[1]["maze"] != 4


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
@pytest.mark.parametrize("name", ["Random", "Level5"])
def test_a_copy_goes_on_alike(name, copied):
    options = {"level": 5} if name == "Random" else {}
    original = gymnasium.make_vec(f"malmaze/{name}-v0", 8, observation="grid", render_mode="ansi", **options)
    original.reset(seed=0)
    twin = copied(original)
    for actions in np.random.default_rng(0).integers(17, size=(50, 8)):
        np.testing.assert_equal(twin.step(actions), original.step(actions))
    assert twin.render() == original.render() and len(twin.render()) == 8


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_gymnasiums_wrappers_make_the_same_of_it_as_of_their_own_vector(mode):
    def played(environments):
        vector = gymnasium.wrappers.vector
        if mode is AutoresetMode.NEXT_STEP:  # Gymnasium's observation wrappers refuse the other
            environments = vector.FlattenObservation(environments)
        environments = vector.RecordEpisodeStatistics(environments)
        environments = vector.NormalizeReward(environments)
        steps = [environments.reset(seed=[4, 9])[0]]
        for actions in np.random.default_rng(0).integers(8, size=(60, 2)):
            *step, info = environments.step(actions)
            steps.append((step, [info["episode"][key] for key in "rl"] if "episode" in info else None))
        assert any(episodes for _, episodes in steps[1:])
        return steps

    np.testing.assert_equal(
        played(gymnasium.make_vec("malmaze/Random-v0", 2, autoreset_mode=mode)),
        played(gymnasium.make_vec("malmaze/Random-v0", 2, "sync", {"autoreset_mode": mode})),
    )


def test_more_prizes_than_an_integer_has_bits_are_still_paid_once():
    environments = gymnasium.make_vec("malmaze/Maze-v0", 2, level=EACH_BLOCK_PAYS, observation="grid")
    environments.reset()
    assert [environments.step([way] * 2)[1][1] for way in (0, 0, 1)][1:] == [0, -1]


def test_it_is_refused_where_numba_is_switched_off(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    with pytest.raises(malmaze.MalmazeError, match="unset NUMBA_DISABLE_JIT"):
        gymnasium.make_vec("malmaze/Level1-v0", 2).reset()


def test_wrong_actions_and_orders_are_refused():
    environments = gymnasium.make_vec("malmaze/Maze-v0", 2, level="SG", autoreset_mode="Disabled")
    with pytest.raises(RuntimeError, match="reset"):
        environments.step([0, 0])
    environments.reset()
    for actions in ([0, 8], [-1, 0], [0], [0.5, 1], np.array([0, 2**64 - 1], np.uint64)):
        with pytest.raises(ValueError, match="action"):
            environments.step(actions)
    assert environments.step([1, 1])[2].all()
    with pytest.raises(RuntimeError, match="reset"):
        environments.step([0, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mazes": range(0)}, "empty"),
        ({"mazes": 100}, r"range\(1000\)"),
        ({"mazes": [-1]}, "from 0"),
        ({"size": 2}, "limit is 3"),
        ({"observation": "state"}, "'grid' or 'pixels'"),
        ({"start": (0, 0)}, "belongs to one maze"),
        ({"actions": "walk"}, "add jump"),
        ({"num_envs": 100_000, "size": 300}, "bytes"),
        ({"num_envs": 1_000_000}, "bytes"),  # Gymnasium's space would take several times the observations
    ],
)
def test_wrong_arguments_are_refused(options, message):
    with pytest.raises(malmaze.MalmazeError, match=message):
        gymnasium.make_vec("malmaze/Random-v0", **options)
