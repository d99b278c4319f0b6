"""A maze and a training in words."""

from itertools import groupby

from ..agent.explorer.audit import SHORTFALL
from ..experiments.results import Training
from ..missions import limits
from ..missions.engine.handlers import EACH_LANDING
from ..missions.model.actions import DIRECTIONS
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.maze import Maze
from ..missions.model.top_view import place_of, top_view
from ..missions.world.area import Place
from .wording import as_note, chances, counted, fact_table, number, reward_text, shell

_ROUTE_MARKS = {"walk": "*", "jump": "J", "leap": "L"}
_ARROWS = dict(zip(DIRECTIONS, "<>^v", strict=True))
_MARKS = {"*": "walked to", "J": "jumped to", "L": "leapt to", "Z": "zombie", "z": "its patrol"}


def map_text(maze: Maze, marks: dict[Place, str]) -> str:
    view = top_view(maze)
    patrols = {place_of(cell): "z" for lap in maze.patrols.laps for cell in lap}
    marks = patrols | marks | {place_of(lap[0]): "Z" for lap in maze.patrols.laps}
    kept = {*maze.world.goal_places, *([] if maze.random_start else [place_of(maze.starts[0])])}
    marks = {place: mark for place, mark in marks.items() if place not in kept}
    legend = {"1-9" if tile.isdigit() else tile: meaning for tile, meaning in view.meanings.items()}
    legend |= {mark: meaning for mark, meaning in _MARKS.items() if mark in marks.values()}
    corner = (
        "" if view.area[:2] == (0, 0) else f"\nThe top left corner is x = {view.area.x1}, z = {view.area.z1}."
    )
    return (
        f"{view.text(marks)}\n\n"
        + "  ".join(f"{tile} {meaning}" for tile, meaning in legend.items())
        + corner
    )


def maze_text(maze: Maze, is_sound: bool = True) -> str:
    optimum, note = solve_exactly(maze) if is_sound else (None, None)
    facts = maze_facts(maze) | ({} if optimum is None else {"Optimum": reward_text(maze, optimum)})
    notes = [*maze.notes, *([note] if note else [])]
    return "\n\n".join([maze.name, map_text(maze, {}), fact_table(facts), *map(as_note, notes)])


def maze_facts(maze: Maze) -> dict[str, str]:
    handlers, kinds = maze.world.handlers, dict.fromkeys(action.kind for action in maze.actions)
    rewards = [(each.description, handlers.end_reward(each.description)) for each in handlers.quits]
    names = {each.trigger: each.description for each in handlers.quits} if maze.map_area else {}
    rewards = [(f"ending '{name}'", amount) for name, amount in dict(rewards).items() if amount] + [
        (
            "trap" if each.behaviour == EACH_LANDING else names.get(each.trigger, str(each.trigger)),
            each.amount,
        )
        for each in handlers.rewards
    ]
    rewards += [("zombie", maze.zombie_reward)] * bool(maze.waypoints)
    rewards += [("cut-off", amount) for amount in [handlers.end_reward(maze.cut_off_reason)] if amount]
    facts = {
        "Actions": ", ".join(f"{kind} costs {number(maze.costs[kind])}" for kind in kinds),
        "Rewards": ", ".join(f"{name} {amount:+,.10g}" for name, amount in rewards) or "none",
        "Goals": "" if maze.map_area else ", ".join(str(goal.trigger) for goal in maze.goals),
        "Chance": ", ".join(chances(maze)),
        "Zombies": f"{len(maze.waypoints)}, repeating every {maze.patrols.period:,} steps"
        * bool(maze.waypoints),
        "Cut-off": f"after {counted(maze.max_steps, 'step')}",
    }
    return {name: text for name, text in facts.items() if text}


def training_text(training: Training) -> str:
    steps = zip(training.actions, training.path, training.path[1:], strict=False)
    marks = {place_of(to): _ROUTE_MARKS[action[:4]] for action, start, to in steps if to != start}
    for z, row in enumerate(training.policy or ()):
        marks |= {
            (x, z): _ARROWS.get(action.partition("-")[2], "o") for x, action in enumerate(row) if action
        }
    parts = [
        f"{training.level}, learned by {training.agent} with seed {training.seed}",
        map_text(training.maze, marks),
    ]
    if training.values:
        rows = (
            " ".join("       ." if each is None else f"{each:8.3f}" for each in row)
            for row in training.values
        )
        parts += ["The arrows are the greedy policy. State values:", "\n".join(rows)]
    facts = training_facts(training)
    if folder := training.folder:
        facts |= {
            "Saved in": str(folder),
            "Next": f"{shell('malmaze', 'report', folder)}  (or plot, for pictures)",
        }
    return "\n\n".join([*parts, fact_table(facts), *map(as_note, training.notes)])


def training_facts(training: Training) -> dict[str, str]:
    maze, reward, optimum = training.maze, training.reward, training.optimum
    facts = {}
    if reward is not None:
        moves = [(name, len(list(same))) for name, same in groupby(training.actions)]
        facts["Route"] = ", ".join(name + f" x{times}" * (times > 1) for name, times in moves)
        facts["Reward"] = reward_text(maze, reward)
        if optimum is not None:
            is_best = abs(reward - optimum) < 1e-4
            facts["Reward"] += (
                ", which is the optimum" if is_best else f", against an optimum of {number(optimum)}"
            )
    elif not maze.random_start:
        more = "the training is not finished"
        if training.finished:
            is_cut_short = training.runs == training.settings.runs
            more = f"try more than --runs {training.runs}" if is_cut_short else "the learner gave up"
            if training.runs == limits.RUNS:
                more = "a training has no more runs than these"
        facts["Route"] = f"none that reaches a goal yet; {more}"
        facts |= {} if optimum is None else {"Optimum": reward_text(maze, optimum)}
    facts["Runs"] = f"{training.runs:,}, with {counted(training.steps, 'action')} in all"
    if training.first_optimal_run:
        facts["Runs"] += f"; run {training.first_optimal_run:,} was the first to reach the optimum"
    # A folder can hold a claim that its own reward belies.
    margin = SHORTFALL * max(abs(optimum or 0), 1) if training.confidence else 1e-4
    is_credible = reward is not None and optimum is not None and reward >= optimum - margin
    if training.proved and is_credible:
        facts["Proof"] = "the learner proved that no better route exists"
    elif training.confidence and is_credible:
        facts["Proof"] = (
            f"none under chance; the learner has {training.confidence:.2%} confidence "
            f"that it is within {SHORTFALL:.1%} of the optimum"
        )
    elif reward is not None:
        facts["Proof"] = "none; the learner has not ruled out a better route"
    return facts
