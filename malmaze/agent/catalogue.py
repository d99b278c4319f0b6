"""The built-in learners, and all that the rest of the program may know of one without building it."""

from typing import NamedTuple


class Entry(NamedTuple):
    """The defaults describe a user's learner too."""

    place: str = ""  # module:Class, within this package
    has_rates: bool = True  # epsilon, alpha and gamma mean something to it
    stops_by_itself: bool = False
    needs_fixed_start: bool = False


BUILT_IN = {
    "explorer": Entry(
        "explorer.explorer:Explorer", has_rates=False, stops_by_itself=True, needs_fixed_start=True
    ),
    "q": Entry("q_learning:QLearner"),
    "sarsa": Entry("q_learning:SarsaLearner"),
    "expected-sarsa": Entry("q_learning:ExpectedSarsaLearner"),
    "double-q": Entry("q_learning:DoubleQLearner"),
    "q-lambda": Entry("q_learning:QLambdaLearner"),
    "dyna-q": Entry("q_learning:DynaQLearner"),
}
DEFAULT_AGENT = next(iter(BUILT_IN))
FOR_RANDOM_STARTS = [name for name, entry in BUILT_IN.items() if not entry.needs_fixed_start]


def entry_of(agent: str) -> Entry:
    return BUILT_IN.get(agent, Entry())
