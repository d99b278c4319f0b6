"""What summaries and pictures need of a maze, as plain data that a folder can keep."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from itertools import starmap
from math import dist
from typing import Annotated

import msgspec
import numpy as np

from ..agent.catalogue import FOR_RANDOM_STARTS, entry_of
from ..agent.settings import Settings, settings_for
from ..missions.engine.handlers import EACH_LANDING
from ..missions.errors import MalmazeError
from ..missions.model.changes import Changes
from ..missions.model.maze import Maze
from ..missions.model.tiles import TILES, TRAP
from ..missions.model.top_view import TopView, top_view
from ..missions.world.area import Area, Place, Position

Tile = Annotated[str, msgspec.Meta(pattern=r"^[ -~]$")]
Colour = Annotated[str, msgspec.Meta(pattern=r"^#[0-9a-fA-F]{6}$")]
Lap = Annotated[list[Position], msgspec.Meta(min_length=1)]


class Sketch(msgspec.Struct, kw_only=True):
    name: str
    file: str
    area: Area
    rows: list[str]  # of tiles, seen from above
    meanings: dict[str, str]  # by tile
    colours: dict[Tile, Colour]
    start: Position | None  # None if it is random
    goals: list[Place]
    patrols: list[Lap]  # each zombie's cell at each step, until it repeats itself
    action_names: tuple[str, ...]
    costs: dict[str, float]  # by kind of action
    rewards: list[tuple[str, float]]
    goal_names: list[str]  # as a mission words them
    max_steps: int
    slip: float
    mistime: float
    has_chance: bool
    success: str  # the ending of an episode that has done what it should
    chance_was_changed: bool  # from what the file says
    usual_settings: Settings  # of a tabular learner
    notes: list[str]
    heading: str | None = None  # at the start, if the actions turn the agent
    prizes: list[tuple[Position, float]] = []  # where each is had and what it pays, in the rules' order
    has_map: bool = True  # a world that is only played live has none
    changes: Changes = Changes()

    def __post_init__(self) -> None:
        if len(self.rows) != self.area.depth or {len(row) for row in self.rows} != {self.area.width}:
            raise MalmazeError("the map does not fill its area")
        if not set(self.meanings).union(*self.rows) <= set(self.colours):
            raise MalmazeError("the map has a tile without a colour")

    @property
    def view(self) -> TopView:
        return TopView(self.area, self.rows, self.meanings, tuple(self.colours.items()))

    @property
    def random_start(self) -> bool:
        return self.start is None

    def zombies_at(self, step: int) -> list[Position]:
        return [lap[step % len(lap)] for lap in self.patrols]

    def defaults_for(self, agent: str) -> Settings:
        usual = Settings() if entry_of(agent).stops_by_itself else self.usual_settings
        return msgspec.structs.replace(usual, agent=agent)


def sketch_of(maze: Maze) -> Sketch:
    view = top_view(maze)
    return Sketch(
        name=printable(maze.name),
        file=printable(maze.file),
        area=view.area,
        rows=view.rows,
        meanings=view.meanings,
        colours=view.colours,
        start=None if maze.random_start else maze.starts[0],
        goals=sorted(maze.world.goal_places),
        patrols=list(map(list, maze.patrols.laps)),
        action_names=maze.action_names,
        costs={action.kind: maze.costs[action.kind] for action in maze.actions},
        rewards=_rewards(maze),
        goal_names=[] if maze.map_area else [str(goal.trigger) for goal in maze.goals],
        max_steps=maze.max_steps,
        slip=maze.slip,
        mistime=maze.mistime,
        has_chance=maze.rules.has_chance,
        success=maze.rules.success,
        chance_was_changed=maze.chance_was_changed,
        usual_settings=settings_for(maze, FOR_RANDOM_STARTS[0]),
        notes=list(map(printable, maze.notes)),
        heading=maze.transitions.headings[0] if maze.transitions.headings else None,
        prizes=_prizes(maze),
        changes=maze.changes,
    )


def printable(text: str) -> str:
    """A file's name can hold bytes that JSON cannot."""
    return text.encode(errors="replace").decode()


def _prizes(maze: Maze) -> list[tuple[Position, float]]:
    """A prize lies in the middle of the cells in which it is paid."""
    if not maze.prizes:
        return []
    table = maze.transitions
    landings: dict[Hashable, set[Position]] = {key: set() for key in maze.prizes}
    pays = np.array([*(bool(each.prizes) for each in table.distinct_outcomes), False])
    outcomes = starmap(table.outcome, np.argwhere(pays[table.outcome_numbers]).tolist())
    for outcome in (maze.first_touch, *outcomes):
        for key, _ in outcome.prizes:
            if key in landings:
                landings[key].add(outcome.position)

    def middle(cells: set[Position]) -> Position:
        centre = np.mean(list(cells), axis=0).tolist()
        return min(sorted(cells), key=partial(dist, centre))

    return [(middle(landings[key]), amount) for key, amount in maze.prizes.items()]


def _rewards(maze: Maze) -> list[tuple[str, float]]:
    handlers = maze.world.handlers
    endings = {each.description: handlers.end_reward(each.description) for each in handlers.quits}
    rewards = [(f"ending '{name}'", amount) for name, amount in endings.items() if amount]
    names = {each.trigger: each.description for each in handlers.quits} if maze.map_area else {}
    for each in handlers.rewards:
        is_trap = each.behaviour == EACH_LANDING and str(each.trigger) == TILES[TRAP].block.name
        name = "trap" if is_trap else names.get(each.trigger, str(each.trigger))
        rewards.append((name, each.amount))
    if maze.waypoints:
        rewards.append(("zombie", maze.zombie_reward))
    if amount := handlers.end_reward(maze.cut_off_reason):
        rewards.append(("cut-off", amount))
    return rewards


class Subject:
    """The maze of a training or a sweep. One of its two forms is at hand, and the other is made on demand."""

    def __init__(self, source: bytes, known: Maze | Sketch, read: Callable[[], Maze] | None = None):
        self.source, self._known, self._read = source, known, read
        self.name, self.notes = known.name, known.notes

    @property
    def success(self) -> str:
        return self._known.success if isinstance(self._known, Sketch) else self._known.rules.success

    @cached_property
    def sketch(self) -> Sketch:
        return self._known if isinstance(self._known, Sketch) else sketch_of(self._known)

    @cached_property
    def maze(self) -> Maze | Sketch:
        """The sketch stands in for a saved level that this release refuses, or gives other actions."""
        try:
            maze = self._read() if self._read else self._known
        except MalmazeError:
            return self._known
        return maze if maze.action_names == self._known.action_names else self._known
