from zlib import crc32

import malmaze
from malmaze.missions.formats.generation import challenge, landscape, plot
from malmaze.missions.model.rng import seeded


def test_a_mazes_number_means_the_same_maze_in_every_release():
    texts = [malmaze.generate(size, 5, number) for size in (4, 9, 12) for number in range(30)]
    assert crc32("".join(texts).encode()) == 4041963311


def test_the_flood_fill_passes_the_patrols_just_when_the_search_does():
    ground, answers = plot.with_lists(plot.new_plot(7, 5, "lava")), set()
    origin = plot.origin_of(ground, 0)
    for seed in range(150):
        ground.rng[0] = seeded(seed, 0)
        start = landscape.lay_tiles(ground, origin)
        challenge._guard(ground, origin, start)
        has_route = challenge._find_route(ground, origin, start)[0] > 0
        assert challenge._can_pass(ground, origin, start) == has_route
        answers.add(has_route)
    assert answers == {False, True}
