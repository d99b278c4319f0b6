"""The arrays behind a vector environment, for one maze and for generated ones."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np
from gymnasium.spaces import Space

from ..experiments.arguments import whole_number
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.formats.changes import changes_from
from ..missions.formats.generation import challenge, plot, tile_moves
from ..missions.formats.generator import generate
from ..missions.formats.level_file import default_max_steps
from ..missions.formats.loading import read
from ..missions.model.actions import MOTIONS, action_names, facing, has_heading, possible_motions
from ..missions.model.maze import Maze
from ..missions.model.rng import WORLD, seeded
from ..missions.model.rules import HEADINGS
from ..missions.model.step import flatten
from ..missions.model.tiles import FLOOR_Y, TILES, WALL
from ..missions.model.true_model import true_model
from .action_sets import ActionSet, shared_actions
from .grid_view import WORD, column_word, view_offsets, zombie_words
from .kernels import ANY_MAZE, LANE, FixedMaze, GeneratedMazes, Results, play
from .maze_env import MazeEnv
from .views import GRID, PIXELS, STATE, PixelView, look_from

NO_ACTIONS = np.zeros(0, np.int64)
_NO_VIEWS = np.zeros((0, 0), WORD)
_MAZE_STREAM = 3  # of random numbers, after the world's and the learner's
_LAST_MAZE = 2**62
_PIXEL_WORLD_BYTES = 500_000  # about what the camera keeps of one small maze
_OBSERVATION_COPIES = 8  # at the peak, when Gymnasium makes the bounds of the batched space
_GRID_BYTES_A_TILE = 3  # the tile and its guard row
_REWARDS = ("goal", "lava", "trap", "zombie")
_RELATIVE = {"walk": "forward", "jump": "jumpforward"}  # with turns, these do for the compass actions


class Batch:
    """`play` restarts some lanes, steps the others, and gives the observations of all."""

    observation_space: Space[Any]
    actions: ActionSet
    options: tuple[str, ...] = ()  # that `reset` takes

    def __init__(self, count: int, maze_bytes: int = 0):
        limits.require_between("num_envs", count, 1, limits.SEEDS)
        bytes_each = maze_bytes + _OBSERVATION_COPIES * prod(self.observation_space.shape or ())
        what = "bytes for the environments"
        limits.require_within(count * bytes_each, limits.VECTOR_BYTES, what, "use fewer or smaller ones")
        self.lanes = np.zeros(count, LANE)
        self.lanes["next_maze"] = ANY_MAZE

    def _run(self, world: Any, restarts: np.ndarray, actions: np.ndarray, views: np.ndarray) -> Results:
        count, last = len(self.lanes), len(self.actions.names) - 1
        results = Results(np.empty(count), np.empty(count, np.int8), np.empty((count, 3), np.int64))
        if not play(world, self.lanes, restarts, actions, results, views):
            wrong = actions[(actions < 0) | (actions > last)][0]
            raise ValueError(f"an action is {wrong}; it must be from 0 to {last}")
        return results


class FixedBatch(Batch):
    def __init__(self, single: MazeEnv, count: int):
        self.observation_space, self.actions = single.observation_space, single.actions
        super().__init__(count)
        self._single, states = single, single.states
        maze = states.maze
        self._world = FixedMaze(
            flatten(true_model(maze), len(maze.starts)),
            np.array(self.actions.played_as),
            states.landings.take([variant.motion for variant in maze.rules.variants], axis=1),
            np.array(states.positions),
            states.period,
        )

    def seed(self, index: int, seed: int) -> None:
        self.lanes["rng"][index] = seeded(seed, WORLD)

    def maze_of(self, index: int) -> Maze:
        return self._single.maze

    def play(self, restarts: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, Results]:
        results = self._run(self._world, restarts, actions, _NO_VIEWS)
        lanes, states, observations = self.lanes, self._single.states, self._single.observations
        if observations is not None:
            keys = zip(*(lanes[field].tolist() for field in ("cell", "phase", "collected")), strict=True)
            return np.array([observations[key] for key in keys]), results
        return states.number(lanes["cell"], lanes["phase"], lanes["life"], lanes["collected"]), results


class GeneratedBatch(Batch):
    options = ("maze",)

    def __init__(
        self,
        count: int,
        size: int = 9,
        level: int = 3,
        mazes: Iterable[int] = range(10**9),
        edge: str = "lava",
        slip: float | None = None,
        mistime: float | None = None,
        observation: str = GRID,
        sight: int | None = None,
        width: int | None = None,
        height: int | None = None,
        **changes: Any,
    ):
        self.look = look = look_from(observation, sight, width, height)
        if look.kind == STATE:
            raise MalmazeError("a state's number means nothing in another maze; observe 'grid' or 'pixels'")
        size, level = whole_number("size", size), whole_number("level", level)
        sight = look.sight if look.kind == GRID else 0
        self.observation_space = look.space()
        world_bytes = _GRID_BYTES_A_TILE * plot.new_plot(size, level, edge, sight=sight).grid.size
        super().__init__(count, world_bytes + _PIXEL_WORLD_BYTES * (look.kind == PIXELS))
        self._style, self._edge, self._chance = (size, level), edge, (slip, mistime)
        self._changes = changes_from(**changes)
        self._check_changes(level)
        self._made: dict[int, tuple[int, Maze]] = {}  # by lane: the last maze that was asked for
        text = f"actions = {list(plot.ACTIONS[level])}\nmap = '''\n{tile_moves.sample_level()}'''"
        sample, self.actions = shared_actions(read(text, slip, mistime, self._changes))
        ground = plot.new_plot(size, level, edge, count, sight)
        tables = flatten(true_model(sample))
        self._world = GeneratedMazes(
            tables._replace(
                period=challenge.PERIOD if level == 5 else 0,
                guard_rows=ground.guard_rows,
                deadly=challenge.DEADLY,
                max_steps=default_max_steps(size * size),
            ),
            np.array(self.actions.played_as),
            ground,
            tile_moves.tabulate(sample.world),
            _turns(sample, ground.stride),
            HEADINGS.index(sample.heading) if has_heading(possible_motions(sample.actions)) else 0,
            "goal" not in self._changes.rewards,
            *_maze_numbers(mazes),
            np.array([[x + z * ground.stride for x, z in view_offsets(sight, way)] for way in HEADINGS]),
            _tile_words(sample),
            _zombie_words(),
        )

    def _check_changes(self, level: int) -> None:
        changes = self._changes
        for name in ("start", "goal", "area", "world"):
            if getattr(changes, name) is not None:
                raise MalmazeError(f"{name} belongs to one maze; give it to malmaze/Maze-v0")
        if other := changes.rewards.keys() - set(_REWARDS):
            raise MalmazeError(f"generated mazes have no reward for {min(other)}; give {', '.join(_REWARDS)}")
        given = set(action_names(changes.actions or plot.ACTIONS[level]))
        turns = any(name.startswith("turn") for name in given) and level < 5  # a turn would lose the phase
        for kind in plot.ACTIONS[level]:
            if not (given.issuperset(action_names([kind])) or (turns and _RELATIVE.get(kind) in given)):
                instead = f", or {_RELATIVE[kind]} and turn" if kind in _RELATIVE and level < 5 else ""
                raise MalmazeError(f"some mazes of level {level} need more actions; add {kind}{instead}")

    def seed(self, index: int, seed: int) -> None:
        self.lanes["maze_rng"][index] = seeded(seed, _MAZE_STREAM)
        self.lanes["rng"][index] = seeded(seed, WORLD)

    def choose_mazes(self, numbers: Any, restarts: np.ndarray) -> None:
        """For the next episode of those lanes: one number, or one for each lane."""
        listed = _checked_numbers(np.ravel(numbers).tolist(), "maze")
        if len(listed) not in (1, len(self.lanes)):
            raise MalmazeError(
                f"maze has {len(listed)} numbers; give one for each environment, or one for all"
            )
        self.lanes["next_maze"] = np.where(restarts, listed, ANY_MAZE)

    def maze_of(self, index: int) -> Maze:
        """The lane's maze, as `malmaze.load` gives it."""
        number = int(self.lanes["maze"][index])
        if index not in self._made or self._made[index][0] != number:
            text = generate(*self._style, number, self._edge)
            self._made[index] = number, read(text, *self._chance, self._changes)
        return self._made[index][1]

    def play(self, restarts: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, Results]:
        look, count = self.look, len(self.lanes)
        views = np.empty((count, self._world.offsets.shape[1]), WORD)
        results = self._run(self._world, restarts, actions, views)
        if look.kind == GRID:
            return views.view(np.uint8).reshape(count, *self.observation_space.shape or ()), results
        poses = zip(results.positions.tolist(), self.lanes[["heading", "phase"]].tolist(), strict=True)
        frames = [
            PixelView(self.maze_of(index), look.width, look.height).draw((x, y, z), HEADINGS[heading], phase)
            for index, ((x, y, z), (heading, phase)) in enumerate(poses)
        ]
        return np.array(frames), results


def _maze_numbers(mazes: Iterable[int]) -> tuple[np.ndarray, int, int, int]:
    if not isinstance(mazes, Iterable) or isinstance(mazes, str):
        raise MalmazeError(f"mazes is {mazes!r:.40}; give their numbers, such as range(1000)")
    if isinstance(mazes, range) and mazes:
        _checked_numbers([mazes[0], mazes[-1]], "mazes")
        return NO_ACTIONS, mazes[0], mazes.step if len(mazes) > 1 else 0, len(mazes)
    listed = _checked_numbers(list(mazes), "mazes")
    return listed, 0, 0, len(listed)


def _checked_numbers(numbers: Sequence[int], name: str) -> np.ndarray:
    if not numbers:
        raise MalmazeError(f"{name} is empty; give the number of at least one maze")
    whole = [whole_number(name, number) for number in numbers]
    for number in (min(whole), max(whole)):
        limits.require_between("the number of a maze", number, 0, _LAST_MAZE)
    return np.array(whole, np.int64)


def _turns(sample: Maze, stride: int) -> np.ndarray:
    turns = np.zeros((len(HEADINGS), len(sample.rules.variants), 3), np.int64)
    for before, heading in enumerate(HEADINGS):
        for move, variant in enumerate(sample.rules.variants):
            number, after = facing(variant.motion, heading)
            if not (motion := MOTIONS[number]).is_relative:
                shape = tile_moves.SHAPES.index(motion.kind)
                turns[before, move] = shape, motion.dx + motion.dz * stride, HEADINGS.index(after)
    return turns


def _tile_words(sample: Maze) -> np.ndarray:
    columns = [tile_moves.sample_column(sample.world, tile, 0) for tile in range(tile_moves.KINDS_OF_TILE)]
    heights = range(FLOOR_Y, FLOOR_Y + TILES[WALL].height + 2)  # from in the lava to on the glass
    return np.array([[column_word(column, y) for column in columns] for y in heights], WORD)


def _zombie_words() -> np.ndarray:
    words = np.zeros(len(challenge.DEADLY), WORD)
    for length in challenge.PATROL_LENGTHS:
        patrol = challenge.straight_patrol(length)
        for phase in range(challenge.PERIOD):
            for (index, _, _), word in zombie_words(patrol, phase).items():
                words[challenge.guard_row(length, index) + phase] = word
    return words
