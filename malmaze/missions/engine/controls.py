"""The keys that Malmo's continuous commands hold down."""

from .floats import single

INERTIA_TICKS = 6  # Malmo eases `move` to its new value over this many ticks
CROUCH_PACE = 0.3


class Controls:
    """`forward` and `strafe` run from -1 to 1, and a positive `strafe` is to the right."""

    def __init__(self) -> None:
        self.strafe = 0.0
        self.jump = False
        self.crouch = False
        self.pace = 0.0  # how far `forward` has taken effect
        self._forward = 0.0
        self._ticks_eased = 0

    @property
    def forward(self) -> float:
        return self._forward

    @forward.setter
    def forward(self, value: float) -> None:
        if single(value) != self._forward:
            self._forward = single(value)
            self._ticks_eased = 0

    @property
    def is_idle(self) -> bool:
        return not (self._forward or self.pace or self.strafe or self.jump or self.crouch)

    def advance(self) -> float:
        """Lets a tick pass, and gives the forward input for it."""
        if self.pace != self._forward:
            self._ticks_eased += 1
            if self._ticks_eased > INERTIA_TICKS:
                self.pace = self._forward
            else:
                share = single(self._ticks_eased / INERTIA_TICKS)
                self.pace = single(self.pace + single(single(self._forward - self.pace) * share))
        if self.crouch:
            # Malmo scales the stored strafe, so a crouching strafe dies away within a few ticks.
            self.strafe = single(self.strafe * CROUCH_PACE)
            return single(self.pace * CROUCH_PACE)
        return self.pace
