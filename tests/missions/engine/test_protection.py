"""Armour, status effects and what foods do."""

import pytest
from mission_xml import block, cuboid
from playing import CONTINUOUS, play, slot

IRON = "".join(
    slot(36 + n, f"iron_{each}") for n, each in enumerate(("boots", "leggings", "chestplate", "helmet"))
)
MAGMA = block(0, 3, 0, "magma")


def loss_in_a_tick(game):
    before = game.wait(3).player.life
    return before - game.wait().player.life


def test_armour_softens_magma_and_wears():
    game = play(MAGMA, inventory=IRON)
    assert loss_in_a_tick(game) == pytest.approx(1 - 14.5 / 25, abs=1e-5)
    assert game.inventory.slots[36].damage > 0
    assert loss_in_a_tick(play(MAGMA, inventory=slot(36, "iron_helmet"))) == 1


def test_armour_does_not_soften_a_fall():
    game = play(start='x="0.5" y="10" z="0.5"', inventory=IRON).wait(17)
    assert game.player.damage_taken == 30


def test_fire_resistance_and_resistance_protect():
    def under(effect):
        return play(block(1, 3, 0, "magma")).do(f"chat /effect @p {effect}").hold("moveeast 1", 0)

    assert loss_in_a_tick(under("fire_resistance")) == 0
    assert loss_in_a_tick(under("resistance 30 1")) == pytest.approx(0.6, abs=1e-5)


def test_a_golden_apple_absorbs_four_points():
    game = play(movement=CONTINUOUS, inventory=slot(0, "golden_apple")).hold("use 1", 40)
    assert game.hold("chat /effect @p instant_damage", 1).player.life == 18


def test_a_weaker_effect_does_not_replace_a_stronger():
    game = play().do("chat /effect @p speed 30 2", "chat /effect @p speed 60 0")
    assert game.player.strength_of("speed") == 3


@pytest.mark.parametrize(
    ("command", "share"),
    [("chat /effect @p speed 30 1", 1.4), ("chat /effect @p slowness", 0.85), ("use 1", 0.2)],
)
def test_effects_and_eating_change_the_pace(command, share):
    def pace(first):
        game = play(movement=CONTINUOUS, inventory=slot(0, "golden_apple")).wait(3)
        return game.hold(f"{first}\nmove 1", 25).player.vz

    assert pace(command) == pytest.approx(share * pace("use 0"), rel=1e-3)


def test_jump_boost_clears_a_fence():
    game = play(cuboid(-1, 4, 1, 1, 4, 1, "fence"), movement=CONTINUOUS)
    assert game.hold("move 1\njump 1", 40).player.z < 1.1
    assert game.hold("chat /effect @p jump_boost", 40).player.z > 2


def test_water_breathing_keeps_the_lungs_full():
    game = play(cuboid(-1, 1, -1, 1, 3, 1, "water"), start='x="0.5" y="1" z="0.5"')
    air = game.hold("chat /effect @p water_breathing", 2).player.air
    assert game.wait(50).player.air == air < 300


@pytest.mark.parametrize(("difficulty", "life"), [("easy", 10), ("normal", 1), ("hard", 0)])
def test_the_difficulty_decides_how_far_starving_goes(difficulty, life):
    game = play().hold(f"chat /difficulty {difficulty}\nchat /effect @p hunger 30 255", 2200)
    assert game.player.life == life


def test_a_relative_teleport_keeps_the_speed():
    game = play(movement=CONTINUOUS).hold("move 1", 20)
    speed = game.player.vz
    assert game.hold("chat /tp 5 ~ ~", 1).player.vz == pytest.approx(speed, rel=0.01)
