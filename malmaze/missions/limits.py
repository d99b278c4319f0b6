"""Every limit on size. docs/limits.md lists them for users."""

from .errors import MalmazeError

# Levels
FILE_BYTES = 16_000_000
LEVEL_TILES = 1_100_000
LEVEL_SIDE = 2_000
MAP_LINES = 10_000
GENERATED_SIDE = 1_000
ZOMBIES = 1_000
PATROL_STEPS = 10_000
ALL_PATROL_STEPS = 100_000
STEPS_PER_RUN = 1_000_000
REWARD = 1_000_000
COORDINATE = 30_000_000

# Missions
ARENA_COLUMNS = 25_000_000
DRAWN_BLOCKS = 1_000_000_000
DRAWN_SHAPES = 500_000
DRAWN_SECTIONS = 100_000
DRAWN_ENTITIES = 50_000
DECORATOR_CELLS = 10_000
ROOMS = 500
HANDLER_ENTRIES = 1_000
MARKED_COLUMNS = 1_000_000
GRID_BLOCKS = 100_000
ALL_GRID_BLOCKS = 1_000_000
FRAME_SIDE = 4_096
MISSION_CHARACTERS = 10_000_000

# Saved worlds
SECTION_COLUMNS = 1_500_000
SECTION_SIDE = 30_000
SAVED_BLOCKS = 600_000_000
SAVED_HEIGHT = 4_096
SEARCHED_REGIONS = 16
NBT_BYTES = 128_000_000
NBT_VALUES = 10_000_000
BLOCK_STATES = 60_000

# The model and the exact solver
REACHED_CELLS = 2_000_000
STATES = 40_000_000
SEARCHED_STATES = 4_000_000
EXACT_PRIZES = 16
PRIZE_STATES = 200_000
UNFOLDED_STATES = 300_000
PLANNED_STATES = 400_000_000

# Trainings and sweeps
RUNS = 1_000_000
SIGHT = 16
PLANNING_STEPS = 10_000
SEEDS = 1_000_000
SETTINGS = 10_000
TRAININGS = 20_000_000
SWEEP_MAZES = 1_000
CURVE_POINTS = 200_000_000
SWEEP_PARTS = 200_000
JOBS = 1_024
TRAINING_SECONDS = 1_000_000
VECTOR_BYTES = 2_000_000_000

# Other programs' logs
LOG_LINES = 2_000_000
LOG_CELLS = 8_000_000
RECORD_BYTES = 1_000_000_000

# The engine and live play
MOVING_BLOCKS = 20_000
ENTITIES = 10_000
TICK_MS = 1_000
FRAME_BYTES = 32_000_000


def require_within(count: int, limit: int, what: str, hint: str) -> None:
    if count > limit:
        amount = f"{count:,}" if count < 10**18 else "over 10^18"
        raise MalmazeError(f"{amount} {what}, and the limit is {limit:,}; {hint}")


def require_between(name: str, value: float | None, low: int, high: int) -> None:
    """None stands for a default, and passes."""
    if value is not None and not low <= value <= high:
        raise MalmazeError(f"{name} is {value}; give a number from {low:,} to {high:,}")
