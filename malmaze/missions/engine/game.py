"""One mission, tick by tick. It has no socket and no clock: whoever holds it calls `tick`.

A tick goes in Malmo's order. The world moves first. Then the quit handlers are asked; if one fires, the tick
gives the final reward and nothing else. Otherwise it gives the observation, then the reward, and only then
runs the commands that have come. So a result shows a tick later, and the last step is never observed.
"""

from collections import deque
from string import ascii_lowercase
from typing import NamedTuple

from . import effects, physics
from .block_updates import BlockUpdates, burn, land
from .camera.figures import Figure
from .camera.frames import Shot, take_shot
from .commands.continuous import hold_keys
from .commands.dispatch import Commands
from .encounters import Encounters, drop_everything, merge
from .entities import Entity
from .handlers import DIED
from .kept import Kept
from .lookout import Lookout
from .mission import Mission
from .observations import Observations
from .quits import is_up
from .rewards import ByDimension
from .state import State

ENDED, PLAYER_DIED = "ENDED", "PLAYER_DIED"
_DYING_TICKS = 20  # from the last life point until the body vanishes
_TURN_KEY_LETTERS = 5


class Ending(NamedTuple):
    status: str
    description: str


class Tick(NamedTuple):
    observation: bytes | None  # JSON
    rewards: ByDimension  # empty if no handler gave one, which is not the same as a reward of 0
    ending: Ending | None = None


class Game(State):
    """`kept` carries the world from mission to mission, and `seed` decides what is left to chance."""

    def __init__(self, mission: Mission, kept: Kept | None = None, seed: int = 0):
        super().__init__(mission, kept or Kept(), seed)
        self.ending: Ending | None = None
        self._commands, self._queue = Commands(mission), deque[str]()
        self._observations, self._encounters, self._lookout = Observations(self), Encounters(), Lookout(self)
        self._block_updates = BlockUpdates(self)
        self._has_keys = any(each.tag == "ContinuousMovementCommands" for each in mission.commands)
        self._takes_turns = any(each.takes_turns for each in mission.commands)
        self._watches_blocks = self.rewards.watches_blocks or self.quits.watches_blocks
        self._ticks_dead = 0
        self._figures: tuple[Figure, ...] = ()
        self._figures_version = -1
        self._is_stirred = True  # something was done whose result no tick has shown yet

    def send(self, text: str) -> None:
        """Queue a command, or several on lines of their own. They run at the end of the next tick."""
        self._queue += filter(None, text.split("\n"))  # Malmo trims no spaces

    @property
    def is_at_rest(self) -> bool:
        """Whether nothing moves until a command comes. Clocks run on, and the player may be getting hurt."""
        keys = self.keys
        return not (
            self._queue
            or self._is_stirred
            or not self.player.is_alive
            or keys.held
            or keys.turn
            or keys.pitch
            or self.entities.moving
            or self.changed_cells
            or self._block_updates
            or self._encounters.is_waiting
            or not physics.is_at_rest(self.player, self.voxels)
        )

    def tick(self, observe: bool = True) -> Tick:
        """Without `observe`, no observation is made, which saves time and changes nothing else."""
        if self.ending:
            return Tick(None, {}, self.ending)
        self.ticks += 1
        self._move_world()
        touched = self.touched() if self._watches_blocks else ()
        reason = self.quits.check(self.player, touched, self.ticks)
        if reason is None:
            reason = self._other_ending()
        self.rewards.on_touch(touched, self.wall_ms)
        rewards = self.rewards.collect(self.player, reason)
        if reason is not None:
            self.ending = Ending(PLAYER_DIED if reason == DIED else ENDED, reason)
            return Tick(None, rewards, self.ending)

        self._lookout.tick(self)  # after the ending, since a portal or a plate may be the goal
        self._observations.pass_subgoals(self)
        observation = self._observations.observe(self) if observe else None
        self._observations.report(self)
        self.echoes, self.chat = [], []
        self._is_stirred = bool(self._queue)
        if self._queue:
            self._obey()
        return Tick(observation, rewards)

    def take_shot(self) -> Shot:
        """What there is to see at this tick. `camera.frames.pixels` draws it."""
        if self.entities.moving or self.entities.version != self._figures_version:
            self._figures_version = -1 if self.entities.moving else self.entities.version
            self._figures = tuple(map(_figure, self.entities))
        viewpoint = max((camera.viewpoint for camera in self.mission.cameras), default=0)
        return take_shot(self.player, self.voxels, self.level.day_time, self._figures, viewpoint)

    def _move_world(self) -> None:
        level, player = self.level, self.player
        level.total_time += 1
        level.day_time += level.rules["doDaylightCycle"]
        if self.server_work:
            work, self.server_work = self.server_work, []
            for carry_out in work:
                carry_out()
        if self._takes_turns and self.turn_key is None:
            self.turn_key = "".join(self.rng.choices(ascii_lowercase, k=_TURN_KEY_LETTERS))
            self.turn_number += 1
        if player.is_alive:
            self._move_player()
        if not player.is_alive:
            if not self._ticks_dead:
                drop_everything(self)
            self._ticks_dead += 1
        if level.total_time in level.fires.due:
            burn(self)
        if self.changed_cells or self._block_updates:
            self._block_updates.tick(self)
        if self.entities.moving:
            for entity in self.entities.fall(self.voxels, self.rng):
                if entity.block:
                    land(self, entity)
                elif entity.stack:
                    merge(self, entity)
        self._encounters.tick(self)

    def _move_player(self) -> None:
        level, player = self.level, self.player
        if self._has_keys:
            hold_keys(self)
            player.is_eating = self.keys.meal is not None
        if level.is_peaceful:
            effects.keep_peace(self)
        if player.food and not level.rules["naturalRegeneration"]:
            player.food_timer = 0  # it counts up to the next healing
        physics.tick(player, self.voxels)
        if player.effects and player.is_alive:
            effects.apply(player)

    def _other_ending(self) -> str | None:
        if self._ticks_dead >= _DYING_TICKS:
            return DIED
        limit = self.handlers.server_time_limit
        return limit.description if limit and is_up(limit, self.ticks) else None

    def _obey(self) -> None:
        """Malmo asks the quit handlers between two commands. If one fires, the second command is lost."""
        queue = self._queue
        while queue:
            is_handled = self._commands.obey(self, queue.popleft())
            if is_handled and queue and self.quits.check(self.player, self.touched(), self.ticks) is not None:
                queue.popleft()
                return


def _figure(entity: Entity) -> Figure:
    item = entity.stack or entity.block
    return Figure(item.name if item else entity.kind, entity.x, entity.y, entity.z, is_item=bool(item))
