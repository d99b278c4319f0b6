"""Short missions of plain Malmo commands, each played in a client and on the engine, and then compared."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from math import dist
from typing import NamedTuple

from ...minecraft.host import Host
from ...minecraft.messages import Ended, Entity, Tick, read_tick, reasons_in
from ...missions.engine.game import Game
from ...missions.formats.malmo.exporter import AGENT_NAME, ENTITIES
from ...missions.formats.malmo.markup import NAMESPACE, parse_xml
from ...missions.formats.malmo.mission import read_mission

_STILL_TICKS, _MOST_TICKS = 6, 60  # after a command
_OPENING_TICKS = 15  # Malmo begins a mission in Spectator mode, and a drawn item cannot be picked up at once
_TOLERANCE = 0.02
_DISCRETE, _CONTINUOUS = "<DiscreteMovementCommands/>", "<ContinuousMovementCommands/>"
_PAYS_FOR_APPLES = '<RewardForCollectingItem><Item type="apple" reward="5"/></RewardForCollectingItem>'


def _blocks(name: str, x1: int, y1: int, x2: int, y2: int) -> str:
    return f'<DrawCuboid x1="{x1}" y1="{y1}" z1="0" x2="{x2}" y2="{y2}" z2="0" type="{name}"/>'


class Trial(NamedTuple):
    """The agent starts at x = z = 0 and faces east, on ground whose top is at y = 4."""

    drawing: str
    commands: str  # with commas between those that wait for the body to rest
    handlers: str = _DISCRETE
    height: int = 4


TRIALS = {
    "doorway": Trial(_blocks("stone", 1, 6, 1, 7), "jumpeast 1"),
    "slab": Trial(_blocks("stone_slab", 1, 4, 1, 4) + _blocks("stone", 2, 4, 2, 4), "moveeast 1, moveeast 1"),
    "carpet": Trial(_blocks("carpet", 1, 4, 1, 4), "moveeast 1"),
    "fence": Trial(_blocks("fence", 1, 4, 1, 4), "moveeast 1, jumpeast 1"),
    "hurt": Trial(_blocks("stone", 0, 4, 0, 9), "moveeast 1", height=10),
    "autoFall": Trial(
        _blocks("stone", 0, 4, 0, 9), "moveeast 1", '<DiscreteMovementCommands autoFall="true"/>', 10
    ),
    "run": Trial(_blocks("stone", 5, 4, 5, 5), "move 1", _CONTINUOUS),
    "hop": Trial("", "jump 1", _CONTINUOUS),
    "item": Trial(
        '<DrawItem x="3" y="4" z="0" type="apple"/>',
        "moveeast 1, moveeast 1, moveeast 1",
        _DISCRETE + _PAYS_FOR_APPLES,
    ),
}


class Measures(NamedTuple):
    x: float
    y: float
    top: float  # of a jump
    speed: float  # in blocks a tick
    life: float  # the least
    reward: float

    def agree_with(self, other: Measures) -> bool:
        return all(abs(mine - theirs) <= _TOLERANCE for mine, theirs in zip(self, other, strict=True))

    def __str__(self) -> str:
        return ", ".join(f"{name} {round(value, 3):g}" for name, value in self._asdict().items())


def on_the_engine(trial: Trial) -> Measures:
    game, paid = Game(read_mission(parse_xml(_mission(trial), "check"))), list[float]()

    def receive() -> Tick | Ended:
        observation, rewards, ending = game.tick()
        paid.extend(rewards.values())
        return Ended(reasons_in(ending.description), 0) if ending else read_tick(observation or b"{}")

    return _measure(trial, _play(trial, game.send, receive), sum(paid))


def in_a_client(trial: Trial, host: Host) -> Measures:
    host.start(_mission(trial))
    track = _play(trial, lambda command: host.send([command]), host.receive)
    return _measure(trial, track, host.total_reward())


def _play(trial: Trial, send: Callable[[str], None], receive: Callable[[], Tick | Ended]) -> list[Entity]:
    """The agent at each tick, from just before the first command."""
    track: list[Entity] = []

    def watch(ticks: int, until_still: bool = False) -> None:
        for tick in range(ticks):
            if isinstance(event := receive(), Ended):
                raise StopIteration
            track.extend(each for each in event.entities if each.name == AGENT_NAME)
            places = {(each.x, each.y, each.z) for each in track[-_STILL_TICKS:]}
            if until_still and tick > _STILL_TICKS and len(places) == 1:
                return

    with suppress(StopIteration):
        watch(_OPENING_TICKS)
        del track[:-1]
        for command in trial.commands.split(", "):
            send(command)
            if command == "jump 1":  # a key that is held jumps again and again
                watch(_STILL_TICKS)
                send("jump 0")
            watch(_MOST_TICKS, until_still=True)
        send("quit")
        watch(_MOST_TICKS)
    return track


def _measure(trial: Trial, track: list[Entity], reward: float) -> Measures:
    if not track:
        return Measures(0, 0, 0, 0, 0, reward)
    strides = (dist((one.x, one.z), (other.x, other.z)) for one, other in pairwise(track))
    return Measures(
        track[-1].x,
        track[-1].y,
        max(each.y for each in track),
        max(strides, default=0),
        min((each.life for each in track if each.life is not None), default=0),
        reward,
    )


def _mission(trial: Trial) -> bytes:
    return f"""<Mission xmlns="{NAMESPACE}"><About><Summary>{AGENT_NAME}</Summary></About>
<ServerSection><ServerHandlers><FlatWorldGenerator generatorString="3;7,3*1;1;"/><DrawingDecorator>
<DrawCuboid x1="-3" y1="4" z1="-3" x2="8" y2="14" z2="3" type="air"/>
<DrawCuboid x1="-3" y1="3" z1="-3" x2="8" y2="3" z2="3" type="stone"/>{trial.drawing}</DrawingDecorator>
<ServerQuitWhenAnyAgentFinishes/></ServerHandlers></ServerSection>
<AgentSection mode="Survival"><Name>{AGENT_NAME}</Name>
<AgentStart><Placement x="0.5" y="{trial.height}" z="0.5" yaw="270"/></AgentStart>
<AgentHandlers>{trial.handlers}<MissionQuitCommands/><ObservationFromNearbyEntities>
<Range name="{ENTITIES}" xrange="1" yrange="1" zrange="1"/></ObservationFromNearbyEntities>
</AgentHandlers></AgentSection></Mission>""".encode()
