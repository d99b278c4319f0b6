"""A mission's world once its sand has fallen and its liquids have stopped flowing.

The model knows nothing of time, so the engine plays the world without an agent until all is still. What has
changed by then is added to the drawing.
"""

from math import ceil, floor, inf

from ...engine.block_updates import is_loose, restless_when_drawn
from ...engine.fire import has_fuel
from ...engine.handlers import Marker, Quit, Reward
from ...engine.mission import TICK_MS, Mission
from ...errors import MalmazeError, located
from ...model.changes import Changes
from ...world.area import Area, Position
from ...world.scenery import Box

_MOST_TICKS = 20_000  # lava takes 7,650 to fall through the whole world
_OUT_OF_REACH = 3  # blocks under a floor, from where no jump leads back onto it


def fire_notes(mission: Mission) -> list[str]:
    """Fire spreads by chance, so there is no one world for it to settle into."""
    flames = [box for box in mission.scenery.boxes if box.block.kind == "fire"]
    if not flames:
        return []
    voxels = mission.scenery.voxels()
    for box in flames:
        if any(has_fuel(voxels, (x, box.y1, z)) for x, z in box.area.places()):
            return [located(mission.file, box.line, "this fire can spread in Minecraft; here it does not.")]
    return []


def with_settled_blocks(mission: Mission, changes: Changes) -> Mission:
    scenery = mission.scenery
    is_ground_loose = scenery.ground is not None or any(map(is_loose, scenery.layers))
    if not (is_ground_loose or any(is_loose(box.block) for box in scenery.boxes)):
        return mission
    drawn = scenery.voxels()
    first = next(restless_when_drawn(scenery, drawn, is_ground_loose), None)
    if first is None:
        return mission
    from .empty_game import EmptyGame  # late, since most missions need no whole game

    game = EmptyGame(mission, _lowest_level_that_matters(mission, changes))
    line, what = scenery.line_of(first), f"the {drawn[first].name} at {list(first)}"
    while not game.is_at_rest:
        if game.ticks == _MOST_TICKS:
            raise MalmazeError(located(mission.file, line, f"{what} never comes to rest; give it a bed"))
        game.tick(observe=False)
    moved = [
        Box(Area(x, z, x, z), y, y, game.voxels[x, y, z], line)
        for x, y, z in game.moved
        if game.voxels[x, y, z] is not drawn[x, y, z]
    ]
    if not moved:
        return mission
    seconds = ceil(game.ticks * TICK_MS / 1000)
    note = f"blocks move for the first {seconds} s, near {what}; the maze is the world once they are still."
    return mission._replace(
        scenery=scenery._replace(boxes=(*scenery.boxes, *moved)),
        notes=(*mission.notes, located(mission.file, line, note)),
    )


def flooded_start(drawn: Mission, settled: Mission, start: Position) -> str | None:
    """The agent is there while the world settles, so water that arrives would push it off its centre."""
    x, y, z = start
    for box in settled.scenery.boxes[len(drawn.scenery.boxes) :]:
        if box.block.liquid and box.area.holds(x, z) and box.y1 in (y, y + 1):
            cause = f"{box.block.liquid} flows over the start at {list(start)} and pushes the agent"
            return located(settled.file, box.line, f"{cause}; give it a bed, or move the start")
    return None


def _lowest_level_that_matters(mission: Mission, changes: Changes) -> float:
    """Lava that pours from a site in the sky is not followed down, since no route comes back from there."""
    scenery, handlers = mission.scenery, mission.handlers
    is_ground_sought = any(handlers.rewards_for(each) or handlers.quit_for(each) for each in scenery.layers)
    may_drop_items = bool(handlers.item_rewards or handlers.item_quits)
    may_drop_sand = any(is_loose(box.block) and not box.block.liquid for box in scenery.boxes)
    is_moved = changes.start or changes.goal or changes.rewards
    if is_ground_sought or may_drop_items or may_drop_sand or is_moved or scenery.ground:
        return -inf
    rules: tuple[Reward | Quit, ...] = (*handlers.rewards, *handlers.quits)
    markers = [rule.trigger for rule in rules if isinstance(rule.trigger, Marker)]
    heights = [(mission.start or mission.world_spawn)[1], *(each.y - each.tolerance for each in markers)]
    heights += [box.y1 for box in scenery.boxes]
    return floor(min(heights)) - _OUT_OF_REACH
