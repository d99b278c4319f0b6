"""The map of a world that malmaze cannot read, as far as a training's steps have shown it."""

from collections.abc import Iterable

import msgspec

from ..agent.settings import Settings
from ..missions.model.actions import MOTION_BY_LETTER, MOTIONS, facing
from ..missions.model.movement import GOAL, HAZARD
from ..missions.model.rules import FULL_LIFE, HEADINGS, Rules
from ..missions.model.tiles import FLOOR, GOAL_TILE, HIGHEST_TILE, LAVA, START, TILES, WALL
from ..missions.model.top_view import COLOURS, place_of
from ..missions.world.area import Area, Place, Position
from .sketch import Sketch, printable
from .step_log import News

UNKNOWN, UNKNOWN_COLOUR = "?", "#868e96"
_MEANINGS = {tile: each.meaning for tile, each in TILES.items()} | {
    UNKNOWN: "not discovered",
    WALL: "obstacle",
    LAVA: "hazard",
}


def blank_sketch(name: str, file: str, rules: Rules, start: Position, heading: str | None = None) -> Sketch:
    """All that is known before the first step."""
    return Sketch(
        name=printable(name),
        file=printable(file),
        area=Area.around([place_of(start)]),
        rows=[START],
        meanings={START: _MEANINGS[START]},
        colours=COLOURS,
        start=start,
        goals=[],
        patrols=[],
        action_names=tuple(action.name for action in rules.actions),
        costs={action.kind: action.variants[0].cost for action in rules.actions},
        rewards=[],
        goal_names=[],
        max_steps=rules.max_steps,
        slip=0.0,
        mistime=0.0,
        has_chance=rules.has_chance,
        success=rules.success,
        chance_was_changed=False,
        usual_settings=Settings(agent="q"),
        notes=[],
        heading=heading,
        has_map=False,
    )


def discovered(sketch: Sketch, news: Iterable[News]) -> Sketch:
    """The sketch with a map of where the agent stood, was stopped, died and won."""
    assert sketch.start
    heights, obstacles, endings = {place_of(sketch.start): sketch.start[1]}, set[Place](), dict[Place, str]()
    for _, _, cause, effect in news:
        before, (x, y, z) = place_of(cause.state.position), effect.state.position
        heading = situation_parts(cause.state.situation)[0] or sketch.heading
        motion = MOTIONS[facing(MOTION_BY_LETTER[cause.move], heading)[0]]
        is_stopped = abs(x - before[0]) + abs(z - before[1]) < motion.reach
        touched = (x + motion.dx, z + motion.dz) if is_stopped else (x, z)
        if cause.ending in (GOAL, HAZARD):
            endings[touched] = GOAL_TILE if cause.ending == GOAL else LAVA
        else:
            heights.setdefault((x, z), y)
            if is_stopped:
                obstacles.add(touched)
    lowest = min(heights.values())
    ground = {
        place: str(min(y - lowest, HIGHEST_TILE)) if y > lowest else FLOOR for place, y in heights.items()
    }
    tiles = dict.fromkeys(obstacles, WALL) | endings | ground | {place_of(sketch.start): START}
    area = Area.around(list(tiles)).grown(1)
    xs, zs = range(area.x1, area.x2 + 1), range(area.z1, area.z2 + 1)
    present = {UNKNOWN, *tiles.values()}
    return msgspec.structs.replace(
        sketch,
        area=area,
        rows=["".join(tiles.get((x, z), UNKNOWN) for x in xs) for z in zs],
        meanings={tile: meaning for tile, meaning in _MEANINGS.items() if tile in present},
        colours=COLOURS | {UNKNOWN: UNKNOWN_COLOUR},
        goals=sorted(place for place, tile in tiles.items() if tile == GOAL_TILE),
    )


def situation_parts(situation: int) -> tuple[str | None, int, int]:
    """The heading, the life and the prizes collected: the reverse of `situation_number`."""
    rest, heading = divmod(situation, len(HEADINGS))
    collected, lost = divmod(rest, FULL_LIFE + 1)
    return HEADINGS[heading], FULL_LIFE - lost, collected
