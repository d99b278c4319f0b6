"""What an AgentHost needs of the place where its missions are played."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from .clients import ClientInfo
from .inbox import Inbox
from .mission_spec import MissionSpec
from .played import PlayedMission


class Request(NamedTuple):
    mission: MissionSpec
    clients: list[ClientInfo]
    role: int
    experiment: str


class Link(Protocol):
    """One mission, from the moment that it is accepted."""

    def poll(self) -> None:
        """Bring the inbox up to date."""

    def send(self, command: str) -> bool:
        """False if the mission is not running."""

    def linger(self) -> None:
        """Give a mission that is about to end the time to do so."""

    def close(self) -> None:
        """Leave the mission, if it is still running."""


class End:
    """The engine in this process, or a client over TCP."""

    def __init__(self) -> None:
        self.before_start: Callable[[], None] = lambda: None
        self.after_start: Callable[[], None] = lambda: None
        self.on_played: Callable[[PlayedMission], None] | None = None

    def now(self) -> int:
        """Nanoseconds since 1970."""
        raise NotImplementedError

    def start(self, request: Request, inbox: Inbox) -> Link:
        raise NotImplementedError

    def kill(self, client: ClientInfo) -> bool:
        raise NotImplementedError
