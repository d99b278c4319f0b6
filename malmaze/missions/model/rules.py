"""All that a learner is told, and all that it sees."""

from collections.abc import Mapping
from typing import NamedTuple

from ..world.area import Place, Position
from .actions import DIRECTIONS, Action, Variant
from .column import Column
from .movement import CUT_OFF, GOAL

FULL_LIFE = 20
HEADINGS = (None, *DIRECTIONS)


class Rules(NamedTuple):
    """Told once, before the first episode. Nothing here says where anything is."""

    actions: tuple[Action, ...]
    max_steps: int
    goals: int
    goal_reward: float  # the most that a goal pays
    ending_rewards: tuple[float, ...]  # what a goal or a hazard can pay
    touch_rewards: tuple[float, ...]  # what a block that ends nothing, such as a trap, can pay
    zombie_reward: float
    cut_off_reward: float
    cut_off_by_quota: bool  # then that reward is also paid when the last allowed step ends the episode
    one_surface: bool
    auto_jump: bool
    auto_fall: bool = True
    whole_blocks: bool = True  # the rule of movement for whole blocks explains every move
    can_hurt: bool = False  # some step costs life without ending the episode
    death_reward: float = 0.0  # for running out of life
    prizes: tuple[float, ...] = ()  # what each pays, once an episode; a penalty is negative
    prizes_by_cell: bool = False  # whether all moves into one cell pay the same prizes
    prize_spreads: tuple[float, ...] = ()  # by prize: at most how many columns apart it can be had
    prize_items: tuple[int, ...] = ()  # by prize: how many items it adds towards `items_needed`
    items_needed: int = 0  # collecting this many is a goal, unless it is 0
    items_reward: float = 0.0  # what that goal pays, beside the prizes

    @property
    def has_chance(self) -> bool:
        return any(len(action.variants) > 1 for action in self.actions)

    @property
    def ends_by_clock(self) -> bool:
        """Without any goal, the aim is to be alive at the cut-off with the most reward."""
        return not (self.goals or self.items_needed)

    @property
    def success(self) -> str:
        """The ending to aim for."""
        return CUT_OFF if self.ends_by_clock else GOAL

    @property
    def variants(self) -> list[Variant]:
        """Each action's intended variant and, in a maze with chance, its mishap or else the same again."""
        picks = (0, -1) if self.has_chance else (0,)
        return [action.variants[pick] for action in self.actions for pick in picks]


class Observation(NamedTuple):
    position: Position
    zombies: tuple[Position, ...]
    step: int  # actions taken in this episode
    ending: str | None  # goal, hazard, zombie or cut-off once the episode is over
    view: Mapping[Place, Column] | None  # the columns in sight
    life: int = FULL_LIFE  # in half hearts
    collected: int = 0  # bit n is set once `rules.prizes[n]` has been paid in this episode
    heading: str | None = None  # a compass direction, if the actions turn the agent
    whole_blocks: bool = True  # False once the agent has stood on a slab or the like in a world with no map

    @property
    def situation(self) -> int:
        """One number for the heading, life and prizes. It is 0 in a maze that has none of them."""
        return situation_number(HEADINGS.index(self.heading), self.life, self.collected)


def situation_number(heading: int, life: int, collected: int) -> int:
    return (collected * (FULL_LIFE + 1) + FULL_LIFE - life) * len(HEADINGS) + heading


def bits_in(mask: int) -> list[int]:
    """The members of a set that is held as a bit mask, such as the prizes in `Observation.collected`."""
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]
