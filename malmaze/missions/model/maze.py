"""A maze, whichever kind of file it came from."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from operator import index
from typing import Any
from zlib import crc32

from ..engine.handlers import DIED, EACH_LANDING, Quit
from ..engine.mission import Spawn
from ..engine.player import Point
from ..world.area import Area, Place, Position
from ..world.voxels import Voxels
from .actions import Action, build_actions, has_heading, possible_motions
from .changes import Changes
from .display import as_html
from .headings import HeadedTransitions, compass_motions
from .movement import GOAL, Outcome
from .patrols import Patrols
from .pickups import ItemGoal
from .played import play_placement, stand
from .prize_places import describe_prizes, without_prizes
from .rules import Rules
from .surfaces import has_one_surface
from .terrain import World
from .transitions import Transitions


@dataclass(frozen=True, eq=False, repr=False)
class Maze:
    name: str
    file: str  # for messages
    source: bytes  # the file as it was read
    world: World
    starts: tuple[Position, ...]
    action_names: tuple[str, ...]
    costs: Mapping[str, float]
    max_steps: int
    placement: Point | None = None  # where a mission puts the agent, which then falls to its start
    heading: str = "south"  # at the start
    may_climb: bool = True  # the mission allows the commands for it
    item_goal: ItemGoal | None = None
    slip: float = 0.0
    mistime: float = 0.0
    waypoints: tuple[tuple[Place, ...], ...] = ()
    patrols: Patrols = field(default_factory=Patrols)
    zombie_reward: float = -100.0
    cut_off_reason: str = ""
    cut_off_by_quota: bool = False  # a quota also fires on a last step that terminates anyway
    time_limit_ms: float | None = None  # of a mission
    things: tuple[Spawn, ...] = ()  # boats and the like, which a route must keep clear of
    allows_spawning: bool = False
    map_area: Area | None = None  # of a level's map; other people's missions have none
    is_level_file: bool = False
    chance_was_changed: bool = False  # from what the file says
    random_start: bool = False
    notes: tuple[str, ...] = ()
    start_problem: str | None = None
    goal_problem: str | None = None
    changes: Changes = field(default_factory=Changes)

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<Maze {self.name}>"

    def with_notes(self, notes: Iterable[str]) -> Maze:
        """Unlike `replace`, it keeps the transition table, which is slow to work out."""
        noted = copy(self)
        object.__setattr__(noted, "notes", (*self.notes, *notes))
        return noted

    def block(self, x: int, y: int, z: int) -> str:
        """The name of a block as its file spells it, without "minecraft:"."""
        return self.true_voxels[index(x), index(y), index(z)].name

    @cached_property
    def true_voxels(self) -> Voxels:
        """The world's blocks, with no marker on the bed of deep water."""
        section = self.world.section
        return self.world.scenery._replace(ground=section.saved).voxels() if section else self.world.voxels

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return build_actions(self.action_names, self.costs, self.slip, self.mistime)

    @cached_property
    def transitions(self) -> Transitions:
        motions = possible_motions(self.actions)
        compass = Transitions(self.world, self.starts, compass_motions(motions), self.first_touch)
        if has_heading(motions):
            return HeadedTransitions(compass, len(self.starts), self.heading, motions)
        return compass

    @property
    def problems(self) -> list[str]:
        """Those that show without a search."""
        return [problem for problem in (self.start_problem, self.goal_problem) if problem]

    @property
    def is_as_mapped(self) -> bool:
        """Whether it is a level whose map tells all: no flag has moved its start, goal or edge."""
        return bool(self.world.level_map) and not (
            self.changes.start or self.changes.goal or self.changes.area
        )

    @property
    def goals(self) -> list[Quit]:
        return [rule for rule in self.world.handlers.quits if rule.is_goal]

    @cached_property
    def first_touch(self) -> Outcome:
        """What the agent sets off, and the life that it loses, before its first action."""
        if self.placement is None:
            return stand(self.world, self.starts[0])
        return play_placement(self.world, self.placement)._replace(position=self.starts[0])

    @cached_property
    def prizes(self) -> dict[Hashable, float]:
        """The rewards that are paid once and that terminate nothing, in the order of `Rules.prizes`."""
        met = [self.first_touch, *self.transitions.distinct_outcomes]
        paid = (prize for each in met if not each.ending for prize in each.prizes)
        found = {key: amount for key, amount in paid if amount or key in self._counted}
        # Sorted so that a prize's number says nothing of how near it is.
        return dict(sorted(found.items(), key=lambda prize: (-prize[1], crc32(repr(prize[0]).encode()))))

    @property
    def _counted(self) -> Mapping[Any, int]:
        return self.item_goal.counted if self.item_goal else {}

    @cached_property
    def rules(self) -> Rules:
        handlers, outcomes = self.world.handlers, self.transitions.distinct_outcomes
        if self.prizes:  # they are told apart, so the other rewards are told without them
            outcomes = [without_prizes(outcome, self.prizes) for outcome in outcomes]
        endings = {rule.trigger for rule in handlers.quits}
        paid_at_end = {each.amount for each in handlers.rewards if each.trigger in endings}
        paid_on_the_way = {each.amount for each in handlers.rewards if each.trigger not in endings}
        level_map = self.world.level_map if self.is_as_mapped else None
        has_usual_rewards = self.changes.rewards.keys() <= {"goal", "lava", "trap", "zombie"}
        has_usual_tiles = bool(level_map and level_map.has_usual_tiles and has_usual_rewards)
        if not has_usual_tiles:  # a mission's handlers can pay several at once
            paid_at_end |= {outcome.payoff for outcome in outcomes if outcome.ending}
            paid_on_the_way = {outcome.payoff for outcome in outcomes if not outcome.ending}
            paid_on_the_way |= {each.amount for each in handlers.rewards if each.behaviour == EACH_LANDING}
        by_cell, spreads = describe_prizes(self.transitions, self.prizes, self.first_touch)
        return Rules(
            actions=self.actions,
            max_steps=self.max_steps,
            goals=len(self.world.goal_places),
            goal_reward=max((outcome.payoff for outcome in outcomes if outcome.ending == GOAL), default=0.0),
            ending_rewards=tuple(sorted(paid_at_end)),
            touch_rewards=tuple(sorted(paid_on_the_way | {0.0})),
            zombie_reward=self.zombie_reward,
            cut_off_reward=handlers.end_reward(self.cut_off_reason),
            cut_off_by_quota=self.cut_off_by_quota and bool(handlers.end_reward(self.cut_off_reason)),
            one_surface=has_usual_tiles or has_one_surface(self.transitions.compass),
            auto_jump=handlers.auto_jump,
            auto_fall=handlers.auto_fall,
            whole_blocks=self.transitions.whole_blocks,
            can_hurt=any(outcome.damage for outcome in outcomes if not outcome.ending),
            death_reward=handlers.end_reward(DIED),
            prizes=tuple(self.prizes.values()),
            prize_items=tuple(self._counted.get(key, 0) for key in self.prizes) if self.item_goal else (),
            items_needed=self.item_goal.needed if self.item_goal else 0,
            items_reward=self.item_goal.reward if self.item_goal else 0.0,
            prizes_by_cell=by_cell,
            prize_spreads=spreads,
        )
