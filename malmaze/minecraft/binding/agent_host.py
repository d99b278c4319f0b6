"""Malmo's AgentHost: it starts missions, sends commands and hands out what has happened."""

import weakref
from typing import ClassVar

from ..wire import DEFAULT_VERSION
from .arguments import ArgumentParser
from .clients import ClientInfo, ClientPool
from .constants import LoggingSeverityLevel, MissionErrorCode, ObservationsPolicy, RewardsPolicy, VideoPolicy
from .errors import MissionException
from .inbox import Inbox
from .log import setLogging
from .mission_spec import MissionSpec
from .records import MissionRecordSpec, open_record
from .transport import End, Link, Request
from .world_state import TimestampedString, WorldState


class AgentHost(ArgumentParser):
    _default_end: ClassVar[End | None] = None

    def __init__(self, end: End | None = None):
        super().__init__(f"Malmo version: {DEFAULT_VERSION}")
        self.addOptionalFlag("help,h", "show description of allowed options")
        self.addOptionalFlag("test", "run this as an integration test")
        self._end = end or _default_end()
        self._inbox = Inbox()
        self._link: Link | None = None
        _hosts.add(self)

    def startMission(self, mission: MissionSpec, *details: object) -> None:
        """(mission, record), or (mission, client pool, record, role, experiment's name)."""
        match details:
            case (MissionRecordSpec() as record,):
                request = Request(mission, [ClientInfo("127.0.0.1")], 0, "")
            case (ClientPool() as pool, MissionRecordSpec() as record, int(role), str(experiment)):
                request = Request(mission, pool.clients, role, experiment)
            case _:
                raise TypeError(f"startMission takes {AgentHost.startMission.__doc__}")
        _check(request)
        if self._link:
            self._link.linger()
            if self._inbox.state.is_mission_running:
                raise MissionException(
                    "A mission is already running.", MissionErrorCode.MISSION_ALREADY_RUNNING
                )
        self._leave()
        self._end.before_start()
        self._inbox.open(open_record(record))
        self._link = self._end.start(request, self._inbox)
        # Minecraft ends a mission whose agent is gone.
        self._leave_mission = weakref.finalize(self, self._link.close)
        self._end.after_start()

    def killClient(self, client: ClientInfo) -> bool:
        return self._end.kill(client)

    def getWorldState(self) -> WorldState:
        if self._link:
            self._link.poll()
        with self._inbox.changed:
            return self._inbox.take()

    def peekWorldState(self) -> WorldState:
        if self._link:
            self._link.poll()
        with self._inbox.changed:
            return self._inbox.peek()

    def sendCommand(self, command: str, turn_key: str = "") -> None:
        if not isinstance(command, str):
            raise TypeError(f"a command is a str, not {type(command).__name__}")
        is_sent = self._link and self._link.send(f"{turn_key} {command}" if turn_key else command)
        inbox = self._inbox
        if not is_sent:
            with inbox.changed:
                inbox.add_error(
                    self._end.now(),
                    "AgentHost::sendCommand : commands connection is not open. Is the mission running?",
                )
        elif inbox.record:
            with inbox.changed:
                if inbox.record:  # the mission may have ended meanwhile
                    inbox.record.add_line("commands", TimestampedString(self._end.now(), command))

    def setVideoPolicy(self, policy: VideoPolicy) -> None:
        self._inbox.video_policy = policy

    def setRewardsPolicy(self, policy: RewardsPolicy) -> None:
        self._inbox.rewards_policy = policy

    def setObservationsPolicy(self, policy: ObservationsPolicy) -> None:
        self._inbox.observations_policy = policy

    def getRecordingTemporaryDirectory(self) -> str:
        record = self._inbox.record
        return str(record.folder) if record else ""

    def setDebugOutput(self, debug: bool) -> None:
        setLogging("", LoggingSeverityLevel.LOG_INFO if debug else LoggingSeverityLevel.LOG_OFF)

    def __str__(self) -> str:
        return f"AgentHost: {'active (with mission)' if self._link else 'uninitialised (no mission init)'}"

    def _leave(self) -> None:
        if self._link:
            self._leave_mission()
            self._link = None


_hosts: weakref.WeakSet[AgentHost] = weakref.WeakSet()


def leave_all_missions() -> None:
    """So that a mission that the script has left running is recorded too."""
    for host in list(_hosts):
        host._leave()


def play_on(end: End) -> None:
    """Where every new AgentHost of this process plays."""
    AgentHost._default_end = end


def _default_end() -> End:
    if AgentHost._default_end is None:
        from .engine_end import EngineEnd  # live runs do without the engine

        AgentHost._default_end = EngineEnd()
    return AgentHost._default_end


def _check(request: Request) -> None:
    mission, role = request.mission, request.role
    if not 0 <= role < (agents := mission.getNumberOfAgents()):
        raise MissionException(
            f"Role {role} is invalid for this mission, whose number of agents is {agents}.",
            MissionErrorCode.MISSION_BAD_ROLE_REQUEST,
        )
    if mission.isVideoRequested(role):
        if mission.getVideoWidth(role) % 4:
            raise MissionException(
                "Video width must be divisible by 4.", MissionErrorCode.MISSION_BAD_VIDEO_REQUEST
            )
        if mission.getVideoHeight(role) % 2:
            raise MissionException(
                "Video height must be divisible by 2.", MissionErrorCode.MISSION_BAD_VIDEO_REQUEST
            )
