"""Any mission as a Gymnasium environment, with Malmo's commands for actions."""

from collections.abc import Iterable, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict

from ..experiments.arguments import whole_number
from ..minecraft.messages import reasons_in
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.formats.malmo.mission import command_handlers
from ..missions.world.blocks import BLOCK_TYPES, Block
from .base import Info, Step, check_choice, check_options, run_is_over
from .mission_commands import CommandActions
from .mission_games import ClientGame, EngineGame
from .mission_setup import (
    GRID_HEIGHTS,
    GRID_NAME,
    HANDLERS,
    add_senses,
    name_cut_offs,
    open_mission,
    prepare_for_client,
)
from .views import GRID, PIXELS, RENDER_FPS, STATE, Look, looks_from

_WORLD_EDGE = 3e7
STATISTICS = {  # of ObservationFromFullStats, with their ranges
    **dict.fromkeys(("XPos", "YPos", "ZPos"), (-_WORLD_EDGE, _WORLD_EDGE)),
    "Yaw": (0, 360),
    "Pitch": (-90, 90),
    "Life": (0, 20),
    "Food": (0, 20),
    "Air": (-20, 300),
}
_NEWER_BLOCK = 254  # an id that Minecraft 1.11 does not use
_HELD_TICKS = 4  # of a step, where commands are held down
_FIRST_RESULT_TICK = 3  # the statistics show a command's result no earlier
_LONGEST_FALL_TICKS = 200


class MissionEnv(gymnasium.Env[Any, Any]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        mission: object,
        commands: Iterable[str] | None = None,
        *,
        observation: str | Sequence[str] = STATE,
        sight: int | None = None,
        width: int | None = None,
        height: int | None = None,
        ticks: int | None = None,
        world: str | PathLike[str] | None = None,
        live: str | None = None,
        render_mode: str | None = None,
    ):
        check_choice("render_mode", render_mode, (None, "rgb_array"))
        limits.require_between("ticks", whole_number("ticks", ticks), 1, limits.STEPS_PER_RUN)
        if live and world:
            raise MalmazeError("a client plays in the world that the mission names; leave out world or live")
        kinds = [observation] if isinstance(observation, str) else list(observation)
        looks = looks_from([*kinds, PIXELS] if render_mode else kinds, sight, width, height)
        self._looks, self._is_one = {kind: looks[kind] for kind in kinds}, isinstance(observation, str)
        spaces = {kind: _space(look) for kind, look in self._looks.items()}
        self.observation_space = spaces[kinds[0]] if self._is_one else Dict(spaces)  # type: ignore[arg-type]
        self.render_mode = render_mode

        root = open_mission(mission)
        self._commands = CommandActions(commands, command_handlers(root.needs(HANDLERS)))
        self.action_names, self.action_space = self._commands.names, self._commands.space
        self._ticks = whole_number("ticks", ticks) or (_HELD_TICKS if self._commands.are_held else None)
        add_senses(root, list(looks.values()))
        self._cut_offs = {reason for each in name_cut_offs(root) for reason in reasons_in(each) or {""}}
        self._game: EngineGame | ClientGame
        if live:
            self._game = ClientGame(prepare_for_client(root, self._commands.change_world), live)
        else:
            self._game = EngineGame(root, Path(world) if world else None)
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        check_options(options)
        super().reset(seed=whole_number("seed", seed))
        game, self._is_over = self._game, True
        game.close()  # leaving a mission is a command, which may be charged for
        game.seen, game.reward = {}, 0.0
        game.begin(int(self.np_random.integers(2**48)))
        # A client's first observations have no statistics yet, and the agent may have to fall to its start.
        while game.ending is None and not self._is_complete():
            game.tick()
        if self._ticks is None:
            self._come_to_rest(_FIRST_RESULT_TICK)
        if not self._is_complete():
            raise MalmazeError(f"the mission ended before its first observation, with {game.ending!r}")
        self._is_over = False
        return self._observe(), self._info(None)

    def step(self, action: Any) -> Step:
        game = self._game
        lines = self._commands.lines(action, game.seen.get("turn_key", ""))
        if self._is_over:
            raise run_is_over()
        ticks = game.send(lines)
        while game.ending is None and ticks < (self._ticks or _FIRST_RESULT_TICK):
            game.tick()
            ticks += 1
        if self._ticks is None:
            self._come_to_rest()
        reward, game.reward, self._is_over = game.reward, 0.0, game.ending is not None
        is_cut_off = game.ending is not None and self._cut_offs.issuperset(reasons_in(game.ending) or {""})
        return self._observe(), reward, self._is_over and not is_cut_off, is_cut_off, self._info(game.ending)

    def _come_to_rest(self, still_ticks: int = 1) -> None:
        """Until so many observations in a row have shown no move."""
        game, still = self._game, 0
        for _ in range(_LONGEST_FALL_TICKS):
            if game.ending is not None or still == still_ticks:
                return
            before = self._position()
            game.tick()
            still = still + 1 if self._position() == before else 0

    def _is_complete(self) -> bool:
        return "XPos" in self._game.seen and (GRID not in self._looks or GRID_NAME in self._game.seen)

    def _position(self) -> tuple[float, ...]:
        return tuple(self._game.seen[axis] for axis in ("XPos", "YPos", "ZPos"))

    def _info(self, ending: str | None) -> Info:
        observation = {key: value for key, value in self._game.seen.items() if key != GRID_NAME}
        return {"position": self._position(), "ending": ending, "observation": observation}

    def _observe(self) -> Any:
        parts = {kind: self._part(look) for kind, look in self._looks.items()}
        return parts.popitem()[1] if self._is_one else parts

    def _part(self, look: Look) -> np.ndarray:
        seen, side = self._game.seen, 2 * look.sight + 1
        if look.kind == PIXELS:
            return self._game.frame()
        if look.kind == GRID:
            return np.array([_block_id(name) for name in seen[GRID_NAME]], np.uint8).reshape(-1, side, side)
        values = seen | {"Yaw": seen["Yaw"] % 360}
        clipped = [min(max(values[key], low), high) for key, (low, high) in STATISTICS.items()]
        return np.array(clipped, np.float32)

    def render(self) -> Any:
        return self._game.frame() if self.render_mode else None

    def close(self) -> None:
        self._game.close()
        self._is_over = True


def _space(look: Look) -> Box:
    if look.kind == GRID:
        return Box(0, 255, (len(GRID_HEIGHTS), 2 * look.sight + 1, 2 * look.sight + 1), np.uint8)
    if look.kind == STATE:
        low, high = np.array(list(STATISTICS.values()), np.float32).T
        return Box(low, high)
    return look.space()


@cache
def _block_id(name: str) -> int:
    """Flowing and still liquids are one, since which of them shows is a matter of timing."""
    return BLOCK_TYPES[Block(name).liquid or name].number if name in BLOCK_TYPES else _NEWER_BLOCK
