"""How much of a mission's world the agent may use."""

from math import floor

import numpy as np

from ... import limits
from ...engine.handlers import Marker, Quit, Reward
from ...engine.mission import Mission
from ...world.area import Area
from .lying_items import watched_items
from .mission import MARGIN

_GAP = 64  # columns of bare ground that part one site from another


def arena_of(mission: Mission) -> Area:
    """All blocks and watched items or, if that is too wide, the site of the start and the handlers."""
    scenery, handlers = mission.scenery, mission.handlers
    rules: tuple[Reward | Quit, ...] = (*handlers.rewards, *handlers.quits)
    points = [mission.start or mission.world_spawn, *(item.point for item in watched_items(mission))]
    points += [rule.trigger[:3] for rule in rules if isinstance(rule.trigger, Marker)]
    site = Area.around([(floor(x), floor(z)) for x, _, z in points])
    whole = scenery.arena if scenery.arena.covers(site) else scenery.arena.joined(site.grown(MARGIN))
    if whole.width * whole.depth <= limits.REACHED_CELLS or not scenery.boxes:
        return whole
    blocks = {box.block for box in scenery.boxes}
    sought = {block for block in blocks if handlers.rewards_for(block) or handlers.quit_for(block)}
    areas = np.array([box.area for box in scenery.boxes])
    joins = np.array([box.block in sought for box in scenery.boxes])
    while True:
        near = site.grown(_GAP)
        joins |= (areas[:, :2] <= near[2:]).all(axis=1) & (areas[:, 2:] >= near[:2]).all(axis=1)
        if not joins.any():
            return site.grown(MARGIN).clipped(whole)
        corners = areas[joins]
        site = site.joined(Area(*corners[:, :2].min(axis=0).tolist(), *corners[:, 2:].max(axis=0).tolist()))
        areas, joins = areas[~joins], joins[~joins]
