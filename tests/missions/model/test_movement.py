"""Each case is a view from the side, an action, and the view that should follow. East is to the right."""

import pytest
from mazes import EVERY_ACTION, maze_of

from malmaze.missions.engine.handlers import BlockMatch, Handlers, Quit
from malmaze.missions.model.actions import MOTIONS
from malmaze.missions.model.movement import resolve
from malmaze.missions.model.simulator import Simulator
from malmaze.missions.model.terrain import World
from malmaze.missions.world.area import Area
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.scenery import Box, Scenery

CASES = {
    "walk": """
        A. | .A
        ## | ##""",
    "walk into a step": """
        A# | A#
        ## | ##""",
    "walk into a lintel": """
        .# | .#
        A. | A.
        ## | ##""",
    "walk off a cliff": """
        A. | ..
        #. | #.
        #. | #A
        ## | ##""",
    "walk into a tunnel": """
        .# | .#
        .. | ..
        A. | .A
        ## | ##""",
    "jump onto a step": """
        .. | .A
        A# | .#
        ## | ##""",
    "jump at a wall": """
        .# | .#
        A# | A#
        ## | ##""",
    "jump clears no gap": """
        A.. | ...
        #~# | #A#
        ### | ###""",
    "jump under a ceiling cannot climb": """
        #. | #.
        .. | ..
        A# | A#
        ## | ##""",
    "jump under a ceiling still moves": """
        ## | ##
        .. | ..
        A. | .A
        ## | ##""",
    "jump at a low doorway": """
        .# | .#
        .. | ..
        A. | .A
        ## | ##""",
    "leap2 over lava": """
        A.. | ..A
        #~# | #~#
        ### | ###""",
    "leap3 over a step onto another": """
        .... | ...A
        A#.# | .#.#
        #### | ####""",
    "leap3 stops before a wall": """
        ...# | ...#
        A..# | ..A#
        #### | ####""",
    "leap2 stopped over lava falls in": """
        ..# | ..#
        A.# | ..#
        #~# | #A#
        ### | ###""",
}


def find_agent(rows):
    return next((row.index("A"), y, 0) for y, row in enumerate(rows) if "A" in row)


@pytest.mark.parametrize("case", CASES)
def test_a_move_from_the_side(case):
    before, after = zip(
        *(line.replace(" ", "").split("|") for line in CASES[case].strip().splitlines()[::-1]), strict=True
    )
    blocks = {"#": Block("stone"), "~": Block("lava")}
    boxes = [
        Box(Area(x, 0, x, 0), y, y, blocks[tile])
        for y, row in enumerate(before)
        for x, tile in enumerate(row)
        if tile in blocks
    ]
    world = World(
        Scenery("", (), tuple(boxes), Area(0, 0, 5, 0)), Handlers((), (Quit(BlockMatch(("lava",)), "lava"),))
    )
    motion = next(each for each in MOTIONS if each.name == f"{case.split()[0]}-east")
    outcome = resolve(world, find_agent(before), motion, auto_jump=False)
    x, y, _ = find_agent(after)
    assert outcome.position == (x, y, 0)
    assert outcome.ending == ("hazard" if before[y][x] == "~" else None)


def play(rows, script, **keys):
    maze = maze_of(rows, actions=EVERY_ACTION, **keys)
    simulator = Simulator(maze)
    simulator.reset()
    steps = [simulator.step(maze.action_names.index(name)) for name in script.split()]
    return [step[1] for step in steps], steps[-1][0].ending, steps[-1][2:4]


def test_a_trap_pays_on_each_arrival_but_not_for_staying_or_flying_over():
    rewards, ending, _ = play(["S^.G"], "walk-east wait walk-west walk-east walk-west leap2-east walk-east")
    assert (rewards, ending) == ([-21, -1, -1, -21, -1, -12, 99], "goal")


def test_outside_the_map_is_lava_as_far_as_the_longest_leap():
    assert play(["SG"], "leap3-west") == ([-114], "hazard", (True, False))


def test_the_step_limit_is_no_ending():
    assert play(["S.G"], "wait wait", max_steps=2) == ([-1, -1], "cut-off", (False, True))


@pytest.mark.parametrize(
    ("route", "script", "ending"),
    [
        ([(1, 0), (3, 0)], "walk-east", "zombie"),  # its cell before its step
        ([(2, 0), (1, 0)], "walk-east", "zombie"),  # its cell after its step
        ([(2, 0), (0, 0)], "wait wait", "zombie"),
        ([(2, 0), (4, 0)], "walk-east walk-east", None),
        ([(1, 0), (2, 0)], "leap3-east", None),
    ],
)
def test_a_zombie_catches_before_or_after_its_step(route, script, ending):
    assert play(["S....G"], script, zombies=[route])[1] == ending


def test_a_patrol_goes_there_and_back_or_round_and_round():
    routes = [[(1, 0), (3, 0)], [(0, 1), (1, 1), (1, 2), (0, 2), (0, 1)]]
    maze = maze_of(["....", "...S", "...G"], zombies=routes)
    cells = [[(x, z) for x, _, z in maze.patrols.at(step)] for step in range(5)]
    assert cells == [[(1, 0), (0, 1)], [(2, 0), (1, 1)], [(3, 0), (1, 2)], [(2, 0), (0, 2)], [(1, 0), (0, 1)]]


def test_a_slip_is_charged_as_a_jump_and_a_mistimed_leap_in_full():
    assert play(["S1G"], "walk-east walk-east", slip=1.0)[0] == [-10, 90]
    assert play(["S.G."], "leap3-east", mistime=1.0)[0] == [86]


def test_chance_falls_as_often_as_it_is_stated():
    simulator = Simulator(maze_of(["S.G"], slip=0.2), seed=3)
    rewards = [simulator.reset() and simulator.step(1)[1] for _ in range(20_000)]
    assert rewards.count(-10) / len(rewards) == pytest.approx(0.2, abs=0.01)


def test_every_motion_has_a_letter_of_its_own_and_the_relative_ones_come_last():
    assert len({motion.letter for motion in MOTIONS}) == len(MOTIONS)
    assert list(MOTIONS) == sorted(MOTIONS, key=lambda motion: motion.is_relative)
