"""Every limit on size. docs/limits.md lists them for users."""

from .errors import MalmazeError

FILE_BYTES = 16_000_000
LEVEL_TILES = 1_100_000
LEVEL_SIDE = 2_000
MAP_LINES = 10_000
GENERATED_SIDE = 1_000
ARENA_COLUMNS = 25_000_000
REACHED_CELLS = 2_000_000
DRAWN_BLOCKS = 1_000_000_000
DRAWN_SHAPES = 500_000
DRAWN_ENTITIES = 50_000
DECORATOR_CELLS = 10_000
HANDLER_ENTRIES = 1_000
MARKED_COLUMNS = 1_000_000
ZOMBIES = 1_000
PATROL_STEPS = 10_000
ALL_PATROL_STEPS = 100_000
STATES = 40_000_000
SEARCHED_STATES = 4_000_000
PLANNED_STATES = 400_000_000
UNFOLDED_STATES = 300_000
EXACT_PRIZES = 16
PRIZE_STATES = 200_000
STEPS_PER_RUN = 1_000_000
REWARD = 1_000_000
SIGHT = 16
TICK_MS = 1_000
RUNS = 1_000_000
SEEDS = 1_000_000
SETTINGS = 10_000
TRAININGS = 20_000_000
CURVE_POINTS = 200_000_000
SWEEP_PARTS = 200_000
FRAME_BYTES = 32_000_000
GRID_BLOCKS = 100_000
DRAWN_SECTIONS = 100_000
NBT_BYTES = 128_000_000
NBT_VALUES = 10_000_000
SAVED_BLOCKS = 400_000_000
SAVED_HEIGHT = 4_096
BLOCK_STATES = 60_000
RECORD_BYTES = 1_000_000_000
SWEEP_MAZES = 1_000
MISSION_CHARACTERS = 10_000_000
SEARCHED_REGIONS = 16
SECTION_COLUMNS = 1_500_000
VECTOR_BYTES = 2_000_000_000
MOVING_BLOCKS = 20_000
ENTITIES = 10_000
FRAME_SIDE = 4_096
ROOMS = 500
PLANNING_STEPS = 10_000
JOBS = 1_024
TRAINING_SECONDS = 1_000_000
COORDINATE = 30_000_000


def require_within(count: int, limit: int, what: str, hint: str) -> None:
    if count > limit:
        amount = f"{count:,}" if count < 10**18 else "over 10^18"
        raise MalmazeError(f"{amount} {what}, and the limit is {limit:,}; {hint}")


def require_between(name: str, value: float | None, low: int, high: int) -> None:
    """None stands for a default, and passes."""
    if value is not None and not low <= value <= high:
        raise MalmazeError(f"{name} is {value}; give a number from {low} to {high:,}")
