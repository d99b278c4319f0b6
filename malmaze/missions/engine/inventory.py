"""The slots of a player or a container."""

from collections.abc import Mapping

from .items import EMPTY, Stack

HOTBAR_SLOTS, CARRYING_SLOTS, OFF_HAND, PLAYER_SLOTS = 9, 36, 40, 41  # armour is worn in 36 to 39
CHEST_SLOTS = 27
# Malmo's name for each container, and its number of slots.
_CONTAINERS = {
    "chest": ("chest", CHEST_SLOTS),
    "trapped_chest": ("chest", CHEST_SLOTS),
    "ender_chest": ("enderchest", CHEST_SLOTS),
    "dispenser": ("dispenser", 9),
    "dropper": ("dropper", 9),
    "hopper": ("hopper", 5),
}


class Inventory:
    def __init__(self, name: str = "inventory", size: int = PLAYER_SLOTS):
        self.name = name
        self.slots = [EMPTY] * size
        self.selected = 0  # in the hotbar

    @staticmethod
    def of_block(kind: str) -> Inventory | None:
        """An empty one for this kind of block, if it is a container."""
        if kind.endswith("shulker_box"):
            return Inventory("shulkerBox", CHEST_SLOTS)
        return Inventory(*_CONTAINERS[kind]) if kind in _CONTAINERS else None

    @property
    def held(self) -> Stack:
        return self.slots[self.selected]

    def stock(self, stacks: Mapping[int, Stack]) -> None:
        """Hold these, by slot, and nothing else."""
        self.slots = [stacks.get(slot, EMPTY) for slot in range(len(self.slots))]

    def add(self, stack: Stack) -> Stack:
        """Top up like stacks, the hands' first, and then take empty slots. Returns what did not fit."""
        alike = [
            slot
            for slot in (self.selected, OFF_HAND, *range(CARRYING_SLOTS))
            if self.slots[slot].is_like(stack)
        ]
        for slot in alike + [slot for slot in range(CARRYING_SLOTS) if not self.slots[slot].size]:
            if not stack.size:
                break
            there = self.slots[slot] if self.slots[slot].size else stack._replace(size=0)
            moved = max(0, min(there.room, stack.size))
            self.slots[slot], stack = there.resized(there.size + moved), stack.resized(stack.size - moved)
        return stack

    def take(self, slot: int, most: int = 1) -> Stack:
        stack = self.slots[slot]
        self.slots[slot] = stack.resized(stack.size - most)
        return stack.resized(min(most, stack.size))
