"""How actions are spelt as Malmo commands, and what a mission charges for them."""

from ..engine.discrete_move import OFF_CENTRE
from ..engine.mission import TICK_MS
from .actions import DEFAULT_COSTS, DIRECTIONS, MOTION_BY_NAME, MOTIONS

MOVEMENT = "DiscreteMovementCommands"
ACTION_MS = 2 * TICK_MS  # what a live action takes
VERBS = {
    f"{kind}-{way}": verb + way for kind, verb in (("walk", "move"), ("jump", "jump")) for way in DIRECTIONS
}
CLIMBING_VERB = "jump"
RELATIVE_COMMANDS = {  # a verb, and the sign of its argument
    "forward": ("move", 1),
    "back": ("move", -1),
    "jumpforward": ("jumpmove", 1),
    "turn-left": ("turn", -1),
    "turn-right": ("turn", 1),
}


def verb_of(name: str) -> str | None:
    """None for an action that Malmo has no command for."""
    if MOTIONS[MOTION_BY_NAME[name]].climbs:
        return CLIMBING_VERB
    return RELATIVE_COMMANDS[name][0] if name in RELATIVE_COMMANDS else VERBS.get(name)


def command_for(name: str, number: int = 1) -> str:
    """Malmo reads at most the sign of the number, and echoes it."""
    verb, sign = RELATIVE_COMMANDS.get(name) or (VERBS[name], 1)
    return f"{verb} {sign * number}"


def costs_from(walk: float) -> dict[str, float]:
    """A mission has one price for every command. The dearer actions keep their usual surcharge."""
    return {kind: walk + (cost - DEFAULT_COSTS["walk"]) for kind, cost in DEFAULT_COSTS.items()}


def is_centred(x: float, z: float) -> bool:
    """Malmo undoes a discrete move that ends anywhere else."""
    return abs(x % 1 - 0.5) + abs(z % 1 - 0.5) <= OFF_CENTRE
