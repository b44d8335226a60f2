"""The rewards of a turn-based game, whichever way it delivers them.

PettingZoo has two records: `rewards`, of the latest step, and what `last()` reports, which is the
sum since an agent's own last turn. Games keep either or both, and may also pay at the reset or in
the empty turn of an agent that is done.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from pettingzoo import AECEnv

from lio.env.checks import reward_amount


class TurnRewards:
    def __init__(self, env: Any) -> None:
        """`env` has just been reset."""
        self.env, self.keeps_rewards = env, False
        self.waiting = self._waiting()
        self.gained: dict[Hashable, float] = defaultdict(float, self.waiting)

    def step(self, action: Any) -> None:
        """Step the game, and note what everyone gained by it."""
        mover, before = self.env.agent_selection, self.waiting
        self.env.step(action)
        self.waiting = self._waiting()
        # An empty turn may leave the `rewards` of the step before in place.
        gains = {} if action is None else _amounts(getattr(self.env, "rewards", {}))
        self.keeps_rewards |= any(gains.values())
        if action is None or not self.keeps_rewards:
            before[mover] = 0 if action is not None else self.waiting.get(mover, 0)
            gains = {agent: x - before.get(agent, 0) for agent, x in self.waiting.items()}
        for agent, amount in gains.items():
            self.gained[agent] += amount

    def taken(self) -> dict[Hashable, float]:
        """Return what has been gained since the last call."""
        gained, self.gained = self.gained, defaultdict(float)
        return gained

    def _waiting(self) -> dict[Hashable, float]:
        """Return what `last()` would report to each agent."""
        env = self.env
        waiting = dict(getattr(env, "_cumulative_rewards", {}))
        if (
            env.agents
            and getattr(type(getattr(env, "unwrapped", env)), "last", AECEnv.last)
            is not AECEnv.last
        ):
            waiting[env.agent_selection] = env.last(observe=False)[1]
        return _amounts(waiting)


def _amounts(rewards: Any) -> dict[Hashable, float]:
    return {agent: reward_amount(reward, agent) for agent, reward in rewards.items()}
