"""ContinuousMovementCommands and AbsoluteMovementCommands, and what held keys do at each tick."""

from functools import partial

from ..digging import dig
from ..eating import chew
from ..floats import single
from ..mission import TICK_MS
from ..state import State
from ..using import USE_INTERVAL, use
from .arguments import Command, Rejected, number

_STEEPEST = 90.0


def hold_keys(state: State) -> None:
    """Minecraft reads its buttons, and turns the head, before it moves the player."""
    keys, player = state.keys, state.player
    degrees = state.mission.turn_speed * TICK_MS / 1000
    if keys.turn:
        player.yaw = single(player.yaw + keys.turn * degrees)
    player.pitch = min(max(single(player.pitch + keys.pitch * degrees), -_STEEPEST), _STEEPEST)
    if keys.meal:
        keys.pressed.clear()
        chew(state)
        return
    if not (keys.held or keys.pressed):
        keys.digging = None
        return
    pressed, keys.pressed = keys.pressed, set()
    if "attack" in pressed or "attack" in keys.held:
        dig(state, is_click="attack" in pressed)
    else:
        keys.digging = None
    keys.use_delay = max(keys.use_delay - 1, 0)
    if keys.digging is None and ("use" in pressed or ("use" in keys.held and not keys.use_delay)):
        keys.use_delay = USE_INTERVAL
        use(state)


def _share(argument: str) -> float:
    return single(min(max(number(argument), -1.0), 1.0))


def _steer(control: str, state: State, argument: str) -> bool:
    setattr(state.player.controls, control, _share(argument))
    return True


def _switch(control: str, state: State, argument: str) -> bool:
    setattr(state.player.controls, control, argument == "1")
    return True


def _turn(axis: str, state: State, argument: str) -> bool:
    setattr(state.keys, axis, _share(argument))
    return True


def _button(name: str, state: State, argument: str) -> bool:
    if argument == "1":
        state.keys.held.add(name)
        state.keys.pressed.add(name)
    elif argument == "0":
        state.keys.held.discard(name)
    return argument in ("0", "1")


def _teleport(axes: str, state: State, argument: str) -> bool:
    words = argument.split()
    if len(words) != len(axes):
        raise Rejected(f"it takes {len(axes)} numbers")
    given = {axis: single(number(word)) for axis, word in zip(axes, words, strict=True)}
    player = state.player
    state.server_work.append(
        lambda: state.teleport(given.get("x", player.x), given.get("y", player.y), given.get("z", player.z))
    )
    return True


def _face(angle: str, state: State, argument: str) -> bool:
    state.server_work.append(partial(setattr, state.player, angle, single(number(argument))))
    return True


CONTINUOUS: dict[str, Command] = {
    "move": partial(_steer, "forward"),
    "strafe": partial(_steer, "strafe"),
    "jump": partial(_switch, "jump"),
    "crouch": partial(_switch, "crouch"),
    "turn": partial(_turn, "turn"),
    "pitch": partial(_turn, "pitch"),
    "attack": partial(_button, "attack"),
    "use": partial(_button, "use"),
}
ABSOLUTE: dict[str, Command] = {
    "tp": partial(_teleport, "xyz"),
    **{f"tp{axis}": partial(_teleport, axis) for axis in "xyz"},
    "setyaw": partial(_face, "yaw"),
    "setpitch": partial(_face, "pitch"),
}
