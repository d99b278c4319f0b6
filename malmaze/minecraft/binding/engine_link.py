"""One mission on the engine, played by a clock.

No thread runs the game. A tick is due every MsPerTick, and whenever the script polls or sends a command, the
ticks that have come due are played first. The script cannot tell the difference.
"""

import builtins
from collections.abc import Callable

from ...missions.engine.camera.frames import Shot, channels, pixels
from ...missions.engine.game import Game
from ...missions.engine.mission import Camera, Mission
from ...missions.errors import MalmazeError
from ..messages import mission_ended_xml
from .clock import SECOND, Clock
from .constants import FRAME_TYPES
from .errors import MissionException
from .inbox import Inbox
from .notes import note
from .played import Cell, PlayedMission, extend_path
from .world_state import TimestampedVideoFrame

_PYTHONS_PRINT = print
_QUITTING_TICKS = 3  # from sending `quit` to the mission's end


class EngineLink:
    def __init__(
        self,
        game: Game,
        mission: Mission,
        inbox: Inbox,
        clock: Clock,
        mission_init: str,
        on_played: Callable[[PlayedMission], None] | None,
    ):
        self._game, self._inbox, self._clock = game, inbox, clock
        self._mission_init, self._on_played = mission_init, on_played
        self._tick_length = max(1, mission.ms_per_tick) * SECOND // 1000
        self._next_tick = clock.now() + self._tick_length
        self._cameras = mission.cameras
        self._has_begun = self._is_awaited = self._has_news = self.is_over = False
        self._path: list[Cell] = []
        self._notes_said = 0

    def poll(self) -> None:
        if not (self._has_begun or self._is_awaited) and self._clock.now() < self._next_tick:
            self._is_awaited = True  # as in Minecraft, the first answer is that it has not begun
            return
        self.catch_up()
        if not self._has_news:
            self._clock.skip_to(self._clock.now() + self._tick_length if self.is_over else self._next_tick)
            self.catch_up()
        self._has_news = False

    def send(self, command: str) -> bool:
        command.encode()  # text that no socket could carry fails in the script, as it does live
        with self._inbox.changed:
            if not self._has_begun:
                self._next_tick = min(self._next_tick, self._clock.now())
            self.catch_up()
            if self.is_over:
                return False
            self._game.send(command)
        return True

    def linger(self) -> None:
        self.catch_up()
        if not self.is_over:
            self._clock.sleep_until(self._clock.now() + _QUITTING_TICKS * self._tick_length)
            self.catch_up()

    def close(self) -> None:
        with self._inbox.changed:
            try:
                self.catch_up()
            except MissionException:
                return  # it has been noted, and has ended the mission
            if not self.is_over:
                self._end(self._clock.now(), "", None)

    def catch_up(self) -> None:
        now = self._clock.now()
        if now < self._next_tick or self.is_over:
            return
        with self._inbox.changed:
            if not self._has_begun:
                self._begin(now)
            try:
                while self._next_tick <= now and not self.is_over:
                    self._tick()
            except MalmazeError as error:
                note(str(error))
                self._end(now, "", None)
                raise MissionException(str(error)) from None
            finally:
                self._has_news = True
                for remark in self._game.notes[self._notes_said :]:
                    note(remark)
                    self._notes_said += 1

    def _begin(self, now: int) -> None:
        if self._is_awaited:  # the world has taken just as long to load as the script has waited for it
            self._next_tick = now
        self._has_begun = True
        self._inbox.begin(self._next_tick, self._mission_init)
        self._trace()

    def _tick(self) -> None:
        inbox, time = self._inbox, self._next_tick
        self._next_tick += self._tick_length
        observation, rewards, ending = self._game.tick()
        if rewards:
            inbox.add_rewards(time, rewards)
        self._trace()
        if ending:
            died = ending.status == "PLAYER_DIED"
            self._end(time, ending.description, mission_ended_xml(ending.description, died, rewards))
            return
        if observation:
            inbox.add_observation(time, observation.decode())
        if self._cameras:
            shot = self._game.take_shot()
            for camera in self._cameras:
                inbox.add_frame(_frame(time, camera, shot))

    def _trace(self) -> None:
        if self._on_played:
            player = self._game.player
            extend_path(self._path, player.x, player.y, player.z)

    def _end(self, time: int, description: str, message: str | None) -> None:
        self.is_over = True
        self._inbox.end(time, message)
        if self._on_played and self._has_begun:
            self._on_played(PlayedMission(self._inbox.total_reward, description, self._path))


def _frame(time: int, camera: Camera, shot: Shot) -> TimestampedVideoFrame:
    """A shot holds the world as it was, so the frame is drawn only if its pixels are read."""
    size = camera.width, camera.height, channels(camera)
    return TimestampedVideoFrame(
        time, FRAME_TYPES[camera.kind], *size, *shot.header, lambda: _draw(camera, shot)
    )


def _draw(camera: Camera, shot: Shot) -> bytearray:
    # Malmo's own helpers replace `print`, and numba cannot be loaded without the real one.
    scripts_print, builtins.print = builtins.print, _PYTHONS_PRINT
    try:
        return bytearray(pixels(camera, shot).tobytes())
    finally:
        builtins.print = scripts_print
