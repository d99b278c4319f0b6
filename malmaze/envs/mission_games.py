"""Where a mission is played, tick by tick: on the engine, or in a client. Both give what Malmo sends."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import msgspec
import numpy as np
from lxml import etree

from ..minecraft import binding
from ..minecraft.binding.client_end import ClientEnd
from ..minecraft.binding.notes import note
from ..minecraft.messages import Closing, read_control
from ..minecraft.wire import Address, Dropped
from ..missions.engine.camera.frames import pixels
from ..missions.engine.game import PLAYER_DIED, Game
from ..missions.engine.handlers import DIED
from ..missions.errors import MalmazeError
from ..missions.formats.malmo.markup import Node, parse_xml
from ..missions.formats.malmo.mission import read_mission

Json = dict[str, Any]
_SILENCE_SECONDS, _START_SECONDS, _POLL_SECONDS = 20, 120, 0.002
_BUSY_SECONDS = 10  # a client takes a moment to put the last mission away
_ECHO_TICKS = 2  # on the engine, a command is echoed in the second tick
_UNHEARD_TICKS = 20  # after which a command is taken to have done nothing, for then it has no echo


class EngineGame:
    def __init__(self, root: Node, world: Path | None):
        self._text, self._world = etree.tostring(root.element), world  # a tree cannot be pickled
        self._mission = read_mission(root, 0, world)
        for remark in self._mission.notes:
            note(remark)
        self.seen: Json = {}
        self.reward = 0.0  # since it was last set to 0
        self.ending: str | None = None

    def begin(self, seed: int) -> None:
        if self._mission.is_random:
            self._mission = read_mission(parse_xml(self._text, self._mission.file), seed, self._world)
        self._game, self.ending, self._notes_told = Game(self._mission, seed=seed), None, 0

    def send(self, lines: list[str]) -> int:
        """Returns how many of the step's ticks that has taken."""
        self._game.send("\n".join(lines))
        return 0

    def tick(self) -> None:
        observation, rewards, ending = self._game.tick()
        self.reward += sum(rewards.values())
        if ending:
            self.ending = DIED if ending.status == PLAYER_DIED else ending.description
        elif observation:
            self.seen = msgspec.json.decode(observation)
        for remark in self._game.notes[self._notes_told :]:
            note(remark)
        self._notes_told = len(self._game.notes)

    def frame(self) -> np.ndarray:
        return pixels(self._mission.cameras[0], self._game.take_shot())

    def close(self) -> None:
        pass


class ClientGame:
    """The game goes on while the agent thinks. What happened meanwhile is counted with the next step."""

    def __init__(self, mission: bytes, address: str):
        self._mission, self._address = binding.MissionSpec(mission.decode(), True), Address.parse(address)
        self._host: binding.AgentHost | None = None
        self.seen: Json = {}
        self.reward = 0.0
        self.ending: str | None = None

    def begin(self, seed: int) -> None:
        """Minecraft takes no seed."""
        self._observations, self._is_running, self.ending = deque[str](), True, None
        self._closing: Closing | None = None
        self._frame: binding.TimestampedVideoFrame | None = None
        host, give_up = binding.AgentHost(ClientEnd(self._address)), monotonic() + _BUSY_SECONDS
        host.setObservationsPolicy(binding.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
        while self._host is None:
            try:
                host.startMission(self._mission, binding.MissionRecordSpec())
                self._host = host
            except binding.MissionException as error:
                if type(error.__cause__) is not Dropped or monotonic() > give_up:
                    raise MalmazeError(str(error.__cause__ or error)) from None
                sleep(_BUSY_SECONDS / 100)
        self._wait_for(lambda: self._observations, _START_SECONDS)

    def send(self, lines: list[str]) -> int:
        """Returns when the client has heard them."""
        self._read()
        self._observations.clear()
        if not (lines and self._host and self._is_running):
            return 0
        self._host.sendCommand("\n".join(lines))
        for _ in range(_UNHEARD_TICKS):
            self.tick()
            if self.ending is not None or self.seen.get("CommandsSinceLastObservation"):
                break
        return _ECHO_TICKS

    def tick(self) -> None:
        self._wait_for(lambda: self._observations, _SILENCE_SECONDS)
        if self._observations:
            self.seen = self._decode(self._observations.popleft())
        elif self._closing:
            self._closing.ending()  # raises if the mission was not played to its end
            self.ending = DIED if self._closing.status == PLAYER_DIED else self._closing.description
        else:
            raise MalmazeError(f"the client at {self._address} broke the mission off; call reset() to go on")

    def _decode(self, text: str) -> Json:
        try:
            return msgspec.json.decode(text, type=Json)
        except msgspec.DecodeError as error:
            raise MalmazeError(f"the client sent an observation that cannot be read ({error})") from None

    def frame(self) -> np.ndarray:
        self._wait_for(lambda: self._frame, _SILENCE_SECONDS)
        if not (frame := self._frame):
            raise MalmazeError(f"the client at {self._address} ended the mission before its first frame")
        return np.array(frame.pixels, np.uint8).reshape(frame.height, frame.width, frame.channels)

    def close(self) -> None:
        if host := self._host:
            if self._is_running:
                host.sendCommand("quit")
                with suppress(MalmazeError):  # leaving is all that is left to do
                    self._wait_for(lambda: False, _BUSY_SECONDS)
            host._leave()
            self._host = None

    def _wait_for(self, is_there: Callable[[], object], seconds: float) -> None:
        """Or until the mission is over."""
        give_up = monotonic() + seconds
        while self._is_running and not is_there():
            if monotonic() > give_up:
                raise MalmazeError(f"the client at {self._address} sent nothing for {seconds} s; see its log")
            sleep(_POLL_SECONDS)
            self._read()

    def _read(self) -> None:
        assert self._host
        state = self._host.getWorldState()
        self._observations.extend(each.text for each in state.observations)
        self.reward += sum(value for each in state.rewards for value in each._values.values())
        self._frame = state.video_frames[-1] if state.video_frames else self._frame
        for each in state.mission_control_messages:
            if "<MissionEnded" in each.text and isinstance(last := read_control(each.text.encode()), Closing):
                self._closing = last
        if self._closing or (state.has_mission_begun and not state.is_mission_running):
            self._is_running = False
