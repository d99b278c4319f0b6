from commands import output, refusal, result

import malmaze


def test_route_gives_the_optimum_without_saving_anything(tmp_path):
    route = result("route", "level3")
    assert (route["reward"], route["path"][0], route["path"][-1]) == (81, [1, 46, 1], [6, 46, 6])
    assert len(route["actions"]) == len(route["path"]) - 1 == 10
    assert "Reward    81" in output("route", "level3")
    assert not list(tmp_path.iterdir())


def test_under_chance_the_reward_is_the_best_policys():
    assert malmaze.route("level3", slip=0.2).reward == 64.8


def test_a_random_start_has_no_one_route():
    assert "no one route" in refusal("route", "gridworld")
