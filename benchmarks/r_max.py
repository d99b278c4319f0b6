"""R-max (Brafman and Tennenholtz, 2002), the strongest textbook rival of the explorer.

It remembers what each action did in each cell, takes every untried one to reach the best goal at once, and
follows the best route of that model. Without chance, one try makes an action known.
"""

import random
from heapq import heappop, heappush


class RMax:
    def __init__(self, rules, settings):
        self.rules, self.random = rules, random.Random(settings.seed)
        self.known = {}  # by position and action: the reward, and the next position or the ending
        self.plan = []

    def act(self, seen):
        if not self.plan or seen.step == 0:
            self.plan = self.best_route(seen.position)
        return self.plan.pop(0)

    def learn(self, before, action, reward, after):
        ending = None if after.ending == "cut-off" else after.ending
        self.known[before.position, action] = (reward, ending or after.position)

    def best_route(self, start):
        """Dijkstra's algorithm, on what a route pays less than the best goal."""
        heap, done = [(0.0, 0.0, start, [])], set()
        while True:
            cost, _, position, route = heappop(heap)
            if isinstance(position, str):
                return route
            if position in done:
                continue
            done.add(position)
            for number, action in enumerate(self.rules.actions):
                hope = (self.rules.goal_reward - action.variants[0].cost, "goal")
                reward, target = self.known.get((position, number), hope)
                forgone = self.rules.goal_reward - reward if isinstance(target, str) else -reward
                heappush(heap, (cost + forgone, self.random.random(), target, [*route, number]))
