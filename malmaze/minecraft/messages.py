"""What a client says during a mission, and what a host must do to carry it."""

import re
from typing import Annotated, NamedTuple, Protocol

import msgspec

from ..missions.engine.handlers import DIED
from ..missions.errors import MalmazeError
from ..missions.formats.malmo.exporter import ENTITIES
from ..missions.formats.malmo.markup import parse_xml
from .wire import Address, Dropped

Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
SILENCE_SECONDS = 20  # a running client speaks every tick
DIAL_SECONDS = 10  # the mod connects back as soon as it has taken a mission, before it builds the world
START_SECONDS = 120  # building a new world can take this long
_REFUSALS = ("MOD_FAILED_TO_INSTANTIATE_HANDLERS", "MOD_FAILED_TO_CREATE_WORLD", "MOD_HAS_NO_WORLD_LOADED")


class Entity(msgspec.Struct):
    name: str
    x: Coordinate
    y: Coordinate
    z: Coordinate


class Tick(msgspec.Struct):
    """The parts of an observation that are current. Its statistics lag, so they are not read."""

    entities: list[Entity] = msgspec.field(default_factory=list, name=ENTITIES)
    echoes: list[str] = msgspec.field(default_factory=list, name="CommandsSinceLastObservation")


class Begun(NamedTuple):
    commands_port: int


class Ended(NamedTuple):
    reasons: frozenset[str]
    reward: float


class Host(Protocol):
    def start(self, mission: bytes) -> None:
        """Return once the mission has begun."""

    def send(self, commands: list[str]) -> None: ...

    def receive(self) -> Tick | Ended: ...

    def close(self) -> None:
        """Leave the mission, if there is one."""


def reasons_in(description: str) -> frozenset[str]:
    """Malmo joins descriptions with semicolons, can give one twice, and may garble what is not ASCII."""
    return frozenset(filter(None, map(str.strip, re.sub(r"[^ ->@-~]", "", description).split(";"))))


def read_tick(body: bytes | str) -> Tick:
    try:
        return msgspec.json.decode(body, type=Tick)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Dropped(f"it sent an observation that cannot be read ({error})") from None


def read_control(body: bytes) -> Begun | Ended | None:
    """None is a ping."""
    try:
        root = parse_xml(body.decode(errors="replace").encode(), "its message")
        if root.tag == "MissionInit":
            return Begun(int(root.needs("ClientAgentConnection/ClientCommandsPort").number(most=2**16 - 1)))
        if root.tag != "MissionEnded":
            return None
        status, words = root.needs("Status").text().strip(), root.child("HumanReadableStatus")
        reward = sum(value.number("value") for value in root.children("Reward/Value"))
    except MalmazeError as error:
        raise Dropped(str(error)) from None
    description = words.text() if words else ""
    if status in _REFUSALS:
        raise refusal(f"{status} {description}")
    if status not in ("ENDED", "PLAYER_DIED") or "NOT_RESPONDING" in description:
        raise Dropped(f"it broke the mission off ({brief(f'{status} {description}')})")
    return Ended(reasons_in(DIED if status == "PLAYER_DIED" else description), reward)


def refusal(words: str) -> MalmazeError:
    return MalmazeError(f"the client refused the mission ({brief(words)}); see its log for more")


def no_dial_back(address: Address, has_dialled_before: bool) -> MalmazeError:
    """A client that has reached us before has dropped out. Any other is cut off, and would be again."""
    cause = f"took the mission, but did not connect back within {DIAL_SECONDS:g} s"
    if has_dialled_before:
        return Dropped(f"it {cause}")
    return MalmazeError(
        f"the client at {address} {cause}, so a firewall or a container's network is probably in the way; "
        "let Python accept incoming connections, or start Docker with --network host"
    )


def brief(words: str) -> str:
    return "".join(filter(str.isprintable, " ".join(words.split())))[:300]
