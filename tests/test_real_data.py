"""Other people's recordings and missions, from the folder that MALMAZE_REAL_DATA names."""

import pytest
from recordings import agreement_with_curves, replay_episodes, try_missions

import malmaze
from malmaze.missions.formats.changes import changes_from
from malmaze.missions.formats.loading import load


def test_every_recorded_episode_replays_exactly(real_data):
    assert replay_episodes(real_data) == (209, 209)


def test_the_simulator_matches_the_recorded_reward_curves(real_data):
    correlation, inside, settings = agreement_with_curves(real_data)
    assert correlation >= 0.99 and inside >= 72 and settings == 80


def test_each_public_mission_is_solved_or_refused_with_a_line(real_data):
    results = list(try_missions(real_data).values())
    solved = [each for each in results if not isinstance(each, str)]
    assert len(results) == 21 and len(solved) == 13
    assert all(each.actions and each.optimum in (None, each.reward) for each in solved)
    assert all(", line " in each for each in results if isinstance(each, str))


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("175easy", {"actions": "walk,jump,leap2"}),
        ("mission2a", {"goal": "0,4,11"}),
        ("tree_finder_world1", {"goal": "2010,10"}),
        ("simple_hallways_mission", {"start": "0,0", "goal": "2,2", "rewards": "dirt=-10"}),
    ],
)
def test_the_flags_in_the_docs_solve_their_missions(real_data, name, flags):
    (path,) = (real_data / "missions").glob(f"*__{name}.xml")
    training = malmaze.solve(load(path, changes=changes_from(**flags)))
    assert training.actions and training.reward == training.optimum
