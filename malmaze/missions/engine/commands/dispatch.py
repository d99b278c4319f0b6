"""From a line that the agent sends to the handler that takes it."""

from collections import defaultdict
from functools import partial

from ..mission import Mission
from ..state import State
from .arguments import Command, Rejected
from .chat import chat
from .continuous import ABSOLUTE, CONTINUOUS
from .discrete import DISCRETE, place_named
from .slots import INVENTORY

_HUMAN_VERBS = (
    *("forward", "left", "back", "right", "jump", "sneak", "sprint", "inventory", "swaphands", "drop"),
    *("use", "attack", "pickitem", "movemouse", *(verb for verb in INVENTORY if verb.startswith("hotbar"))),
)


def _refuse(verb: str, handler: str, state: State, _: str) -> bool:
    raise state.lacks(f"the command {verb} of {handler}", handler)


def _quit(state: State, _: str) -> bool:
    return True  # the quit handlers hear of every command, and know this one


def _lacking(handler: str, *verbs: str) -> dict[str, dict[str, Command]]:
    return {handler: {verb: partial(_refuse, verb, handler) for verb in verbs}}


HANDLERS: dict[str, dict[str, Command]] = {
    "DiscreteMovementCommands": DISCRETE,
    "ContinuousMovementCommands": CONTINUOUS,
    "AbsoluteMovementCommands": ABSOLUTE,
    "InventoryCommands": INVENTORY,
    "PlaceCommands": {"place": place_named},
    "ChatCommands": {"chat": chat},
    "MissionQuitCommands": {"quit": _quit},
    **_lacking("SimpleCraftCommands", "craft"),
    **_lacking("NearbyCraftCommands", "craftnearby"),
    **_lacking("NearbySmeltCommands", "smeltnearby"),
    **_lacking("HumanLevelCommands", *_HUMAN_VERBS),
}


class Commands:
    """A verb is offered to the handlers that know and allow it, in the order that the mission lists them."""

    def __init__(self, mission: Mission):
        self._free: defaultdict[str, list[Command]] = defaultdict(list)
        self._in_turn: defaultdict[str, list[Command]] = defaultdict(list)
        self._echoes = "RecentCommands" in mission.senses.kinds
        for handler in mission.commands:
            for verb, command in HANDLERS[handler.tag].items():
                if handler.allows(verb):
                    (self._in_turn if handler.takes_turns else self._free)[verb].append(command)

    def obey(self, state: State, line: str) -> bool:
        """Tells whether a handler took it. One that none takes costs nothing, and is not echoed."""
        first, _, rest = line.partition(" ")
        verb, argument, takers = first.lower(), rest, self._free
        if is_turn := verb == state.turn_key:
            verb, _, argument = rest.partition(" ")
            verb, takers = verb.lower(), self._in_turn
        if verb not in takers:
            cause = "no handler of the mission takes it" if verb else "it begins with a space"
            state.note(f"The command {(verb or line)[:40]!r} does nothing, as in Malmo: {cause}.")
            return False
        try:
            if not any(command(state, argument) for command in takers[verb]):
                return False
        except Rejected as reason:
            state.note(f"The command {line[:80]!r} does nothing, as in Malmo: {reason}.")
            return False
        if is_turn:
            state.turn_key = None
        if self._echoes:
            state.echoes.append(f"{first.lower()} {rest}")
        state.rewards.on_command(verb, argument)
        state.quits.on_command(verb)
        return True
