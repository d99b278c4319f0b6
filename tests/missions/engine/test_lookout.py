"""Mobs that would move or spawn in Minecraft stop the game once that bears on the result."""

import pytest
from mission_xml import block, cuboid, mission
from playing import Play, play, slot

from malmaze.missions.engine.unsupported import NotSimulated

MINUTE = 1200  # ticks
PIG = '<DrawEntity x="0.5" y="4" z="6.5" type="Pig"/>'
PEN = cuboid(-1, 4, 5, 1, 4, 7, "fence") + block(0, 4, 6, "air")
NEARBY = """<ObservationFromNearbyEntities><Range name="near" xrange="9" yrange="9" zrange="9"/>
</ObservationFromNearbyEntities>"""
AT_THE_PIG = 'x="0.5" y="4" z="0.5" pitch="10"'


@pytest.mark.parametrize("sense", [NEARBY, "<ObservationFromRay/>"])
def test_a_mob_that_is_watched_for_a_minute_would_have_wandered(sense):
    game = play(PIG, sense, start=AT_THE_PIG).wait(MINUTE - 1)
    assert "Pig" in str(game.seen)
    with pytest.raises(NotSimulated, match="line 4: the wandering of the Pig"):
        game.wait()


@pytest.mark.parametrize(
    ("drawing", "sense"), [(PIG, ""), (PEN + PIG, NEARBY), (PIG.replace("Pig", "ArmorStand"), NEARBY)]
)
def test_a_mob_that_is_unseen_or_cannot_move_has_no_bearing(drawing, sense):
    assert play(drawing, sense).wait(MINUTE + 1).ticks > MINUTE


def test_an_animal_would_follow_its_food():
    game = play(PIG, inventory=slot(0, "wheat") + slot(1, "carrot")).wait(40)
    with pytest.raises(NotSimulated, match="the Pig, which follows an agent that holds carrot"):
        game.hold("hotbar.2 1", 20)


def spawning(time, allowed=""):
    conditions = f"""<ServerInitialConditions><Time><StartTime>{time}</StartTime></Time>
    <AllowSpawning>true</AllowSpawning>{allowed}</ServerInitialConditions>"""
    return Play(mission().replace("<ServerSection>", f"<ServerSection>{conditions}"))


def test_monsters_would_spawn_by_night():
    spawning(6000).wait(MINUTE)
    spawning(14000, "<AllowedMobs>Pig Cow</AllowedMobs>").wait(MINUTE)
    with pytest.raises(NotSimulated, match="line 3: the spawning of monsters"):
        spawning(14000).wait(MINUTE)


def test_a_portal_may_be_the_goal():
    goal = """<AgentQuitFromTouchingBlockType><Block type="end_portal" description="out"/>
    </AgentQuitFromTouchingBlockType>"""
    assert play(block(1, 4, 0, "end_portal"), goal).do("moveeast 1").ending.description == "out"


def test_a_hedge_with_no_log_is_noted():
    assert "line 4: in Minecraft, leaves" in play(block(5, 4, 5, "leaves")).notes[0]
    assert not play(block(5, 4, 5, "leaves") + block(5, 4, 6, "log")).notes
