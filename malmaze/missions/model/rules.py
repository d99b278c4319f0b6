"""All that a learner is told, and all that it sees."""

from collections.abc import Mapping
from typing import NamedTuple

from ..world.area import Place, Position
from .actions import Action
from .column import Column


class Rules(NamedTuple):
    """Told once, before the first run. Nothing here says where anything is."""

    actions: tuple[Action, ...]
    max_steps: int
    goals: int
    goal_reward: float  # the most that a goal pays
    ending_rewards: tuple[float, ...]  # what a goal or a hazard can pay
    touch_rewards: tuple[float, ...]  # what a block that ends nothing, such as a trap, can pay
    zombie_reward: float
    cut_off_reward: float
    cut_off_by_quota: bool  # then that reward is also paid when the last allowed step ends the run
    one_surface: bool
    auto_jump: bool

    @property
    def has_chance(self) -> bool:
        return any(len(action.variants) > 1 for action in self.actions)


class Observation(NamedTuple):
    position: Position
    zombies: tuple[Position, ...]
    step: int  # actions taken in this run
    ending: str | None  # goal, hazard, zombie or cut-off once the run is over
    view: Mapping[Place, Column] | None  # the columns in sight
