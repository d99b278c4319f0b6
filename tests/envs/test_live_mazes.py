import gymnasium
import numpy as np
import pytest


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Level5", {"slip": 0.3}),
        ("Level3", {"observation": "pixels", "actions": "forward,jumpforward,turn"}),
        ("Random", {"size": 7, "level": 5, "edge": "wall", "slip": 0.3}),
    ],
)
def test_a_client_gives_what_the_simulator_does(client, name, options):
    live, offline = (gymnasium.make(f"malmaze/{name}-v0", live=where, **options) for where in (client, None))
    with live:
        np.testing.assert_equal(live.reset(seed=3), offline.reset(seed=3))
        for step, action in enumerate(np.random.default_rng(0).integers(live.action_space.n, size=30)):
            np.testing.assert_equal(live.step(action), result := offline.step(action))
            if result[2] or step == 15:
                np.testing.assert_equal(live.reset(), offline.reset())
