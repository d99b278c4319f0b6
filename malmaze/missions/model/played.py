"""One action as the engine plays it: a plain Malmo command, and then ticks until the body is at rest.

The model knows nothing of the ticks between two actions, so where the clock matters it takes the worst.
Life never comes back. Burning is charged in full to the action that lights it. Air counts as part of life, so
it never comes back either. A place where harm goes on, such as fire or magma, kills whoever rests there.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ..engine.discrete_move import discrete_move
from ..engine.handlers import Quit, Reward
from ..engine.health import TENTHS
from ..engine.liquids import is_under_water
from ..engine.physics import is_at_rest, tick, touched_cells
from ..engine.player import FULL_LIFE, Player, Point
from ..engine.surroundings import boxes_in, shifted, swept
from ..world.area import Place, Position
from ..world.voxels import Voxels
from .actions import MOTIONS, Motion
from .climbing import climb, gives_hold
from .movement import HAZARD, Outcome
from .terrain import World
from .touches import Touches

STUCK = "stuck off centre"  # Malmo undoes every discrete move from there on
_MOST_TICKS = 2_000  # for a body to come to rest; it takes 250 to sink through a web
_DROWNING_TICKS = 25  # for each point of life: the air lasts 300 ticks, and the 20 points 200 more
_TINY = 1e-6


def resting_height(voxels: Voxels, cell: Position) -> float | None:
    """The y of a body at rest in the middle of this feet cell, if there can be one."""
    x, y, z = cell
    body = Player(x + 0.5, y, z + 0.5).box
    tops = [box[4] for box in boxes_in(voxels, shifted(body, 0, -_TINY, 0)) if y <= box[4] < y + 1]
    if not tops or boxes_in(voxels, shifted(body, 0, max(tops) - y, 0)):
        return None
    return max(tops)


def ledge_height(voxels: Voxels, position: Position, motion: Motion) -> float | None:
    """That of the lowest floor in the next column which a climb reaches, and a single jump does not."""
    x, ground, z = position
    for y in range(ground + 1, voxels.heights.stop):
        has_hold = gives_hold(voxels[x, y - 1, z])
        if not has_hold and not (y == ground + 1 and gives_hold(voxels[x, y, z])):  # it may begin at the head
            return None
        height = resting_height(voxels, (x + motion.dx, y, z + motion.dz))
        if height is not None and height > ground + 1:
            return height
    return None


def play_motion(world: World, position: Position, motion: Motion, height: float | None = None) -> Outcome:
    """`height` is that of the feet, if they are not where a body comes to rest in this cell."""
    return _begin(world, position, motion, height).play_out()


class Duration(NamedTuple):
    ticks: int
    ticks_under_water: int


def duration_of(world: World, position: Position, motion: Motion) -> Duration:
    action = _begin(world, position, motion)
    action.play_out()
    return Duration(action.ticks, action.ticks_under_water)


def _begin(world: World, position: Position, motion: Motion, height: float | None = None) -> _Action:
    """The action just after its last command."""
    voxels, handlers = world.voxels_around(position[0], position[2]), world.handlers
    if height is None:
        height = resting_height(voxels, position)
    assert height is not None, "a motion starts from rest"
    action = _Action(world, (position[0] + 0.5, height, position[2] + 0.5))
    player, rise = action.player, motion.rise
    for _ in range(2):  # to find its feet
        tick(player, voxels)
    if motion.reach > 1 and _fly(player, voxels, motion):
        rise = 0
    if motion.climbs and not handlers.auto_fall and (ledge := ledge_height(voxels, position, motion)):
        if not climb(player, voxels, motion, ledge, action.tick):
            return action
        rise = 0
    discrete_move(
        player,
        voxels,
        motion.dx,
        rise,
        motion.dz,
        handlers.auto_jump,
        handlers.auto_fall,
        action.touch_blocks,
    )
    return action


def play_placement(world: World, point: Point) -> Outcome:
    """What comes of putting the agent here, before its first command."""
    return _Action(world, point).play_out()


def plays_as_on_top(world: World, position: Position, height: float) -> bool:
    """Whether a body placed at this height, perhaps sunk in a carpet, fares like one on top."""
    top = resting_height(world.voxels, position)
    if top is not None and height >= top:
        return True
    x, _, z = position
    paid = set(play_placement(world, (x + 0.5, height, z + 0.5)).prizes)

    def result(outcome: Outcome) -> tuple[object, ...]:
        prizes = set(outcome.prizes)
        payoff = outcome.payoff - sum(amount for _, amount in prizes & paid)
        return outcome.position, outcome.reason, outcome.damage, payoff, prizes - paid

    return all(
        result(play_motion(world, position, motion, height)) == result(play_motion(world, position, motion))
        for motion in MOTIONS
        if not motion.is_relative
    )


def stand(world: World, position: Position) -> Outcome:
    """What a body at rest in this feet cell touches."""
    x, y, z = position
    height = resting_height(world.voxels, position)
    return play_placement(world, (x + 0.5, y if height is None else height, z + 0.5))._replace(
        position=position
    )


def _fly(player: Player, voxels: Voxels, motion: Motion) -> bool:
    """Malmo has no leap. If two columns or more are free, put the body in the air before the last."""
    rise = 0 if boxes_in(voxels, shifted(player.box, 0, 1, 0)) else 1
    body, free = shifted(player.box, 0, rise, 0), 0
    # The whole way is swept, since a door or a pane stands between the middles of two cells.
    while free < motion.reach and not boxes_in(voxels, swept(body, motion.dx, 0, motion.dz)):
        body, free = shifted(body, motion.dx, 0, motion.dz), free + 1
    if free > 1:
        player.place(player.x + (free - 1) * motion.dx, player.y + rise, player.z + (free - 1) * motion.dz)
    return free > 1


class _Action:
    def __init__(self, world: World, point: Point):
        self.player = Player(*point, mode=world.mode)
        self.start, self.start_height = self.player.cell, self.player.y
        self.world, self.voxels = world, world.voxels_around(self.start[0], self.start[2])
        self.touches = Touches(world.handlers)
        self._markers_left: dict[Place, Sequence[Reward | Quit]] = {}
        self.ticks = self.ticks_under_water = 0

    def touch_blocks(self) -> None:
        for cell in touched_cells(self.player):
            if effect := self.world.effects[self.voxels[cell]]:
                self.touches.add_block(cell, effect)

    def tick(self) -> bool:
        """Let a tick pass. Tells whether the episode can go on."""
        player = self.player
        tick(player, self.voxels)
        self.touch_blocks()
        x, _, z = player.cell
        if markers := self._markers_left.get((x, z), self.world.markers.get((x, z))):
            self._markers_left[x, z] = self.touches.add_markers(markers, player.x, player.y, player.z)
        self.ticks += 1
        self.ticks_under_water += self.world.can_hurt and is_under_water(player, self.voxels)
        return player.is_alive and self._is_centred() and not (self.touches.quits or self._is_in_void())

    def play_out(self) -> Outcome:
        player, voxels, touches = self.player, self.voxels, self.touches
        for _ in range(_MOST_TICKS):
            if not self.tick():
                break
            is_suffering = player.fire > 0 or player.worst_blow
            if player.on_ground and not (is_suffering and self.world.can_hurt) and is_at_rest(player, voxels):
                break

        x, y, z = player.cell
        position = x, max(y, voxels.heights.start), z
        damage = ceil(player.damage_taken / TENTHS)
        if self.world.can_drown:
            damage += ceil(self.ticks_under_water / _DROWNING_TICKS)
        dies = damage >= FULL_LIFE or (self._is_in_void() and not touches.quits)
        outcome = touches.outcome(position, arrived=(x, z) != self.start[::2], dies=dies)
        if not (outcome.ending or self._can_go_on()):
            outcome = outcome._replace(ending=HAZARD, reason=STUCK, by_clock=None)
        if outcome.ending == HAZARD:
            return outcome._replace(killer=player.cause_of_death)
        return outcome._replace(damage=damage)

    def _is_in_void(self) -> bool:
        return self.player.y < self.voxels.heights.start - 1

    def _is_centred(self) -> bool:
        # Malmo allows a little, but that would add up over several actions.
        return abs(self.player.x % 1 - 0.5) + abs(self.player.z % 1 - 0.5) < _TINY

    def _can_go_on(self) -> bool:
        height = resting_height(self.voxels, self.player.cell)
        if height is None or not self._is_centred():
            return False
        has_stayed = (self.player.cell, self.player.y) == (self.start, self.start_height)  # maybe in a carpet
        return has_stayed or abs(height - self.player.y) < _TINY
