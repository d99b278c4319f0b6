"""Missions in a Minecraft client: asking one to play, over Malmo's classic protocol."""

import re
import time
from contextlib import suppress

from ...missions.errors import MalmazeError
from ..control import ask, connect, find_version
from ..messages import mission_init_xml, no_dial_back, refusal
from ..wire import BUSY, CANCEL, ERROR, OK, RESERVE, Address, Dropped
from .client_link import ClientLink, dropping
from .clients import ClientInfo
from .constants import MissionErrorCode
from .errors import MissionException
from .inbox import Inbox
from .transport import End, Request

DIAL_SECONDS = 10  # the mod connects back as soon as it has taken a mission, before it builds the world
_RESERVED_MS = 20_000


class ClientEnd(End):
    """A failure's `__cause__` is a MalmazeError, which tells whether trying again may help."""

    def __init__(self, address: Address, reads_in_a_thread: bool = True):
        super().__init__()
        self._address, self._reads_in_a_thread = address, reads_in_a_thread
        self._version: str | None = None
        self._has_dialled = False

    def now(self) -> int:
        return time.time_ns()

    def start(self, request: Request, inbox: Inbox) -> ClientLink:
        try:
            self._version = self._version or find_version(self._address)
            if request.mission.getNumberOfAgents() == 1:
                return self._offer(self._address, request, inbox)
            return self._join(request, inbox)
        except MalmazeError as error:
            self._version = None  # the client may come back as another
            raise MissionException(
                f"the mission did not start: {error}", MissionErrorCode.MISSION_INSUFFICIENT_CLIENTS_AVAILABLE
            ) from error

    def kill(self, client: ClientInfo) -> bool:
        reply = _reply(self._address_of(client), "MALMO_KILL_CLIENT")
        if reply == BUSY:
            raise MissionException("The client is busy.", MissionErrorCode.MISSION_CAN_NOT_KILL_BUSY_CLIENT)
        if reply == f"{ERROR}NOTKILLABLE":
            raise MissionException(
                "The client was not launched as replaceable.",
                MissionErrorCode.MISSION_CAN_NOT_KILL_IRREPLACEABLE_CLIENT,
            )
        return reply == OK

    def _address_of(self, client: ClientInfo) -> Address:
        """The address that the user gave takes the place of Malmo's default."""
        is_default = client in (ClientInfo("127.0.0.1"), ClientInfo("localhost"))
        return self._address if is_default else Address(client.ip_address, client.control_port)

    def _offer(
        self, address: Address, request: Request, inbox: Inbox, server: Address | None = None
    ) -> ClientLink:
        link = ClientLink(request, inbox, self.on_played)
        try:
            with dropping(), connect(address) as control:
                init = mission_init_xml(
                    request.mission.getAsXML(False),
                    request.experiment,
                    link.listen(control),
                    self._version,
                    request.role,
                    server,
                )
                reply = ask(address, control, init.encode())
            if "VERSIONMISMATCH" in reply:
                raise Dropped("its version has changed")
            if reply == BUSY:
                raise Dropped("it is busy with another mission")
            if reply != OK:
                raise refusal(reply.removeprefix(ERROR))
            if not link.is_dialled_within(DIAL_SECONDS):
                raise no_dial_back(address, DIAL_SECONDS, self._has_dialled)
        except BaseException:
            link.close()
            raise
        self._has_dialled = True
        if self._reads_in_a_thread:
            link.start_reading()
        return link

    def _join(self, request: Request, inbox: Inbox) -> ClientLink:
        """A mission for several agents. The first reserves a client for each, and its own is the server."""
        pool = list(dict.fromkeys(map(self._address_of, request.clients)))
        if request.role == 0:
            return self._offer(self._reserve(pool, request), request, inbox)
        server = _find_server(pool, request.experiment)
        for address in pool[request.role :] + pool[: request.role]:
            with suppress(Dropped):
                return self._offer(address, request, inbox, server)
        raise Dropped("no client in the pool is free")

    def _reserve(self, pool: list[Address], request: Request) -> Address:
        reserved, agents = [], request.mission.getNumberOfAgents()
        for address in pool:
            if _reply(address, f"{RESERVE}{self._version}:{_RESERVED_MS}:{request.experiment}") == OK:
                reserved.append(address)
            if len(reserved) == agents:
                return reserved[0]
        for address in reserved:
            _reply(address, CANCEL)
        raise Dropped(f"it needs {agents} clients, and the pool has {len(reserved)} free")


def _find_server(pool: list[Address], experiment: str) -> Address:
    replies = [_reply(address, f"MALMO_FIND_SERVER{experiment}") for address in pool]
    for reply in replies:
        if found := re.fullmatch(r"MALMOS(.+:\d+)", reply):
            return Address.parse(found[1])
    if "MALMONOSERVERYET" in replies:
        raise MissionException(
            "The mission's server is starting.", MissionErrorCode.MISSION_SERVER_WARMING_UP
        )
    raise MissionException("Start the agent with role 0 first.", MissionErrorCode.MISSION_SERVER_NOT_FOUND)


def _reply(address: Address, line: str) -> str:
    """Empty if the client is not there, as is common in a pool."""
    with suppress(Dropped), connect(address) as connection:
        return ask(address, connection, line.encode())
    return ""
