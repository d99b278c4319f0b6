"""What a user changes in a maze from outside its file."""

import msgspec


class Changes(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    actions: tuple[str, ...] | None = None
    costs: dict[str, float] = {}
    rewards: dict[str, float] = {}
    start: tuple[int, ...] | None = None  # x, y and z of a feet cell, or x and z for the surface
    goal: tuple[int, ...] | str | None = None  # the same, or a block's name
    area: tuple[int, int, int, int] | None = None
    world: str | None = None  # the saved world to use for a mission's own


UNCHANGED = Changes()
