import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from side_views import LEGEND, marked, run, shaft, wait, world

from malmaze.missions.engine.discrete_move import discrete_move, facing
from malmaze.missions.engine.physics import is_at_rest, tick, touched_cells
from malmaze.missions.engine.surroundings import boxes_in, shrunk
from malmaze.missions.world.blocks import Block

WALKS = {
    "a block stops a walk": ({}, ["@.*#.#", "######"]),
    "a jump clears one block": ({"jump": True}, [".....#", ".....#", "....*#", "@..###", "######"]),
    "but not two": ({"jump": True}, ["...#..", "@.*#..", "######"]),
    "slabs are steps": ({}, ["....*#", "@._###", "######"]),
    "and so are stairs": ({}, ["....*#", ".../##", "@./###", "######"]),
    "a low roof stops a step": ({}, ["####..", "......", "@.*_..", "######"]),
    "a ladder is climbed": ({}, [".....#", "....*#", "..H###", "..H###", "@.H###", "######"]),
    "and so is a vine": ({}, [".....#", "....*#", "..v###", "..v###", "@.v###", "######"]),
    "a pit is fallen into": ({}, ["@..#", "##.#", "##*#", "####"]),
    "a swimmer climbs out": (
        {"jump": True},
        ["......#", "......#", "@....*#", "#~~~###", "#~~~###", "#######"],
    ),
}


@pytest.mark.parametrize("case", WALKS)
def test_walking_east(case):
    controls, rows = WALKS[case]
    player, voxels = world("\n".join(rows))
    run(player, voxels, 100, forward=1, **controls)
    run(player, voxels, 20, forward=0, jump=False)
    assert player.cell == marked("\n".join(rows))


def test_a_fence_is_too_high_to_jump():
    player, voxels = world("@.+..\n#####")
    run(player, voxels, 60, forward=1, jump=True)
    assert player.box[3] == pytest.approx(2.375)


@pytest.mark.parametrize(
    ("floor", "controls", "blocks_a_second"),
    [("#", {}, 4.317), ("#", {"crouch": True}, 1.295), ("S", {}, 2.27), ("I", {}, 4.157)],
)
def test_top_speeds_are_minecrafts(floor, controls, blocks_a_second):
    player, voxels = world("@\n" + floor * 80)
    run(player, voxels, 100, forward=1, **controls)
    start = player.x
    run(player, voxels, 200)
    assert (player.x - start) / 10 == pytest.approx(blocks_a_second, abs=0.02)


def test_a_jump_has_minecrafts_heights_to_the_last_bit():
    player, voxels = world("@\n#")
    player.place(0.5, 46, 0.5)
    voxels[0, 45, 0] = Block("stone")
    heights = []
    run(player, voxels, 2)
    for _ in range(4):
        run(player, voxels, 1, jump=True)
        heights.append(player.y)
    assert heights == [46.41999998688698, 46.7531999805212, 47.00133597911215, 47.166109260938214]


def test_a_positive_strafe_goes_right():
    player, voxels = world("@\n#")
    run(player, voxels, 2, strafe=1)
    assert player.z > 0.7 and player.x == pytest.approx(0.5, abs=1e-3)


def test_crouching_stops_at_an_edge():
    player, voxels = world("@..\n##.")
    run(player, voxels, 100, forward=1, crouch=True)
    assert player.y == 1 and 2.2 < player.x < 2.3


def test_crouching_holds_on_to_a_ladder():
    player, voxels = world("@#\nH#\nH#\nH#\nH#\n##", settle=False)
    run(player, voxels, 10)
    height = player.y
    run(player, voxels, 20, crouch=True)
    assert player.y == height > 3
    run(player, voxels, 5, crouch=False)
    assert player.y == pytest.approx(height - 0.75, abs=0.1)


def test_a_web_slows_a_fall():
    player, voxels = world("@\nW\n.\n#", settle=False)
    run(player, voxels, 100)
    assert 2 < player.y < 3


def test_slime_throws_a_body_back_up():
    player, voxels = world("@\n" + ".\n" * 5 + "B", settle=False)
    run(player, voxels, 22)
    assert player.y > 3.5 and player.life == 20


def test_a_current_carries_the_player():
    player, voxels = world("@.....#\n#######")
    for x in range(6):
        voxels[x, 1, 0] = Block.from_meta("flowing_water", x)
        voxels[x, 1, -1] = voxels[x, 1, 1] = Block("stone")
    wait(player, voxels)
    assert player.cell == (5, 1, 0)


def test_a_double_tap_sprints():
    player, voxels = world("@\n" + "#" * 40)
    run(player, voxels, 4, forward=1)
    run(player, voxels, 1, forward=0)
    run(player, voxels, 40, forward=1)
    start = player.x
    run(player, voxels, 20)
    assert player.x - start == pytest.approx(5.612, abs=0.001)


@pytest.mark.parametrize(("mode", "flies"), [("Creative", True), ("Survival", False)])
def test_a_double_jump_flies_in_creative(mode, flies):
    player, voxels = world("@\n#", mode)
    for jump in (True, False, True, False):
        run(player, voxels, 2, jump=jump)
    wait(player, voxels)
    assert (player.y > 2) == flies


def test_a_spectator_hovers_and_passes_through_walls():
    player, voxels = world("@.#..", "Spectator")
    run(player, voxels, 20, forward=1)
    assert player.x > 4 and player.y == 0 and player.life == 20


def test_a_resting_player_falls_when_the_floor_goes():
    player, voxels = world("@\n#\n#")
    run(player, voxels, 5)
    voxels[0, 1, 0] = Block("air")
    assert not is_at_rest(player, voxels)
    wait(player, voxels)
    assert player.y == 1


def test_a_new_block_pushes_the_player_out():
    player, voxels = world(".@.\n###")
    voxels[1, 1, 0] = voxels[1, 1, -1] = voxels[1, 1, 1] = Block("stone")
    player.place(1.8, 1, 0.5)
    wait(player, voxels)
    assert player.cell == (2, 1, 0)


def test_the_server_hears_of_a_tiny_move_only_after_a_second():
    player, voxels = world("@\n#")
    player.place(0.5, 1, 0.5)
    player.ticks_since_report, player.vx = 0, 0.01
    run(player, voxels, 19)
    assert player.reported[0] == 0.5 < player.x
    tick(player, voxels)
    assert player.reported[0] == player.x


STEPS = {
    "onto the next cell": (0, {}, ["@*", "##"]),
    "up a block with a jump": (1, {}, [".*", "@#", "##"]),
    "up a block with autoJump": (0, {"auto_jump": True}, [".*", "@#", "##"]),
    "up a stair's two steps with a jump": (1, {}, [".*", "@/", "##"]),
    "into a doorway with a jump": (1, {}, ["##", "..", "@*", "##"]),
    "down a drop with autoFall": (0, {"auto_fall": True}, ["@.", "#.", "#*", "##"]),
}


@pytest.mark.parametrize("case", STEPS)
def test_a_discrete_move_east(case):
    dy, options, rows = STEPS[case]
    player, voxels = world("\n".join(rows))
    discrete_move(player, voxels, 1, dy, 0, **options)
    assert player.cell == marked("\n".join(rows))


@pytest.mark.parametrize(("dy", "picture"), [(0, "@#\n##"), (1, ".#\n@#\n##"), (1, "@+\n##"), (0, "@C\n##")])
def test_a_discrete_move_that_ends_off_centre_is_undone(dy, picture):
    player, voxels = world(picture)
    discrete_move(player, voxels, 1, dy, 0, auto_fall=True)
    assert (player.x, player.y) == pytest.approx((0.5, 1))


def test_a_jump_at_a_wall_on_lava_touches_the_lava():
    player, voxels = world(".#\n@#\n#L")
    touched = []

    def note():
        touched.extend(voxels[cell].name for cell in touched_cells(player))

    discrete_move(player, voxels, 1, 1, 0, auto_fall=True, on_partial_move=note)
    assert "lava" in touched and player.cell == (0, 1, 0)


def test_a_discrete_move_steps_onto_a_slab():
    player, voxels = world("@_\n##")
    discrete_move(player, voxels, 1, 0, 0)
    assert (player.x, player.y) == (1.5, 1.5)


def test_discrete_moves_cross_a_gap_in_mid_air_unless_auto_fall_is_on():
    for auto_fall, end in ((False, (2, 3, 0)), (True, (1, 1, 0))):
        player, voxels = world("@..\n#.#\n#.#\n###")
        for _ in range(2):
            discrete_move(player, voxels, 1, 1, 0, auto_fall=auto_fall)
        wait(player, voxels)
        assert player.cell == end


def test_an_off_centre_start_undoes_every_discrete_move():
    player, voxels = world("@.\n##")
    player.place(0.6, 1, 0.5)
    discrete_move(player, voxels, 1, 0, 0)
    assert player.x == pytest.approx(0.6)


def test_without_auto_fall_a_step_off_a_ledge_hangs_in_the_air():
    player, voxels = world(shaft(3))
    discrete_move(player, voxels, 1, 0, 0)
    assert player.y == pytest.approx(5 - 0.0784) and not is_at_rest(player, voxels)


def test_malmo_rounds_a_negative_yaw_towards_south():
    assert [facing(yaw) for yaw in (0, 44, 45, 180, 270, 359, -90, -180)] == [0, 0, 1, 2, 3, 0, 0, 3]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_no_walk_ends_inside_a_block(rng):
    player, voxels = world("@\n#", "Creative")
    voxels.fill((-30, -2, -30), (30, -1, 30), Block("stone"))
    for _ in range(120):
        cell = rng.randint(-4, 4), rng.randint(0, 3), rng.randint(-4, 4)
        if max(abs(cell[0]), abs(cell[2])) > 0:
            voxels[cell] = rng.choice(list(LEGEND.values()))
    for _ in range(12):
        player.yaw = rng.uniform(0, 360)
        for _ in range(8):
            run(player, voxels, 1, forward=1, jump=rng.random() < 0.3, crouch=rng.random() < 0.1)
            assert not boxes_in(voxels, shrunk(player.box, 1e-9, 1e-9))
