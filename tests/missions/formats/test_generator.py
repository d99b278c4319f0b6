import pytest
from hypothesis import given
from hypothesis import strategies as st

import malmaze
from malmaze.missions.formats.loading import parse
from malmaze.missions.model.exact_solver import best_route, solve_exactly
from malmaze.missions.model.top_view import top_view


def generated(text):
    return malmaze.load(parse(text.encode()))


@given(st.integers(3, 24), st.integers(1, 5), st.integers())
def test_every_maze_has_its_size_a_route_and_no_reward_for_dying(size, level, seed):
    text = malmaze.generate(size, level, seed)
    maze = generated(text)
    optimum, note = solve_exactly(maze)
    assert (maze.map_area.width, maze.map_area.depth) == (size, size)
    assert optimum > 0 and note is None
    assert maze.rules.goal_reward >= 2 * best_route(maze).cost
    assert text == malmaze.generate(size, level, seed)


@pytest.mark.parametrize(("level", "tiles"), [(1, "~"), (2, "~"), (3, "~#1"), (4, "~#1^"), (5, "~#1^")])
def test_each_style_has_its_tiles(level, tiles):
    assert set("".join(top_view(generated(malmaze.generate(25, level))).rows)) - {"2"} == set("SG." + tiles)


@pytest.mark.parametrize("seed", range(3))
def test_rivers_need_leaps_and_patrols_cost_time(seed):
    with pytest.raises(malmaze.MalmazeError, match="no way"):
        generated(malmaze.generate(21, 4, seed).replace(', "leap2", "leap3"', ""))
    text = malmaze.generate(21, 5, seed)
    assert (
        solve_exactly(generated(text)).optimum
        < solve_exactly(generated(text.split("[[zombies]]")[0])).optimum
    )


def test_a_size_past_the_limit_is_refused():
    with pytest.raises(malmaze.MalmazeError, match="limit is 3 to"):
        malmaze.generate(10**9)


@pytest.mark.parametrize("level", [1, 3, 4])
def test_the_start_and_the_goal_can_lie_at_any_junction(level):
    maps = [malmaze.generate(7, level, seed).split('"""')[1].replace("\n", "") for seed in range(150)]
    for letter in "SG":
        assert len({each.index(letter) for each in maps}) >= (16 if level < 4 else 12)
