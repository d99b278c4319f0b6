"""Malmo's commands as the actions of an environment."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from ..missions.engine.commands.dispatch import HANDLERS
from ..missions.engine.mission import CommandHandler
from ..missions.errors import MalmazeError
from ..missions.model.actions import DIRECTIONS
from .base import checked_action

NUMBER = "{}"
_CONTINUOUS = ("ContinuousMovementCommands", "HumanLevelCommands")
_BUILDING_VERBS = ("attack", "use", "jumpuse", "place", "chat", "discardcurrentitem")
_USUAL = (
    [f"move{way} 1" for way in DIRECTIONS],
    ["move 1", "move -1", "turn 1", "turn -1"],
)
_USUAL_CONTINUOUS = [f"move {NUMBER}", f"turn {NUMBER}"]


class CommandActions:
    """An action picks one of the commands or, if each has a `{}`, gives a number for each."""

    def __init__(self, commands: Iterable[str] | None, handlers: tuple[CommandHandler, ...]):
        self._handlers = handlers
        if isinstance(commands, str):
            raise MalmazeError(f"commands is one string; give a list, such as [{commands!r:.40}]")
        self.names = tuple(self._usual() if commands is None else commands)
        if not self.names or not all(isinstance(name, str) for name in self.names):
            raise MalmazeError("commands must be a list of Malmo's commands, such as ['move 1', 'turn 1']")
        verbs = {_verb(line) for name in self.names for line in _lines(name)}
        takers = {verb: self._taker(verb) for verb in sorted(verbs)}
        for verb, taker in takers.items():
            if not taker:
                raise MalmazeError(
                    f"no handler of the mission takes the command {verb[:40]!r}; add or allow one"
                )
        self._take_turns = {verb for verb, taker in takers.items() if taker and taker.takes_turns}
        self.are_held = any(taker and taker.tag in _CONTINUOUS for taker in takers.values())
        self.change_world = not verbs.isdisjoint(_BUILDING_VERBS)
        has_number = [name.split()[1:] == [NUMBER] for name in self.names]
        if any(has_number) != all(has_number):
            raise MalmazeError(
                f"only some commands have {NUMBER} for their number; give it to all or to none"
            )
        self.space = Box(-1, 1, (len(self.names),)) if all(has_number) else Discrete(len(self.names))

    def _taker(self, verb: str) -> CommandHandler | None:
        return next(
            (each for each in self._handlers if verb in HANDLERS[each.tag] and each.allows(verb)), None
        )

    def _usual(self) -> list[str]:
        for commands in _USUAL:
            takers = {command: taker for command in commands if (taker := self._taker(_verb(command)))}
            if any(taker.tag in _CONTINUOUS for taker in takers.values()):
                return [command for command in _USUAL_CONTINUOUS if self._taker(_verb(command))]
            if takers:
                return list(takers)
        raise MalmazeError(
            "the mission has no commands for moving; say with commands=[...] what the actions are"
        )

    def lines(self, action: Any, turn_key: str) -> list[str]:
        if isinstance(self.space, Discrete):
            lines = _lines(self.names[checked_action(action, len(self.names))])
        else:
            numbers = np.asarray(action, float)
            if numbers.shape != self.space.shape or not np.isfinite(numbers).all():
                raise ValueError(f"the action is {action!r:.60}; it must be {len(self.names)} numbers")
            pairs = zip(self.names, numbers.clip(-1, 1).tolist(), strict=True)
            lines = [name.strip().replace(NUMBER, f"{number:.6f}") for name, number in pairs]
        return [f"{turn_key} {line}" if _verb(line) in self._take_turns else line for line in lines]


def _lines(command: str) -> list[str]:
    return [line.strip() for line in command.splitlines() if line.strip()]


def _verb(line: str) -> str:
    return line.split()[0].lower()
