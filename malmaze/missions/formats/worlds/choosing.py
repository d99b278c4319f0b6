"""Which part of a saved world a maze gets, where no flag says so."""

from collections.abc import Sequence
from math import floor

from ... import limits
from ...engine.handlers import BlockMatch, Marker, Quit
from ...engine.mission import Mission
from ...errors import MalmazeError
from ...model.changes import Changes
from ...world.area import Area, Place
from ...world.blocks import Block
from ...world.scenery import Scenery
from ...world.section import Section
from ..changes import named_goal
from ..malmo.lying_items import watched_items
from .buildings import Building
from .opening import SavedWorld, world_of
from .regions import Regions
from .search import distance, find_blocks

_LEAST_MARGIN, _WIDE_MARGIN = 16, 64  # columns
_MOST_MARGIN = 48  # of the first try, which grows with the distance
_GOAL_SLACK = 64  # goal blocks that are this much farther than the nearest do not stretch the section


def searched_area(saved: SavedWorld, changes: Changes) -> Area | None:
    """None if the whole world may be used."""
    if changes.area is None:
        return saved.bounds
    area = Area(*changes.area).clipped(saved.bounds or Area(*changes.area))
    if min(area.width, area.depth) < 1:
        raise MalmazeError(f"the area lies outside the blocks, which span {saved.bounds}; move it")
    _require_small(area)
    return area


def goal_places(saved: SavedWorld, match: BlockMatch, start: Place, changes: Changes) -> list[Place]:
    found = {
        cell[::2] for cell in find_blocks(saved, match, start, searched_area(saved, changes), _GOAL_SLACK)
    }
    nearest = min((distance(place, start) for place in found), default=0)
    return [place for place in found if distance(place, start) <= nearest + _GOAL_SLACK]


def section_around(saved: SavedWorld, places: Sequence[Place], changes: Changes, marks_beds: bool) -> Section:
    area = searched_area(saved, changes)
    if not (area and changes.area):
        held = Area.around(places)
        grown = held.grown(min(max(_LEAST_MARGIN, held.longer_side // 4), _MOST_MARGIN))
        area = grown.clipped(area or grown)
        _require_small(area)
    section = Section(saved.ground, area, saved.spawn, marks_beds)
    blocks = area.width * area.depth * (section.top + 1 - section.heights.start)
    limits.require_within(blocks, limits.SAVED_BLOCKS, "blocks in the section", "give a smaller --area")
    return section


def widened(section: Section) -> Area:
    """For a second try, when the way to the goal may lead outside."""
    wider = section.area.grown(_WIDE_MARGIN)
    return (
        wider.clipped(world_of(section).bounds or wider)
        if _columns(wider) <= limits.SECTION_COLUMNS
        else section.area
    )


def mission_scenery(mission: Mission, changes: Changes) -> Scenery:
    """A section that holds the start, the goal and all that the mission draws."""
    scenery = mission.scenery
    assert isinstance(scenery.ground, Regions | Building)
    saved = SavedWorld(scenery.ground, mission.world_spawn)
    point = changes.start or mission.start or mission.world_spawn
    start = floor(point[0]), floor(point[-1])
    places = [start, *(corner for box in scenery.boxes for corner in (box.area[:2], box.area[2:]))]
    places += [(floor(item.point[0]), floor(item.point[2])) for item in watched_items(mission)]
    if isinstance(changes.goal, tuple):
        places.append((changes.goal[0], changes.goal[-1]))
    elif changes.goal:
        places += goal_places(saved, named_goal(changes.goal), start, changes)
    else:
        for rule in mission.handlers.quits:
            if isinstance(rule.trigger, Marker):
                places.append((floor(rule.trigger.x), floor(rule.trigger.z)))
            elif _may_be_undrawn_goal(mission, rule, rule.trigger):
                places += goal_places(saved, rule.trigger, start, changes)
    section = section_around(saved, places, changes, marks_beds=False)
    return scenery._replace(ground=section, arena=section.area)


def _may_be_undrawn_goal(mission: Mission, rule: Quit, match: BlockMatch) -> bool:
    handlers = mission.handlers
    pays = (sum(each.amount for each in handlers.rewards_for(Block(name))) for name in match.names)
    is_drawn = any(match.covers(box.block) for box in mission.scenery.boxes)
    is_fluid = all(Block(name).shape == "fluid" for name in match.names)
    return not (is_drawn or is_fluid) and max(pays) + handlers.end_reward(rule.description) >= 0


def _columns(area: Area) -> int:
    return area.width * area.depth


def _require_small(area: Area) -> None:
    hint = "give a smaller --area, or a goal that is nearer"
    limits.require_within(_columns(area), limits.SECTION_COLUMNS, "columns in the section", hint)
    limits.require_within(area.longer_side, limits.SECTION_SIDE, "columns a side in the section", hint)
