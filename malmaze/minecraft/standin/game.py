"""One mission in the stand-in, tick by tick. It acts only on the mission's XML and on commands."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import copysign, isfinite

from ...missions import limits
from ...missions.formats.malmo.maze_decorator import Point
from ...missions.formats.malmo.old_mission import Mission
from ...missions.model.actions import MOTIONS
from ...missions.model.commands import MOVEMENT, TICK_MS, VERBS
from ...missions.model.terrain import World
from .body import Body
from .reward_tracker import RewardTracker

_BY_VERB = {VERBS[motion.name]: motion for motion in MOTIONS if motion.name in VERBS}
_BY_VERB["jump"] = MOTIONS[0]._replace(dx=0, dz=0, rise=1, reach=0)
_BY_YAW = ("south", "west", "north", "east")
_NUMBER = r"(-?\d{1,8}(?:\.\d+)?)"
_SUMMON = re.compile(
    rf'/summon (?:minecraft:)?(\w+) {_NUMBER} {_NUMBER} {_NUMBER}(?:.*CustomName:"?([^",}}]+))?'
)
_MOVE_MOB = re.compile(rf"/tp @e\[name=([^\]]+)\] {_NUMBER} {_NUMBER} {_NUMBER}")
_KILL = re.compile(r"/kill @e\[(type|name)=(?:minecraft:)?([^\]]+)\]")
Mobs = dict[int, tuple[str, str, Point]]  # kind, name and position, by a number of its own


class Game:
    def __init__(self, mission: Mission, world: World, mobs: Mobs):
        self.mission, self.world, self.mobs = mission, world, mobs
        self.ticks = 0
        self.reward_tracker = RewardTracker(world.handlers)
        self.echoes: list[str] = []
        self._for_the_server: deque[tuple[int, Callable[[], None]]] = deque()
        self._quotas = mission.quotas
        self._counts = [0] * len(self._quotas)
        self._time_limit = mission.time_limit
        self._command_reward = mission.command_reward if mission.handler("RewardForSendingCommand") else None
        # Nothing that a game holds refers back to it, so it is freed as soon as its mission is over.
        self._handlers = {
            verb: run
            for handler, verbs, run in _COMMANDS
            for verb in map(str.lower, verbs)
            if mission.allows(handler, verb)
        }
        self.body = Body(world, mission.start, self.reward_tracker.touched)
        placement = mission.agent.child("AgentStart/Placement")
        if placement:
            self.body.yaw, self.body.pitch = placement.number("yaw", 0), placement.number("pitch", 0)

    @property
    def is_in_motion(self) -> bool:
        return bool(
            self.reward_tracker.reason is not None
            or self.echoes
            or self._for_the_server
            or self.body.is_falling
        )

    def tick(self) -> None:
        self.ticks += 1
        if self.reward_tracker.reason is None:
            self.body.fall()
        while (
            self.reward_tracker.reason is None
            and self._for_the_server
            and self._for_the_server[0][0] <= self.ticks
        ):
            self._for_the_server.popleft()[1]()
        if (
            self.reward_tracker.reason is None
            and self._time_limit
            and self.ticks * TICK_MS >= self._time_limit[0]
        ):
            self.reward_tracker.end(self._time_limit[1])

    def obey(self, commands: list[str]) -> None:
        for command in commands:
            verb, _, argument = command.partition(" ")
            if self.reward_tracker.reason is not None:
                # Malmo checks for an ending between commands, drops this one, and counts the ending twice.
                if sum("Quit" in each.tag for each in self.mission.agent.children("AgentHandlers/*")) > 1:
                    self.reward_tracker.end(self.reward_tracker.reason)
                return
            with suppress(ValueError):
                if run := self._handlers.get(verb := verb.lower()):
                    run(self, verb, argument)
                    self._count(verb, argument)

    def _count(self, verb: str, argument: str) -> None:
        self.echoes.append(f"{verb} {argument}".rstrip())
        if self._command_reward is not None:
            self.reward_tracker.earn(self._command_reward)
        for number, quota in enumerate(self._quotas):
            self._counts[number] += quota.verbs is None or verb in quota.verbs
            if self._counts[number] == quota.commands:
                self.reward_tracker.end(quota.description)
                return

    def _move(self, verb: str, argument: str) -> None:
        body = self.body
        if verb in _BY_VERB:
            body.move(_BY_VERB[verb])
            return
        sign, facing = int(copysign(1, amount)) if (amount := _number(argument)) else 0, round(body.yaw / 90)
        if verb == "turn":
            body.yaw = (facing + sign) % 4 * 90
        elif verb == "look":
            body.pitch = min(max(body.pitch + 45 * sign, -90), 90)
        elif sign:
            way = _BY_YAW[(facing + verb.endswith("strafe") + 1 - sign) % 4]
            body.move(_BY_VERB[("jump" if verb.startswith("jump") else "move") + way])
        else:
            raise ValueError

    def _teleport(self, verb: str, argument: str) -> None:
        body = self.body
        if verb.startswith("set"):
            setattr(body, verb.removeprefix("set"), _number(argument))
            return
        given = dict(zip(verb[2:] or "xyz", map(_number, argument.split()), strict=True))
        self._later(
            lambda: body.teleport((given.get("x", body.x), given.get("y", body.y), given.get("z", body.z)))
        )

    def _chat(self, _: str, text: str) -> None:
        self._later(partial(_command_mobs, self.mobs, text))

    def _quit(self, _: str, __: str) -> None:
        self.reward_tracker.end(
            self.mission.agent.needs("AgentHandlers/MissionQuitCommands").text("quitDescription", "")
        )

    def _later(self, work: Callable[[], None]) -> None:
        """What goes through Minecraft's server takes effect after its echo."""
        self._for_the_server.append((self.ticks + 2, work))


_COMMANDS: tuple[tuple[str, list[str], Callable[[Game, str, str], None]], ...] = (
    (MOVEMENT, [*_BY_VERB, "move", "strafe", "jumpmove", "jumpstrafe", "turn", "look"], Game._move),
    ("AbsoluteMovementCommands", ["tp", "tpx", "tpy", "tpz", "setYaw", "setPitch"], Game._teleport),
    ("ChatCommands", ["chat"], Game._chat),
    ("MissionQuitCommands", ["quit"], Game._quit),
)


def _command_mobs(mobs: Mobs, text: str) -> None:
    if (match := _SUMMON.match(text)) and len(mobs) < 2 * limits.ZOMBIES:
        mobs[max(mobs, default=0) + 1] = (match[1].lower(), match[5] or match[1].title(), _point(match))
    elif match := _MOVE_MOB.fullmatch(text):
        for key, (kind, name, _) in mobs.items():
            if name == match[1]:
                mobs[key] = (kind, name, _point(match))
    elif match := _KILL.fullmatch(text):
        for key, (kind, name, _) in list(mobs.items()):
            if (name.lower() if match[1] == "name" else kind) == match[2].lower():
                del mobs[key]


def _number(text: str) -> float:
    if not (isfinite(number := float(text)) and abs(number) < 3e7):
        raise ValueError
    return number


def _point(match: re.Match[str]) -> Point:
    return float(match[2]), float(match[3]), float(match[4])
