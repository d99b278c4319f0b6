from itertools import groupby

import pytest
from side_views import run, shaft, wait, world

from malmaze.missions.engine.discrete_move import discrete_move
from malmaze.missions.engine.health import hurt, kill
from malmaze.missions.world.blocks import Block


def lost_in_a_step(picture, mode="Survival", auto_fall=False):
    player, voxels = world(picture, mode)
    discrete_move(player, voxels, 1, 0, 0, auto_fall=auto_fall)
    wait(player, voxels)
    assert player.cell[0] == 1
    return player.damage_taken / 10


# The server leaves out the last drop of a fall, so 23 blocks are survived.
@pytest.mark.parametrize(("depth", "lost"), [(3, 0), (4, 1), (5, 2), (10, 7), (23, 19), (24, 21)])
def test_a_fall_costs_about_a_life_point_for_each_block_beyond_three(depth, lost):
    assert lost_in_a_step(shaft(depth)) == lost


@pytest.mark.parametrize(("depth", "lost"), [(3, 0), (4, 1), (5, 2), (10, 7)])
def test_auto_fall_is_no_parachute(depth, lost):
    assert lost_in_a_step(shaft(depth), auto_fall=True) == lost


@pytest.mark.parametrize(
    ("picture", "lost"),
    [(shaft(10, "~"), 0), (shaft(10, "Y"), 2), (shaft(10, filling="H"), 0), (shaft(10, "B"), 0)],
)
def test_what_breaks_a_fall(picture, lost):
    assert lost_in_a_step(picture) == lost


@pytest.mark.parametrize(("mode", "lost"), [("Adventure", 7), ("Creative", 0)])
def test_only_mortals_are_hurt(mode, lost):
    assert lost_in_a_step(shaft(10), mode) == lost


def lives(player, voxels, ticks):
    values = []
    for _ in range(ticks):
        run(player, voxels, 1)
        values.append(player.life)
    return [life for life, _ in groupby(values)]


def test_lava_scorches_and_then_kills_as_recorded_in_minecraft():
    player, voxels = world("@\nL\n#", settle=False)
    assert lives(player, voxels, 12) == [20, 19, 18, 17, 13, 9, 5, 1, 0]
    assert player.cause_of_death == "lava"


@pytest.mark.parametrize(
    ("picture", "cause"), [("@\nM", "magma"), ("@\nC", "cactus"), ("@\nF\n#", "burning"), ("@", "void")]
)
def test_standing_there_kills(picture, cause):
    player, voxels = world(picture, settle=False)
    run(player, voxels, 60)
    assert not player.is_alive and player.cause_of_death == cause


def test_the_void_kills_in_creative_too():
    player, _ = world("@", "Creative")
    assert player.cause_of_death == "void"


def test_crouching_is_safe_on_magma():
    player, voxels = world("@\nM", settle=False)
    run(player, voxels, 40, crouch=True)
    assert player.life == 20


def test_a_player_burns_after_leaving_lava_until_they_reach_water():
    player, voxels = world("@..\n###")
    voxels[0, 1, 0] = Block("lava")
    run(player, voxels, 1)
    player.place(2.5, 1, 0.5)
    run(player, voxels, 60)
    assert player.damage_taken == 40 + 30
    voxels[2, 1, 0] = Block("water")
    run(player, voxels, 60)
    assert player.damage_taken <= 40 + 40 and player.fire <= 0


def test_air_lasts_sixteen_seconds():
    player, voxels = world("@\n#")
    voxels.fill((0, 1, 0), (0, 3, 0), Block("water"))
    run(player, voxels, 319)
    assert (player.air, player.life) == (-19, 20)
    run(player, voxels, 1)
    assert (player.air, player.life) == (0, 18)


@pytest.mark.parametrize(("name", "life"), [("stone", 15), ("glass", 20)])
def test_being_buried_suffocates(name, life):
    player, voxels = world("@\n#")
    voxels.fill((-1, 1, -1), (1, 3, 1), Block(name))
    run(player, voxels, 5)
    assert player.life == life


def test_only_the_worst_blow_of_a_tick_counts():
    player, voxels = world("@\n#")
    for amount in (2, 5, 3):
        hurt(player, amount, "fall")
    run(player, voxels, 1)
    hurt(player, 1, "fall")
    assert player.life == 14


def test_a_sated_player_heals_a_point_every_half_second_and_then_slowly():
    player, voxels = world("@\n#")
    hurt(player, 19, "fall")
    run(player, voxels, 50)
    assert player.life == 6
    run(player, voxels, 2000)
    assert player.food == 17 and player.saturation == 0 and 15 < player.life < 20


def test_hunger_leaves_one_life_point():
    player, voxels = world("@\n#")
    player.food = 0
    run(player, voxels, 2000)
    assert player.life == 1


def test_kill_works_in_any_mode():
    player, _ = world("@\n#", "Creative")
    kill(player)
    assert not player.is_alive
