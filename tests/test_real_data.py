"""Other people's recordings and missions, from the folder that MALMAZE_REAL_DATA names."""

from recordings import agreement_with_curves, replay_episodes, try_missions


def test_every_recorded_episode_replays_exactly(real_data):
    assert replay_episodes(real_data) == (209, 209)


def test_the_simulator_matches_the_recorded_reward_curves(real_data):
    correlation, inside, settings = agreement_with_curves(real_data)
    assert correlation >= 0.99 and inside >= 72 and settings == 80


def test_each_public_mission_is_solved_or_refused_with_a_line(real_data):
    results = list(try_missions(real_data).values())
    solved = [each for each in results if not isinstance(each, str)]
    assert len(results) == 21 and len(solved) >= 11
    assert all(each.actions and each.optimum in (None, each.reward) for each in solved)
    assert all(", line " in each for each in results if isinstance(each, str))
