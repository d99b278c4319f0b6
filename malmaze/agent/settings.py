"""What a training is asked to do. One record feeds the flags, the API and the saved folder."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from .catalogue import DEFAULT_AGENT, FOR_RANDOM_STARTS, entry_of

SHORTFALL = 0.001  # the share of the optimum by which a policy that passes the audit can fall short of it
FINAL_RUNS = 10  # whose mean is a training's final reward in a sweep
RUNS_WITHOUT_MAP = 1_000  # by default, where the size of the Q-table is not known beforehand
RATES = ("epsilon", "alpha", "gamma")
SCHEDULE = ("epsilon_decay", "decay_after", "min_epsilon")
_FOR_RANDOM_START = {"runs": 10_000, "alpha": 0.01, "gamma": 0.95, "epsilon": 1.0}
_DECAY_FOR_RANDOM_START = {"epsilon_decay": 0.1 ** (1 / 10_000), "decay_after": 5_000}
_CLASSIC_RUNS, _CLASSIC_ENTRIES = 150, 300  # the original project's, for a Q-table of up to this size
_RUNS_AN_ENTRY, _MOST_DEFAULT_RUNS = 5, 50_000
Value = bool | int | float | str | None  # of a setting


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    agent: str = DEFAULT_AGENT
    seed: int = 0
    runs: int | None = None  # None: until the learner is finished
    sight: int = 0
    epsilon: float = 0.01
    alpha: float = 0.1
    gamma: float = 1.0
    epsilon_decay: float = 1.0  # multiplies epsilon after each episode from number `decay_after` on
    decay_after: int = 0
    min_epsilon: float = 0.0  # where the decay stops
    extra: tuple[tuple[str, Value], ...] = ()  # what --set gave, by name: the schedule, and the learner's own
    start_from: str | None = None  # the folder of the training that this one goes on from

    def __post_init__(self) -> None:
        for name, low, high in (
            ("epsilon", 0, 1),
            ("alpha", 0, 1),
            ("gamma", 0, 1),
            ("epsilon_decay", 0, 1),
            ("decay_after", 0, limits.RUNS),
            ("min_epsilon", 0, 1),
            ("runs", 1, limits.RUNS),
            ("sight", 0, limits.SIGHT),
            ("seed", 0, 2**63 - 1),
        ):
            limits.require_between(name, getattr(self, name), low, high)

    @property
    def has_rates(self) -> bool:
        """Whether epsilon, alpha and gamma mean anything to the learner."""
        return entry_of(self.agent).has_rates


def settings_for(
    maze: Maze, agent: str | None = None, extra: Mapping[str, Value] | None = None, **chosen: float | None
) -> Settings:
    """Fill in the defaults, for everything that is left out or None."""
    extra = extra or {}
    schedule = {name: value for name, value in extra.items() if name in SCHEDULE}
    given = {name: value for name, value in (chosen | schedule).items() if value is not None}
    defaults: dict[str, float] = {}
    agent = agent or default_agent(maze)
    if maze.random_start:
        if entry_of(agent).needs_fixed_start:
            raise MalmazeError(
                f"{maze.file}: its start is random, so it has no one route; "
                f"use --agent {' or '.join(FOR_RANDOM_STARTS[:2])}"
            )
        defaults = _FOR_RANDOM_START.copy()
        if "epsilon" not in given and "epsilon_decay" not in given:
            defaults |= _DECAY_FOR_RANDOM_START
    elif not entry_of(agent).stops_by_itself:
        defaults = {"runs": default_runs(maze)}
    return Settings(agent=agent, extra=tuple(sorted(extra.items())), **(defaults | given))  # type: ignore[arg-type]


def default_agent(maze: Maze) -> str:
    return FOR_RANDOM_STARTS[0] if maze.random_start else DEFAULT_AGENT


def default_runs(maze: Maze) -> int:
    """The classic 150 for a maze as small as levels 1 to 3, and more as the Q-table grows."""
    entries = len(maze.transitions.positions) * maze.patrols.period * len(maze.actions)
    if entries <= _CLASSIC_ENTRIES:
        return _CLASSIC_RUNS
    return min(_RUNS_AN_ENTRY * entries, _MOST_DEFAULT_RUNS)


class SweepPlan(msgspec.Struct, frozen=True, kw_only=True):
    """Every setting is trained once with each seed, from its own seed on."""

    settings: Annotated[list[Settings], msgspec.Meta(min_length=1, max_length=limits.SETTINGS)]
    seeds: Annotated[int, msgspec.Meta(ge=1, le=limits.SEEDS)]
    part_sizes: list[Annotated[int, msgspec.Meta(ge=1)]]  # by setting: how many seeds are saved together
    curve_seeds: Annotated[int, msgspec.Meta(ge=1)]  # only the first seeds keep their reward curves
    curve_runs: list[Annotated[int, msgspec.Meta(ge=1, le=limits.RUNS)]]  # and those only these episodes
    optimum: float | None

    def __post_init__(self) -> None:
        if len(self.part_sizes) != len(self.settings) or not self.curve_runs:
            raise MalmazeError("the sweep's parts do not match its settings")
