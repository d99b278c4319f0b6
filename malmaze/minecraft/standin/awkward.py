"""Making the stand-in as awkward as Malmo's source and recordings show Minecraft to be, for tests."""

from collections import deque
from collections.abc import Iterable
from random import Random
from typing import Any

import msgspec

from ...missions.engine.game import Game
from ...missions.errors import MalmazeError

WAYS = ("skip", "repeat", "late", "spawn", "push", "mobs")
_SKIPPED, _REPEATED, _PUSHED = 0.05, 0.15, 0.1  # chances: the first two by tick, the last by message
_LATE_TICKS = 3
_BAD_SPAWN_EVERY = 5  # missions, from the first on
_BAD_SPAWN_BLOCKS, _PUSH_BLOCKS = 2, 0.15
_MOB_TICKS = 3  # Minecraft's server tells its client of a mob's place this often


class Awkward:
    def __init__(self, ways: Iterable[str] = ()):
        self._ways = set(WAYS) if "all" in ways else set(ways)
        if unknown := self._ways - set(WAYS):
            raise MalmazeError(f"--awkward {min(unknown)}: use all, or some of {','.join(WAYS)}")
        self._rng, self._missions = Random(0), 0
        self.late_rewards: deque[tuple[int, bytes]] = deque()  # with the tick at which each is due

    def begin(self, game: Game) -> None:
        self.late_rewards.clear()
        self._mobs: dict[str, list[Any]] = {}
        if "spawn" in self._ways and self._missions % _BAD_SPAWN_EVERY == 0:
            game.teleport(game.player.x + _BAD_SPAWN_BLOCKS, game.player.y + 1, game.player.z)
        self._missions += 1

    def before_commands(self, game: Game) -> None:
        """A push comes at the worst moment: after the agent has seen itself centred."""
        if "push" in self._ways and self._rng.random() < _PUSHED:
            game.teleport(game.player.x + _PUSH_BLOCKS, game.player.y, game.player.z)

    def observations(self, game: Game, observation: bytes | None) -> list[bytes]:
        if not observation or ("skip" in self._ways and self._rng.random() < _SKIPPED):
            return []
        if "mobs" in self._ways:
            observation = self._with_old_mobs(game, observation)
        return [observation] * (2 if "repeat" in self._ways and self._rng.random() < _REPEATED else 1)

    def rewards(self, game: Game, reward: bytes) -> list[bytes]:
        """Those that are due. At the end of the mission all are."""
        waiting, due = self.late_rewards, []
        if reward:
            waiting.append((game.ticks + (_LATE_TICKS if "late" in self._ways else 0), reward))
        while waiting and (game.ending or waiting[0][0] <= game.ticks):
            due.append(waiting.popleft()[1])
        return due

    def _with_old_mobs(self, game: Game, observation: bytes) -> bytes:
        seen = msgspec.json.decode(observation)
        for name in {each.name for each in game.mission.senses.ranges} & set(seen):
            agent, mobs = seen[name][:1], seen[name][1:]
            if game.ticks % _MOB_TICKS == 0:
                self._mobs[name] = mobs
            seen[name] = agent + self._mobs.get(name, [])
        return msgspec.json.encode(seen)
