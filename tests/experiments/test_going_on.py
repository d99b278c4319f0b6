import shutil

import pytest
from clients import stand_in

import malmaze
from malmaze.agent.catalogue import BUILT_IN


class Counting:
    def __init__(self, rules, settings):
        self.steps = 0

    def act(self, seen):
        return self.steps % 3

    def learn(self, *step):
        self.steps += 1


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("agent", [*BUILT_IN, Counting])
def test_three_trainings_in_a_row_are_one_long_one(agent):
    chosen = {} if agent == "explorer" else {"epsilon": 0.3, "settings": {"epsilon_decay": 0.9}}
    whole = malmaze.solve("level3", agent, runs=9, slip=0.1, **chosen)
    malmaze.solve("level3", agent, runs=3, slip=0.1, out="a", **chosen)
    malmaze.solve("level3", agent, runs=3, slip=0.1, start_from="a", out="b")
    shutil.rmtree("a")
    malmaze.solve("level3", agent, runs=1, slip=0.1, start_from="b", out="c")
    shutil.rmtree("b")
    last = malmaze.resume("c", None if isinstance(agent, str) else agent, runs=3)
    assert last.history == whole.history[6:]
    assert last.reward == whole.reward


@pytest.mark.parametrize("agent", ["q", "double-q", "dyna-q"])
def test_new_settings_act_on_the_saved_table(agent):
    saved = malmaze.solve("level1", agent, epsilon=0.3, alpha=0.5, runs=300, out="saved")
    frozen = malmaze.solve("level1", epsilon=0, alpha=0, runs=3, seed=5, start_from="saved")
    assert frozen.q_table == saved.q_table
    assert frozen.rewards == [saved.optimum] * 3


def test_the_schedule_of_a_random_start_goes_on():
    saved = malmaze.solve("gridworld", runs=5, out="saved").settings
    later = malmaze.solve("gridworld", runs=5, start_from="saved").settings
    assert (later.epsilon, later.epsilon_decay, later.alpha) == (1, saved.epsilon_decay, saved.alpha)


@pytest.mark.parametrize(
    ("agent", "runs", "played"), [("explorer", None, 1), ("explorer", 3, 3), ("q", 2, 2)]
)
def test_trained_offline_it_plays_the_best_route_live(agent, runs, played):
    saved = malmaze.solve("level1", agent, out="offline")
    with stand_in() as address:
        live = malmaze.solve("level1", start_from="offline", runs=runs, epsilon=0, live=address, out="live")
    assert live.rewards == [saved.optimum] * played
    assert (live.reward, live.proved) == (saved.reward, saved.proved)


def test_what_cannot_go_on_is_refused(tmp_path):
    malmaze.solve("level1", "q", out="q")
    malmaze.solve("level1", Counting, runs=2, out="own")
    malmaze.sweep("level1", "explorer", seeds=1, out="sweep")
    for level, agent, folder, chosen, message in [
        ("level2", None, "q", {}, "trained on another maze"),
        ("level1", "sarsa", "q", {}, "trained by agent q, not sarsa"),
        ("level1", None, "sweep", {}, "no single training"),
        ("level1", Counting, "own", {"alpha": 1}, "no take_over method"),
    ]:
        with pytest.raises(malmaze.MalmazeError, match=message):
            malmaze.solve(level, agent, start_from=folder, out="new", **chosen)
        assert not (tmp_path / "new").exists()
