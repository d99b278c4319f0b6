"""DiscreteMovementCommands, and PlaceCommands. Each function tells whether it has handled its command."""

from functools import partial

from .. import physics
from ..aim import target_block
from ..digging import clear, drops_of
from ..discrete_move import HEADINGS, discrete_move, facing, is_off_centre
from ..ray import Hit, look_vector, reach, trace
from ..state import State
from ..using import beside, has_room, place
from .arguments import Command, any_number

_WAYS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_LOOK_STEP = 45  # degrees


def _step(dx: int, dy: int, dz: int, state: State, _: str = "") -> bool:
    def on_partial_move() -> None:
        touched = state.touched()
        state.rewards.on_touch(touched, state.wall_ms)
        state.quits.on_partial_move(touched)

    if not (dx or dy or dz):
        return False
    if state.player.is_alive:
        if (dx or dz) and is_off_centre(state.player):
            state.note(
                "The agent is off the middle of its block, so discrete moves are undone, as in Malmo. "
                "Place it or teleport it to an x and z that end in .5."
            )
        handlers = state.handlers
        discrete_move(
            state.player, state.voxels, dx, dy, dz, handlers.auto_jump, handlers.auto_fall, on_partial_move
        )
    return True


def _step_by_heading(quarter_turns: int, dy: int, state: State, argument: str) -> bool:
    sign = _sign(argument) if argument else 0
    dx, dz = HEADINGS[(facing(state.player.yaw) + quarter_turns) % 4]
    return _step(dx * sign, dy, dz * sign, state)


def _turn(state: State, argument: str) -> bool:
    state.player.yaw = (facing(state.player.yaw) + _sign(argument)) % 4 * 90.0
    physics.update(state.player, state.voxels)
    return True


def _look(state: State, argument: str) -> bool:
    state.player.pitch += _LOOK_STEP * _sign(argument)
    physics.update(state.player, state.voxels)
    return True


def _attack(state: State, _: str) -> bool:
    """Breaks any block at once, bedrock too, and its drops go straight into the inventory."""
    if hit := target_block(state):
        stacks = drops_of(state, hit.block)
        for stack in stacks:
            state.count_items(stack, stack.size)

        def destroy() -> None:
            if state.voxels[hit.cell] is hit.block:
                clear(state, hit.cell)
                for left_over in map(state.inventory.add, stacks):
                    if left_over.size:
                        state.spill(left_over, hit.cell)

        state.server_work.append(destroy)
    return True


def _use(state: State, _: str) -> bool:
    """It only places blocks: it opens no door."""
    _build(state, target_block(state), state.inventory.selected)
    return True


def _jump_and_use(state: State, _: str) -> bool:
    player = state.player
    (x, y, z), (dx, dy, dz), length = player.eye, look_vector(player.yaw, player.pitch), reach(player)
    hit = trace(state.voxels, (x, y, z), (x + dx * length, y + 1 + dy * length, z + dz * length))
    _build(state, hit, state.inventory.selected, is_jumping=True)
    return _step(0, 1, 0, state)


def place_named(state: State, argument: str) -> bool:
    """The `place` command takes the block from wherever it is in the inventory."""
    names = [stack.name if stack.size else None for stack in state.inventory.slots]
    if argument not in names:
        return False
    _build(state, target_block(state), names.index(argument))
    return True


def _build(state: State, hit: Hit | None, slot: int, is_jumping: bool = False) -> None:
    player, stack = state.player, state.inventory.slots[slot]
    block = stack.block if stack.size else None
    if hit is None or block is None or not has_room(state, block, beside(hit), minds_player=not is_jumping):
        return
    (x, y, z), feet = beside(hit), player.cell
    stands_on_it = is_jumping and hit.cell == (feet[0], feet[1] - 1, feet[2])

    def build() -> None:
        place(state, (x, y, z), block, slot)
        if stands_on_it:
            state.teleport(x + 0.5, y + 1, z + 0.5)

    state.server_work.append(build)


def _sign(argument: str) -> int:
    amount = any_number(argument)
    return (amount > 0) - (amount < 0)


DISCRETE: dict[str, Command] = {
    **{f"move{way}": partial(_step, dx, 0, dz) for way, (dx, dz) in _WAYS.items()},
    **{f"jump{way}": partial(_step, dx, 1, dz) for way, (dx, dz) in _WAYS.items()},
    "move": partial(_step_by_heading, 0, 0),
    "strafe": partial(_step_by_heading, 1, 0),
    "jumpmove": partial(_step_by_heading, 0, 1),
    "jumpstrafe": partial(_step_by_heading, 1, 1),
    "jump": partial(_step, 0, 1, 0),
    "turn": _turn,
    "look": _look,
    "attack": _attack,
    "use": _use,
    "jumpuse": _jump_and_use,
}
