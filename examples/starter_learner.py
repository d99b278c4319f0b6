"""A learner to start from: Q-learning with epsilon-greedy exploration. Copy it and change it.

python starter_learner.py
malmaze solve level3 --agent starter_learner.py:Starter
malmaze sweep level3 --agent starter_learner.py:Starter,q --seeds 20
"""

import random

EPSILON = 0.05  # how often it tries an action at random
ALPHA = 0.5  # how far a value moves towards its target


class Starter:
    def __init__(self, rules, settings):
        """It is told the rules, such as the actions and what a goal pays, and never the map."""
        self.actions = range(len(rules.actions))
        self.random = random.Random(settings.seed)
        self.q_table = {}  # malmaze saves and plots this

    def values(self, seen):
        state = seen.position, (seen.zombies, seen.situation)
        return self.q_table.setdefault(state, [0.0] * len(self.actions))

    def best_action(self, seen):
        values = self.values(seen)
        return self.random.choice([action for action in self.actions if values[action] == max(values)])

    def act(self, seen):
        if self.random.random() < EPSILON:
            return self.random.choice(self.actions)
        return self.best_action(seen)

    def learn(self, before, action, reward, after):
        # An episode that was only truncated ("cut-off") could have gone on, so its future still counts.
        future = max(self.values(after)) if after.ending in (None, "cut-off") else 0.0
        values = self.values(before)
        values[action] += ALPHA * (reward + future - values[action])


if __name__ == "__main__":
    import malmaze

    training = malmaze.solve("level3", Starter, runs=1000)
    print(f"Its route pays {training.reward:g}, and the best pays {training.optimum:g}.")
