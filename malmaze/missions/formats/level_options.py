"""The keys of a level file. An exported mission's description uses the same ones."""

import difflib
import re
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec

from .. import limits
from ..errors import MalmazeError, located
from ..model.actions import KINDS, MOTIONS, action_names
from ..model.movement import HAZARD
from ..model.patrols import Patrols, lap
from ..model.terrain import World
from ..model.tiles import GOAL_TILE, HIGHEST_TILE, LAVA, TILES, TRAP
from ..world.area import Area, Place, Position
from ..world.scenery import WORLD_HEIGHT

_LONGEST_NAME = 60  # that a message quotes
Amount = Annotated[float, msgspec.Meta(ge=-limits.REWARD, le=limits.REWARD)]
Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Section(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    pass


class Rewards(Section):
    goal: Amount = TILES[GOAL_TILE].reward
    lava: Amount = TILES[LAVA].reward
    trap: Amount = TILES[TRAP].reward
    zombie: Amount = -100.0


class OwnTile(Section):
    block: str
    height: Annotated[int, msgspec.Meta(ge=0, le=HIGHEST_TILE)] = 0
    reward: Amount = 0.0
    ends: bool = False
    once: bool | None = None  # by default a gain is paid once, and a loss on every landing


class Zombie(Section):
    route: Annotated[list[tuple[int, int]], msgspec.Meta(min_length=1, max_length=limits.PATROL_STEPS)]


class Options(Section):
    actions: Annotated[list[str], msgspec.Meta(min_length=1)] | None = None
    slip: Chance = 0.0
    mistime: Chance = 0.0
    costs: dict[str, Amount] = {}
    zombies: Annotated[list[Zombie], msgspec.Meta(max_length=limits.ZOMBIES)] = []


class LevelOptions(Options, kw_only=True):
    map: str
    max_steps: Annotated[int, msgspec.Meta(ge=1, le=limits.STEPS_PER_RUN)] | None = None
    edge: Literal["lava", "wall"] = "lava"
    start: Literal["fixed", "random"] = "fixed"
    rewards: Rewards = msgspec.field(default_factory=Rewards)
    tiles: dict[str, OwnTile] = {}


class MissionOptions(Options, kw_only=True):
    """What Malmo cannot express."""

    malmaze: Literal[1] | None = None  # the version of these keys
    map_area: tuple[int, int, int, int] | None = None
    trap: str | None = None  # the blocks that pay on every landing, with spaces between them
    zombie_reward: Amount = -100.0


class OptionsText:
    """TOML text, which knows its place in a file."""

    def __init__(self, text: str, file: str, first_line: int = 1):
        self.text, self.file, self.first_line = text, file, first_line

    def line_of(self, word: str, occurrence: int = 0) -> int | None:
        pattern = re.compile(rf"^[^#]*?(?<![\w-]){re.escape(word)}(?![\w-])")
        lines = [number for number, line in enumerate(self.text.split("\n")) if pattern.search(line)]
        return lines[min(occurrence, len(lines) - 1)] + self.first_line if lines else None

    def mistake(self, word: str, message: str, occurrence: int = 0) -> MalmazeError:
        return MalmazeError(located(self.file, self.line_of(word, occurrence), message))

    def decode[OptionsT: Options](self, kind: type[OptionsT]) -> OptionsT:
        try:
            options = msgspec.toml.decode("\n" * (self.first_line - 1) + self.text, type=kind)
        except msgspec.ValidationError as error:
            raise self._explain(str(error), kind) from None
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise MalmazeError(located(self.file, None, f"not valid TOML: {error}")) from None
        for name in options.costs:
            if name not in KINDS:
                raise self.unknown("key", name, list(KINDS), " under [costs]")
        for name in options.actions or ():
            if name not in KINDS and all(name != motion.name for motion in MOTIONS):
                raise self.unknown("action", name, list(KINDS))
        if options.actions:
            options.actions = list(action_names(options.actions))
        return options

    def _explain(self, error: str, kind: type[Options]) -> MalmazeError:
        problem, _, path = error.partition(" - at `$.")
        path = path.rstrip("`")
        table = path.split("[")[0].split(".")[0]
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
            owner = {"rewards": Rewards, "zombies": Zombie, "tiles": OwnTile}.get(table, kind)
            return self.unknown(
                "key", unknown[1], owner.__struct_fields__, f" under [{table}]" if table else ""
            )
        if table == "tiles" and "missing required field" in problem:
            return self.mistake("tiles", 'a tile has no block; write it like W = { block = "water" }')
        if not path:
            return MalmazeError(
                located(self.file, None, problem.replace("Object missing required field", "no key"))
            )
        entry = re.match(r"zombies\[(\d+)", path)
        key = re.findall(r"[a-z_]+", path)[-1]
        return self.mistake(key, f"{path}: {problem[0].lower()}{problem[1:]}", int(entry[1]) if entry else 0)

    def unknown(self, what: str, name: str, known: Sequence[str], where: str = "") -> MalmazeError:
        name = name[:_LONGEST_NAME]
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"did you mean '{close[0]}'?" if close else f"use one of {', '.join(known)}"
        if where and name in LevelOptions.__struct_fields__:
            hint = "move it above the first [table]"
        return self.mistake(name, f"unknown {what} {name!r}{where}; {hint}")

    def patrols(self, options: Options, world: World, area: Area, ground: int) -> Patrols:
        def stand(place: Place) -> Position:
            x, z = place
            if not area.holds(x, z):
                raise MalmazeError(f"[{x}, {z}] is outside the map; waypoints are [x, z], from 0")
            landing = world[place].land(
                next(filter(world[place].is_free, range(ground, WORLD_HEIGHT)), WORLD_HEIGHT)
            )
            if landing.ending == HAZARD:
                raise MalmazeError(f"its patrol goes over lava at [{x}, {z}]; move the waypoints")
            if world[place].block(landing.position[1] - 1) in ("glass", "barrier"):
                raise MalmazeError(f"its patrol goes through a wall at [{x}, {z}]; move the waypoints")
            return landing.position

        laps = []
        for number, zombie in enumerate(options.zombies):
            try:
                laps.append(lap(zombie.route, stand))
                steps = sum(map(len, laps))
                limits.require_within(
                    steps, limits.ALL_PATROL_STEPS, "steps in all patrols", "use fewer zombies"
                )
            except MalmazeError as error:
                raise self.mistake("route", f"zombie {number + 1}: {error}", number) from None
        patrols = Patrols(laps)
        try:
            limits.require_within(
                area.width * area.depth * patrols.period,
                limits.STATES,
                "states (tiles times the joint period of the patrols)",
                "give the patrols equal lengths, or lengths that divide one another",
            )
        except MalmazeError as error:
            raise self.mistake("route", str(error)) from None
        return patrols
