"""A Minecraft client as an environment. The simulator runs beside it, draws chance and works out rewards."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from time import monotonic, sleep
from typing import Any

from ...minecraft.control import Absent, HungUp
from ...minecraft.host import Host
from ...minecraft.wire import Address, Dropped
from ...missions.errors import MalmazeError
from ...missions.formats.malmo.exporter import mission_xml
from ...missions.model.actions import MOTIONS
from ...missions.model.movement import ZOMBIE
from ...missions.model.rules import Observation
from ...missions.model.simulator import Simulator, Step
from ...missions.world.area import Position
from .mission_driver import Disagreement, MissionDriver, Move

RETRY_SECONDS = 30
_FIRST_HANG_UPS = 3


@contextmanager
def connected(address: str, binding: str | None = None) -> Iterator[Callable[[Simulator], "LiveEnvironment"]]:
    parsed = Address.parse(address)
    with closing(Host(parsed, binding or "python")) as host:
        yield partial(LiveEnvironment, host, parsed)


class LiveEnvironment:
    def __init__(self, host: Host, address: Address, simulator: Simulator):
        self._host, self._address, self._simulator = host, address, simulator
        self._mission = mission_xml(simulator.maze, live=True)
        self._moves: list[Move] = []
        self._has_answered = False
        self.mission_driver: MissionDriver | None = None

    def reset(self) -> tuple[Observation, dict[str, Any]]:
        self._moves, self.mission_driver = [], None
        observation, info = self._simulator.reset()
        return observation._replace(position=self._catch_up()), info

    def step(self, action: int) -> Step:
        simulator = self._simulator
        start = simulator.outcome.position
        observation, reward, ended, cut_off, info = simulator.step(action)
        motion = MOTIONS[simulator.variant.motion]
        self._moves.append(
            Move(motion, start, simulator.outcome, observation.zombies, observation.ending == ZOMBIE)
        )
        return observation._replace(position=self._catch_up()), reward, ended, cut_off, info

    def _catch_up(self) -> Position:
        """Bring the game to where the rules are. A run that broke is played again, unseen by the learner."""
        deadline, pause, failures = None, 0.005, 0
        while True:
            try:
                return self._play()
            except Dropped as error:
                self._host.close()
                self.mission_driver, failures = None, failures + 1
                # What has never answered is not a client that dropped out.
                is_hopeless = isinstance(error, Absent) or (
                    isinstance(error, HungUp) and failures >= _FIRST_HANG_UPS
                )
                if is_hopeless and not self._has_answered:
                    raise MalmazeError(str(error)) from None
                self._has_answered |= not isinstance(error, Absent | HungUp)
                deadline = deadline or monotonic() + RETRY_SECONDS
                if monotonic() > deadline:
                    raise MalmazeError(
                        f"gave up on the client at {self._address} after {RETRY_SECONDS} s: {error}"
                    ) from None
                sleep(pause := min(1.5 * pause, 0.25))

    def _play(self) -> Position:
        maze, done = self._simulator.maze, max(0, len(self._moves) - 1)
        position, doing = maze.starts[0], "at the start"
        try:
            if self.mission_driver is None:
                self.mission_driver, done = (
                    MissionDriver(self._host, self._mission, position, maze.patrols.at(0)),
                    0,
                )
                self._has_answered = True
            for step, move in enumerate(self._moves[done:], done + 1):
                doing = f"at step {step}, {move.motion.name} from {list(move.start)}"
                position = self.mission_driver.make(move)
            if self._simulator.ending:
                self.mission_driver.quit()
        except Disagreement as error:
            raise Disagreement(f"the game disagrees with the rules {doing}: {error}") from None
        return position
