"""The bounds on which the explorer's proof rests, against the true costs."""

from itertools import islice, repeat

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, scattered
from mission_xml import caves
from test_explorer_history import PARTIAL, quarry

from malmaze.agent.explorer.explorer import Explorer
from malmaze.agent.loop import play_runs
from malmaze.agent.settings import Settings
from malmaze.missions.model.route_search import RouteSearch
from malmaze.missions.model.simulator import Simulator
from malmaze.missions.model.true_model import true_model

MAZES = [
    lambda seed: scattered(seed, 7, goals=1 + seed % 3, corners=False),
    lambda seed: scattered(seed, 6, actions=EVERY_ACTION, corners=False, costs={"leap3": 2 + seed % 13}),
    lambda seed: scattered(seed, 6, actions=["leap2", "leap3"], corners=False),
    lambda seed: scattered(seed, 5, actions=["forward", "back", "turn", "leap2"], corners=False),
    caves,
    lambda seed: quarry(seed, PARTIAL[: seed % 5], steepness=seed % 4),
]


@given(st.sampled_from(MAZES), st.integers(0, 10**6), st.sampled_from([0, 0, 1]))
def test_what_it_knows_is_true_and_no_hope_is_dearer_than_the_truth(make, seed, sight):
    maze = make(seed)
    search, table = RouteSearch(true_model(maze)), maze.transitions
    true_costs = search.weights + search.to_finish(search.weights)[search.targets]
    poses = zip(table.positions, table.headings or repeat(None), strict=False)
    true_cells = {pose: cell for cell, pose in enumerate(poses)}
    explorer = Explorer(maze.rules, Settings(seed=seed, sight=sight))
    for _ in islice(play_runs(Simulator(maze, sight), explorer, maze.rules), 12):
        graph, optimism = explorer.memory.graph, explorer.memory.optimism()
        for cell, position in enumerate(graph.positions):
            true_cell, hopes = true_cells[position, graph.headings[cell]], []
            for action, (_, motion, _) in enumerate(maze.rules.variants):
                move = cell * graph.width + motion
                if explorer.memory.is_untried(move):
                    hopes.append(optimism.probe_cost(move))
                else:
                    known, true = graph.outcome(move), table.outcome(true_cell, motion)
                    assert (known.ending, known.payoff) == (true.ending, true.payoff)
                    assert true.ending or (known.position, known.damage) == (true.position, true.damage)
                    hopes.append(true_costs[true_cell, action])
            # One probe may be written off, but only for another from the same cell that is as good.
            assert min(hopes) <= np.min(true_costs[true_cell]) + 1e-6
