"""The player's state: a box that moves, and the health of whoever is in it."""

from copy import copy
from math import floor

from ..world.area import Position
from ..world.shapes import Bounds
from ..world.voxels import Voxels
from .controls import Controls
from .floats import single
from .inventory import Inventory
from .surroundings import Surroundings

Point = tuple[float, float, float]

SURVIVAL, CREATIVE, ADVENTURE, SPECTATOR = "Survival", "Creative", "Adventure", "Spectator"
MORTAL_MODES = (SURVIVAL, ADVENTURE)

WIDTH = single(0.6)
HEIGHT, CROUCHING_HEIGHT = single(1.8), single(1.65)
EYE_HEIGHT = single(1.62)
CROUCHING_EYE_HEIGHT = single(EYE_HEIGHT - single(0.08))

FULL_LIFE, FULL_FOOD, FULL_AIR = 20.0, 20, 300
TICKS_PER_SECOND = TICKS_TO_CATCH_FIRE = 20
_STEEPEST = 90.0  # degrees


def clamped_pitch(pitch: float) -> float:
    """The head turns no further than straight up or down."""
    return -_STEEPEST if pitch < -_STEEPEST else _STEEPEST if pitch > _STEEPEST else float(pitch)


class Player:
    """`x`, `y` and `z` are the middle of the feet. Change them only through `place`."""

    def __init__(
        self, x: float, y: float, z: float, yaw: float = 0.0, pitch: float = 0.0, mode: str = SURVIVAL
    ) -> None:
        self.yaw, self.pitch, self.mode = yaw, pitch, mode
        self.controls = Controls()

        # Motion, which Minecraft's client works out.
        self.height = HEIGHT
        self.vx = self.vy = self.vz = 0.0
        self.on_ground = self.hit_wall = False
        self.in_water = self.in_web = False
        self.is_flying = self.is_sprinting = self.is_eating = False
        self.jump_delay = self.sprint_window = self.flight_window = 0  # ticks left
        self.last_forward, self.last_jump, self.last_crouch = 0.0, False, False

        # Health and statistics, which its server works out.
        self.life, self.air = FULL_LIFE, FULL_AIR
        self.food, self.saturation, self.exhaustion, self.food_timer = FULL_FOOD, float(FULL_FOOD), 0.0, 0
        self.fire = -TICKS_TO_CATCH_FIRE  # ticks left to burn; below zero, ticks in flames until it starts
        self.fall_distance = 0.0
        self.worst_blow = 0.0  # of this tick
        self.absorption = 0.0  # life points that are lost first
        self.starves_to = 1.0  # life points, which depend on the difficulty
        self.effects: dict[str, tuple[int, int]] = {}  # the amplifier, and the ticks left
        self.inventory: Inventory | None = None  # for the armour in it
        self.cause_of_death: str | None = None
        self.damage_taken = 0  # in tenths of a life point
        self.distance_travelled = 0  # in centimetres
        self.time_alive = 0  # in ticks
        self.reported_on_ground = False
        self.ticks_since_report = 0

        self.place(x, y, z)

    def place(self, x: float, y: float, z: float) -> None:
        """Teleports the player, who keeps their speed and the distance fallen."""
        self.x, self.y, self.z = x, y, z = float(x), float(y), float(z)
        half = WIDTH / 2
        self.box: Bounds = (x - half, y, z - half, x + half, y + self.height, z + half)
        self.reported: Point = (x, y, z)  # where the server believes the player to be
        self.surroundings: Surroundings | None = None
        self.voxels: Voxels | None = None  # that the surroundings were read from
        self.is_embedded = False  # in a block, which only a teleport or a new block brings about
        self.is_resting = False  # the last tick moved nothing, and neither will the next

    @property
    def cell(self) -> Position:
        return floor(self.x), floor(self.y), floor(self.z)

    @property
    def eye(self) -> Point:
        is_low = self.controls.crouch or self.height != HEIGHT
        return self.x, self.y + (CROUCHING_EYE_HEIGHT if is_low else EYE_HEIGHT), self.z

    @property
    def is_alive(self) -> bool:
        return self.life > 0

    def strength_of(self, effect: str) -> int:
        """From 1, or 0 if the player is not under it."""
        return self.effects[effect][0] + 1 if effect in self.effects else 0

    def copy(self) -> Player:
        twin = copy(self)
        twin.controls = copy(self.controls)
        return twin
