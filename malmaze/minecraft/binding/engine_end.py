"""Missions on the engine, in the script's own process."""

from collections import defaultdict
from pathlib import Path
from random import Random
from threading import Lock

from ...missions.engine.game import Game
from ...missions.engine.kept import Kept
from ...missions.engine.mission import Mission
from ...missions.errors import MalmazeError
from ...missions.formats.malmo.mission import read_mission
from ..messages import mission_init_xml
from .clients import ClientInfo
from .clock import Clock
from .engine_link import EngineLink
from .errors import MissionException
from .inbox import Inbox
from .notes import note
from .transport import End, Request


class EngineEnd(End):
    """Like a row of Minecraft clients, each of which keeps its world from one mission to the next."""

    def __init__(self, clock: Clock | None = None, seed: int | None = None, world: Path | None = None):
        super().__init__()
        self._clock, self._rng, self._world = clock or Clock(), Random(seed), world
        self._kept: defaultdict[int, Kept] = defaultdict(Kept)
        self._links: dict[int, EngineLink] = {}
        self._last_read: tuple[str, Mission] | None = None
        self._starting = Lock()

    def now(self) -> int:
        return self._clock.now()

    def start(self, request: Request, inbox: Inbox) -> EngineLink:
        xml = request.mission.getAsXML(True)
        with self._starting:
            client, seed = self._free_client(), self._rng.getrandbits(48)
            try:
                if not self._last_read or self._last_read[0] != xml or self._last_read[1].is_random:
                    self._last_read = xml, read_mission(request.mission._root, seed, self._world)
                mission = self._last_read[1]
                game = Game(mission, self._kept[client], seed)
            except MalmazeError as error:
                note(str(error))  # scripts often catch the exception and print something else
                raise MissionException(str(error)) from None
            for remark in mission.notes:
                note(remark)
            init = mission_init_xml(xml, request.experiment, {})
            link = EngineLink(game, mission, inbox, self._clock, init, self.on_played)
            self._links[client] = link
        return link

    def kill(self, client: ClientInfo) -> bool:
        """A client that is killed comes back with a new world."""
        self._kept.pop(self._free_client(), None)
        return True

    def _free_client(self) -> int:
        for client, link in self._links.items():
            link.catch_up()
            if link.is_over:
                return client
        return len(self._links)
