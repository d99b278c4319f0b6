"""ContinuousMovementCommands and AbsoluteMovementCommands, and what held keys do at each tick."""

from functools import partial

from ..digging import dig
from ..eating import chew
from ..floats import single
from ..mission import TICK_MS
from ..player import clamped_pitch
from ..state import State
from ..using import USE_INTERVAL, use
from .arguments import Command, Rejected, any_number, is_pressed, number


def hold_keys(state: State) -> None:
    """Minecraft reads its buttons, and turns the head, before it moves the player."""
    keys, player = state.keys, state.player
    degrees = state.mission.turn_speed * TICK_MS / 1000
    if keys.turn:
        player.yaw = single(player.yaw + keys.turn * degrees)
    player.pitch = clamped_pitch(single(player.pitch + keys.pitch * degrees))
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
    return single(min(max(any_number(argument), -1.0), 1.0))


def _steer(control: str, state: State, argument: str) -> bool:
    setattr(state.player.controls, control, _share(argument))
    return True


def _switch(control: str, state: State, argument: str) -> bool:
    if argument not in ("0", "1"):
        state.note(f"As in Malmo, '{control} {argument[:30]}' lets the key go; only '{control} 1' holds it.")
    setattr(state.player.controls, control, argument == "1")
    return True


def _turn(axis: str, state: State, argument: str) -> bool:
    setattr(state.keys, axis, _share(argument))
    return True


def _button(name: str, state: State, argument: str) -> bool:
    if is_pressed(argument):
        state.keys.held.add(name)
        state.keys.pressed.add(name)
    else:
        state.keys.held.discard(name)
    return True


def _teleport(axes: str, state: State, argument: str) -> bool:
    words = argument.rstrip(" ").split(" ") if len(axes) > 1 else [argument]
    if len(words) != len(axes):
        raise Rejected(f"it takes {len(axes)} numbers, with one space between them")
    given = {axis: single(number(word)) for axis, word in zip(axes, words, strict=True)}
    player = state.player

    def carry_out() -> None:
        x, y, z = given.get("x", player.x), given.get("y", player.y), given.get("z", player.z)
        state.teleport(x, y, z, keeps_speed_along="xyz".replace(axes, ""))

    state.server_work.append(carry_out)
    return True


def _set_yaw(state: State, argument: str) -> bool:
    state.server_work.append(partial(setattr, state.player, "yaw", single(number(argument))))
    return True


def _set_pitch(state: State, argument: str) -> bool:
    state.server_work.append(partial(setattr, state.player, "pitch", clamped_pitch(single(number(argument)))))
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
    "setyaw": _set_yaw,
    "setpitch": _set_pitch,
}
