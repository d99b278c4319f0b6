"""Small mission files."""

import random

from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.loading import load, parse

GOAL_AND_LAVA = """<RewardForTouchingBlockType>
<Block type="gold_block" reward="100" behaviour="onceOnly"/>\
<Block type="lava" reward="-100" behaviour="onceOnly"/>
</RewardForTouchingBlockType>
<AgentQuitFromTouchingBlockType><Block type="gold_block"/><Block type="lava"/>\
</AgentQuitFromTouchingBlockType>"""


def block(x, y, z, kind, more=""):
    return f'<DrawBlock x="{x}" y="{y}" z="{z}" type="{kind}" {more}/>'


def cuboid(x1, y1, z1, x2, y2, z2, kind):
    return f'<DrawCuboid x1="{x1}" y1="{y1}" z1="{z1}" x2="{x2}" y2="{y2}" z2="{z2}" type="{kind}"/>'


def mission(
    drawing=block(3, 3, 0, "gold_block"),  # noqa: B008
    handlers=GOAL_AND_LAVA,
    movement="<DiscreteMovementCommands/>",
    world='<FlatWorldGenerator generatorString="3;7,3*1;1;"/>',
    server="",
    start='x="0.5" y="4" z="0.5"',
    price='<RewardForSendingCommand reward="-1"/>',
):
    """The ground's top is at y = 3. The drawing is on line 4, the start on 7, and the handlers from 9 on."""
    return f"""<Mission xmlns="http://ProjectMalmo.microsoft.com"><About><Summary>test</Summary></About>
<ServerSection><ServerHandlers>
{world}
<DrawingDecorator>{drawing}</DrawingDecorator>
{server}
</ServerHandlers></ServerSection><AgentSection mode="Survival"><Name>tester</Name>
<AgentStart><Placement {start}/></AgentStart>
<AgentHandlers>{movement}{price}
{handlers}
</AgentHandlers></AgentSection></Mission>"""


def imported(*arguments, **parts):
    return load(parse(mission(*arguments, **parts).encode(), "mission.xml"))


def caves(seed, size=5):
    """Random blocks in a closed room five high, which makes bridges, tunnels and low ceilings."""
    rng = random.Random(seed)
    while True:
        drawing = [cuboid(0, 4, 0, size - 1, 8, size - 1, "air")]
        for _ in range(rng.randint(size, size * size)):
            x, y, z = rng.randrange(size), rng.choice([4, 4, 5, 6, 6, 7]), rng.randrange(size)
            drawing.append(cuboid(x, y, z, min(x + rng.choice([0, 0, 1, 2]), size - 1), y, z, "stone"))
        drawing += [
            block(rng.randrange(size), 3, rng.randrange(size), "lava") for _ in range(rng.randint(0, size))
        ]
        drawing += [
            block(rng.randrange(size), rng.randint(3, 7), rng.randrange(size), "gold_block")
            for _ in range(rng.randint(1, 2))
        ]
        fall, jump = (rng.choice(options) for options in (["true", "false"], ["true", "false", "false"]))
        try:
            return imported(
                "".join(drawing),
                world='<FlatWorldGenerator generatorString="3;7,12*1;1;"/>',
                movement=f'<DiscreteMovementCommands autoFall="{fall}" autoJump="{jump}"/>',
                price=f'<RewardForSendingCommand reward="{rng.choice([-1, -1, -2.5, 0])}"/>',
            )
        except MalmazeError:
            continue
