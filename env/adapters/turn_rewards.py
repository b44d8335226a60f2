"""The rewards of a turn-based game, whichever way it delivers them.

PettingZoo has two records: `rewards`, of the latest step, and what `last()` reports, which is the
sum since an agent's own last turn. Games keep either or both, and may also pay at the reset or in
the empty turn of an agent that is done.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from pettingzoo import AECEnv

from lio.env.adapters.checks import reward_amount

Amounts = dict[Hashable, float]  # by agent


class TurnRewards:
    def __init__(self, env: Any) -> None:
        """`env` has just been reset."""
        self.env, self.keeps_rewards = env, False
        self.waiting = self._waiting()
        self.gained: Amounts = defaultdict(float, self.waiting)

    def step(self, action: Any) -> None:
        """Step the game, and note what everyone gained by it."""
        mover, before, earlier = self.env.agent_selection, self.waiting, self._rewards()
        self.env.step(action)
        self.waiting, gains = self._waiting(), self._rewards()
        if action is None:
            gains = self._in_empty_turn(mover, before, is_stale=gains.items() <= earlier.items())
        else:
            self.keeps_rewards |= any(gains.values())
            gains = gains if self.keeps_rewards else self._added_to(before | {mover: 0})
        for agent, amount in gains.items():
            self.gained[agent] += amount

    def taken(self) -> Amounts:
        """Return what has been gained since the last call."""
        gained, self.gained = self.gained, defaultdict(float)
        return gained

    def _in_empty_turn(self, mover: Hashable, before: Amounts, is_stale: bool) -> Amounts:
        """Some games leave the `rewards` of the step before in place, and add them up again."""
        gains = self._added_to(before | {mover: self.waiting.get(mover, 0)})
        repeated = self._rewards() if is_stale else {}
        return {agent: x for agent, x in gains.items() if not repeated.get(agent)}

    def _added_to(self, before: Amounts) -> Amounts:
        return {agent: x - before.get(agent, 0) for agent, x in self.waiting.items()}

    def _rewards(self) -> Amounts:
        return _amounts(getattr(self.env, "rewards", {}))

    def _waiting(self) -> Amounts:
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


def _amounts(rewards: Any) -> Amounts:
    return {agent: reward_amount(reward, agent) for agent, reward in rewards.items()}
