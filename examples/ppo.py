"""Train stable-baselines3's PPO on generated mazes, and test it on mazes that it has never seen.

    pip install stable-baselines3
    python ppo.py --model maze.zip                          # trains for a minute, and saves the network
    python ppo.py --model maze.zip --live 127.0.0.1:10000   # loads it, and plays in a client, or serve

The agent sees 7 x 7 columns, so the goal is mostly out of sight and has to be searched for. A policy without
memory would go round in circles. This one remembers where it has been: its trail is one more channel of the
view. It is also paid a little for each new cell, or it would learn that standing still is safest.
"""

import argparse
import time
from pathlib import Path

import gymnasium
import numpy as np
import torch
from gymnasium.spaces import Box
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

SIZE, SIGHT = 9, 3
ID = "malmaze:malmaze/Random-v0"
RULES = {"size": SIZE, "level": 3, "sight": SIGHT, "actions": "walk,jump"}
TRAINING_MAZES, TEST_MAZES = range(1_000_000), range(1_000_000, 1_001_000)
REWARD_SCALE = 0.01  # the maze pays in hundreds, and PPO likes ones
NEW_CELL_REWARD = 0.15
LIVE_EPISODES = 5
MARGIN = SIGHT + 1  # an episode can end one cell outside the maze
SPAN = np.arange(-SIGHT, SIGHT + 1)


def make_mazes(count, edge, mazes):
    return gymnasium.make_vec(ID, count, edge=edge, mazes=mazes, autoreset_mode="SameStep", **RULES)


class Trails:
    """How often each agent has been in each cell during its episode."""

    def __init__(self, count):
        self.visits = np.zeros((count, SIZE + 2 * MARGIN, SIZE + 2 * MARGIN), np.float32)

    def observe(self, grids, positions, have_restarted):
        """The grids with the trail added, and whether each agent is in a cell for the first time."""
        agents, x, z = np.arange(len(grids)), positions[:, 0] + MARGIN, positions[:, 2] + MARGIN
        self.visits[have_restarted] = 0
        self.visits[agents, z, x] += 1
        near = self.visits[agents[:, None, None], z[:, None, None] + SPAN[:, None], x[:, None, None] + SPAN]
        seen = np.concatenate([grids, np.log2(1 + near[..., None])], axis=-1, dtype=np.float32)
        return seen.reshape(len(grids), -1), self.visits[agents, z, x] == 1


class TrainingMazes(VecEnv):
    """stable-baselines3 has a vector interface of its own. This puts Gymnasium's behind it."""

    def __init__(self, mazes):
        self.mazes, self.trails = mazes, Trails(mazes.num_envs)
        rows, columns, channels = mazes.single_observation_space.shape
        space = Box(0, np.inf, (rows * columns * (channels + 1),))
        super().__init__(mazes.num_envs, space, mazes.single_action_space)

    def reset(self):
        grids, info = self.mazes.reset(seed=self._seeds)
        return self.trails.observe(grids, info["position"], np.ones(self.num_envs, bool))[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        grids, rewards, terminated, truncated, info = self.mazes.step(self.actions)
        done = terminated | truncated
        seen, is_new = self.trails.observe(grids, info["position"], done)
        rewards = REWARD_SCALE * rewards + NEW_CELL_REWARD * (is_new & ~done)
        return seen, rewards, done, [{} for _ in done]

    def get_attr(self, name, indices=None):
        return [getattr(self.mazes, name)] * self.num_envs

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.mazes.close()

    set_attr = env_method = None  # PPO does not use them


def endings_on_unseen_mazes(model, edge, is_greedy):
    """One episode in each test maze."""
    mazes, trails = make_mazes(len(TEST_MAZES), edge, TEST_MAZES), Trails(len(TEST_MAZES))
    grids, info = mazes.reset(seed=0, options={"maze": TEST_MAZES})
    endings, done = np.full(len(TEST_MAZES), "", object), np.zeros(len(TEST_MAZES), bool)
    while (endings == "").any():
        seen, _ = trails.observe(grids, info["position"], done)
        grids, _, terminated, truncated, info = mazes.step(model.predict(seen, deterministic=is_greedy)[0])
        done = terminated | truncated
        if (is_first := done & (endings == "")).any():
            endings[is_first] = info["final_info"]["ending"][is_first]
    return endings


def play_live(model, edge, address):
    """The same environment with `live=`, so the network sees and does just what it was trained to."""
    with gymnasium.make(ID, edge=edge, mazes=TEST_MAZES, live=address, **RULES) as maze:
        for number in TEST_MAZES[:LIVE_EPISODES]:
            grid, info = maze.reset(options={"maze": number})
            trails, total, steps, done = Trails(1), 0, 0, False
            while not done:
                seen, _ = trails.observe(grid[None], np.array([info["position"]]), np.array([False]))
                action, _ = model.predict(seen[0], deterministic=True)
                grid, reward, terminated, truncated, info = maze.step(action)
                total, steps, done = total + reward, steps + 1, terminated or truncated
            print(f"Live, in unseen maze {number}: {info['ending']} after {steps} steps, reward {total:g}")


def train(edge, steps, seed):
    model = PPO(
        "MlpPolicy",
        TrainingMazes(make_mazes(256, edge, TRAINING_MAZES)),
        n_steps=32,
        batch_size=1024,
        n_epochs=3,
        learning_rate=lambda left: 2e-3 * left,
        gamma=0.95,
        gae_lambda=0.8,
        ent_coef=0.02,
        policy_kwargs={"net_arch": [64, 64], "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )
    start = time.process_time()
    model.learn(steps)
    print(f"Trained for {steps:,} steps in {time.process_time() - start:.0f} s of CPU time.")
    return model


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edge", choices=["lava", "wall"], default="lava", help="what surrounds a maze")
    parser.add_argument("--steps", type=int, default=1_500_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", type=Path, help="a .zip: loaded if it exists, else saved after training")
    parser.add_argument("--live", metavar="HOST:PORT", help="also play some unseen mazes in this client")
    arguments = parser.parse_args()
    if (
        arguments.model and arguments.model.suffix != ".zip"
    ):  # stable-baselines3 would save under another name
        parser.error("the name of the model's file must end in .zip")

    torch.set_num_threads(1)  # more do not help a network this small
    if arguments.model and arguments.model.exists():
        model = PPO.load(arguments.model, device="cpu")
    else:
        model = train(arguments.edge, arguments.steps, arguments.seed)
        if arguments.model:
            model.save(arguments.model)
    for name, is_greedy in (("Sampling its actions", False), ("Taking its best action", True)):
        endings = endings_on_unseen_mazes(model, arguments.edge, is_greedy)
        shares = ", ".join(f"{each} {np.mean(endings == each):.1%}" for each in ("goal", "hazard", "cut-off"))
        print(f"{name}, in {len(endings):,} unseen mazes: {shares}")
    if arguments.live:
        play_live(model, arguments.edge, arguments.live)


if __name__ == "__main__":
    main()
