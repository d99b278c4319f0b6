"""InventoryCommands: the hotbar, moving stacks between slots, and throwing items away."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..aim import container_in_reach
from ..inventory import HOTBAR_SLOTS, Inventory
from ..items import Stack
from ..ray import look_vector
from ..state import State
from .arguments import Command, Rejected, is_pressed, whole_number

_THROW_SPEED, _THROW_LIFT = 0.3, 0.1  # blocks a tick


class _Slot(NamedTuple):
    inventory: Inventory
    number: int

    @property
    def stack(self) -> Stack:
        return self.inventory.slots[self.number]

    def put(self, stack: Stack) -> None:
        self.inventory.slots[self.number] = stack


def _select(slot: int, state: State, argument: str) -> bool:
    if is_pressed(argument):
        state.server_work.append(partial(setattr, state.inventory, "selected", slot))
    return True


def _discard(state: State, _: str) -> bool:
    def throw() -> None:
        if (stack := state.inventory.take(state.inventory.selected)).size:
            vx, vy, vz = (_THROW_SPEED * each for each in look_vector(state.player.yaw, state.player.pitch))
            state.throw(stack, (vx, vy + _THROW_LIFT, vz))
            state.count_items(stack, -stack.size)

    state.server_work.append(throw)
    return True


def _with_two_slots(action: Callable[[State, _Slot, _Slot], None], state: State, argument: str) -> bool:
    words = argument.split()
    if len(words) != 2:
        raise Rejected("it takes two slots, such as 0 9 or inventory:0 chest:3")
    state.server_work.append(partial(action, state, *(_slot(state, word) for word in words)))
    return True


def _slot(state: State, word: str) -> _Slot:
    name, _, number = word.rpartition(":")
    inventory = state.inventory if name in ("", "inventory") else container_in_reach(state)
    if inventory is None or name not in ("", inventory.name):
        raise Rejected(f"the agent is not looking at a {name[:30]}")
    return _Slot(inventory, whole_number(number, 0, len(inventory.slots) - 1))


def _swap(state: State, first: _Slot, second: _Slot) -> None:
    one, other = first.stack, second.stack
    first.put(other)
    second.put(one)
    _count_move(state, other, second, first)
    _count_move(state, one, first, second)


def _combine(state: State, into: _Slot, source: _Slot) -> None:
    if into != source and into.stack.size and into.stack.is_like(source.stack):
        moved = source.inventory.take(source.number, max(into.stack.room, 0))
        into.put(into.stack.resized(into.stack.size + moved.size))
        _count_move(state, moved, source, into)


def _count_move(state: State, stack: Stack, source: _Slot, into: _Slot) -> None:
    if source.inventory is not into.inventory:
        state.count_items(stack, stack.size if into.inventory is state.inventory else -stack.size)


INVENTORY: dict[str, Command] = {
    **{f"hotbar.{slot + 1}": partial(_select, slot) for slot in range(HOTBAR_SLOTS)},
    "discardcurrentitem": _discard,
    "swapinventoryitems": partial(_with_two_slots, _swap),
    "combineinventoryitems": partial(_with_two_slots, _combine),
}
