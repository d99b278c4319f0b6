"""A Minecraft client as an environment. Chance is drawn here, and the game has the last word on the rest."""

from typing import Any

from ...minecraft.host import Host
from ...minecraft.wire import Address
from ...missions.model.exact_solver import tidy
from ...missions.model.movement import CUT_OFF
from ...missions.model.rng import WORLD, next_random, seeded, uniform
from ...missions.model.rules import Observation
from ...missions.model.simulator import Step
from .course import Course
from .run_player import RunPlayer


class LiveEnvironment:
    """It connects at the first reset. Without pipelining, each move is made before `step` returns."""

    def __init__(
        self,
        course: Course,
        address: str,
        binding: str | None = None,
        seed: int = 0,
        is_pipelined: bool = True,
    ):
        self.course = course
        self._host = Host(Address.parse(address), binding or "python")
        self.player = RunPlayer(self._host, is_pipelined)
        self.has_mishaps = True
        self.runs = 0
        self._rng = seeded(seed, WORLD)
        self._observation: Observation | None = None

    def reset(self, *, seed: int | None = None) -> tuple[Observation, dict[str, Any]]:
        if seed is not None:
            self._rng = seeded(seed, WORLD)
        self.runs += 1
        while True:
            opening = self.course.opening()
            report = self.player.start(opening)
            if not opening.is_trial and self.course.must_look_from(report.position):
                report = self.player.look(report)
            self._observation = self.course.begin(self.runs, report)
            if not opening.is_trial:
                return self._observation, {}

    def step(self, action: int) -> Step:
        before = self._observation
        if before is None or before.ending:
            raise RuntimeError("the run is over; call reset() before the next step")
        is_mishap = self.draws_mishap(action)
        move = self.course.plan(before, action, is_mishap)
        report = self.player.make(move, self.course.must_look_from)
        if self.player.has_lost_zombies:
            report = report._replace(lacks_zombies=True)
        after, reward = self.course.judge(before, move, report)
        if after.ending and (late := self.player.finish()) and not move.is_decided:
            reward = tidy(reward + late)
        self._observation = after
        motion = self.course.rules.actions[action].variants[is_mishap].motion
        return after, reward, after.ending not in (None, CUT_OFF), after.ending == CUT_OFF, {"motion": motion}

    def draws_mishap(self, action: int) -> bool:
        """From the same numbers as the simulator, so that a seed gives the same episodes live and offline."""
        _, *mishaps = self.course.rules.actions[action].variants
        if not (mishaps and self.has_mishaps):
            return False
        self._rng = next_random(self._rng)
        return uniform(self._rng) < mishaps[0].chance

    def close(self) -> None:
        self._host.close()
