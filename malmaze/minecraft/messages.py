"""What an agent and a client say to each other about a mission."""

import re
from html import escape
from typing import Annotated, NamedTuple

import msgspec

from ..missions.engine.handlers import DIED
from ..missions.errors import MalmazeError
from ..missions.formats.malmo.exporter import ENTITIES
from ..missions.formats.malmo.markup import NAMESPACE, parse_xml
from .wire import DEFAULT_VERSION, Address, Dropped

Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
GRID = "malmaze_blocks"
COUNTING_DIMENSION = 4242  # live missions pay 1 in it for each command, which dates their other rewards
_CONNECTION = (
    *("ClientIPAddress", "ClientMissionControlPort", "ClientCommandsPort", "AgentIPAddress"),
    *("AgentMissionControlPort", "AgentVideoPort", "AgentDepthPort", "AgentLuminancePort"),
    *("AgentObservationsPort", "AgentRewardsPort", "AgentColourMapPort"),
)
_REFUSALS = ("MOD_FAILED_TO_INSTANTIATE_HANDLERS", "MOD_FAILED_TO_CREATE_WORLD", "MOD_HAS_NO_WORLD_LOADED")


class Entity(msgspec.Struct):
    name: str
    x: Coordinate
    y: Coordinate
    z: Coordinate
    yaw: Coordinate = 0.0
    life: Coordinate | None = None
    rising: float | None = msgspec.field(default=None, name="motionY")  # blocks a tick


class Tick(msgspec.Struct):
    """What a live run reads of an observation. The grid lags, and lies around the place in the statistics."""

    entities: list[Entity] = msgspec.field(default_factory=list, name=ENTITIES)
    echoes: list[str] = msgspec.field(default_factory=list, name="CommandsSinceLastObservation")
    grid: msgspec.Raw = msgspec.field(default_factory=msgspec.Raw, name=GRID)
    x: Coordinate | None = msgspec.field(default=None, name="XPos")
    y: Coordinate | None = msgspec.field(default=None, name="YPos")
    z: Coordinate | None = msgspec.field(default=None, name="ZPos")
    time: int | None = msgspec.field(default=None, name="TotalTime")  # in ticks


class Payment(NamedTuple):
    """One tick's rewards."""

    amount: float
    commands: int  # that were handled in the tick before, from COUNTING_DIMENSION


class Begun(NamedTuple):
    commands_port: int


class Ended(NamedTuple):
    reasons: frozenset[str]
    reward: float


class Closing(NamedTuple):
    """The message MissionEnded."""

    status: str
    description: str
    rewards: dict[int, float]
    xml: str

    @property
    def failure(self) -> str | None:
        if self.status in ("ENDED", "PLAYER_DIED"):
            return None
        return f"{self.status} {self.description}"

    def ending(self) -> Ended:
        """Raises if the mission was not played to its end."""
        words = f"{self.status} {self.description}"
        if self.status in _REFUSALS:
            raise refusal(words)
        if self.failure or "NOT_RESPONDING" in words:
            raise Dropped(f"it broke the mission off ({brief(words)})")
        reasons = reasons_in(DIED if self.status == "PLAYER_DIED" else self.description)
        return Ended(reasons, sum(self.rewards.values()))


def mission_init_xml(
    mission: str,
    experiment: str,
    connection: dict[str, object],
    version: str | None = None,
    role: int = 0,
    server: Address | None = None,
) -> str:
    """Ports that the connection leaves out are 0."""
    fields = "".join(f"<{name}>{connection.get(name, 0)}</{name}>" for name in _CONNECTION)
    joining = f'<MinecraftServerConnection address="{server.host}" port="{server.port}"/>' if server else ""
    return (
        f'<MissionInit xmlns="{NAMESPACE}" SchemaVersion="" PlatformVersion="{version or DEFAULT_VERSION}">'
        f"{mission[mission.index('<Mission') :]}"
        f"<ExperimentUID>{escape(experiment, quote=False)}</ExperimentUID>{joining}"
        f"<ClientRole>{role}</ClientRole><ClientAgentConnection>{fields}</ClientAgentConnection></MissionInit>"
    )


def mission_ended_xml(description: str, died: bool, rewards: dict[int, float]) -> str:
    values = "".join(f'<Value dimension="{key}" value="{value:f}"/>' for key, value in rewards.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><MissionEnded xmlns="{NAMESPACE}">'
        f"<Status>{'PLAYER_DIED' if died else 'ENDED'}</Status>"
        f"<HumanReadableStatus>{escape(description, quote=False)}</HumanReadableStatus>"
        f"{values and f'<Reward>{values}</Reward>'}<MissionDiagnostics/></MissionEnded>"
    )


def reasons_in(description: str) -> frozenset[str]:
    """Malmo joins descriptions with semicolons, can give one twice, and may garble what is not ASCII."""
    return frozenset(filter(None, map(str.strip, re.sub(r"[^ ->@-~]", "", description).split(";"))))


def read_tick(body: bytes | str) -> Tick:
    try:
        return msgspec.json.decode(body, type=Tick)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Dropped(f"it sent an observation that cannot be read ({error})") from None


def read_control(body: bytes) -> Begun | Closing | None:
    """None is a ping."""
    text = body.decode(errors="replace")
    try:
        root = parse_xml(text.encode(), "its message")
        if root.tag == "MissionInit":
            return Begun(
                int(abs(root.needs("ClientAgentConnection/ClientCommandsPort").number(most=2**16 - 1)))
            )
        if root.tag != "MissionEnded":
            return None
        status, words = root.needs("Status").text().strip(), root.child("HumanReadableStatus")
        rewards = {each.whole("dimension", 0): each.number("value") for each in root.children("Reward/Value")}
    except MalmazeError as error:
        raise Dropped(str(error)) from None
    return Closing(status, words.text() if words else "", rewards, text)


def refusal(words: str) -> MalmazeError:
    return MalmazeError(f"the client refused the mission ({brief(words)}); see its log for more")


def no_dial_back(address: Address, seconds: float, has_dialled_before: bool) -> MalmazeError:
    """A client that has reached us before has dropped out. Any other is cut off, and would be again."""
    cause = f"took the mission, but did not connect back within {seconds:g} s"
    if has_dialled_before:
        return Dropped(f"it {cause}")
    return MalmazeError(
        f"the client at {address} {cause}, so a firewall or a container's network is probably in the way; "
        "let Python accept incoming connections, or start Docker with --network host"
    )


def brief(words: str) -> str:
    return "".join(filter(str.isprintable, " ".join(words.split())))[:300]
