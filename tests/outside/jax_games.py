"""Small games with JaxMARL's interface, whose every number can be worked by hand."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jaxmarl.environments import spaces
from jaxmarl.environments.multi_agent_env import MultiAgentEnv
from jaxmarl.wrappers.baselines import LogWrapper


class Clock(NamedTuple):
    time: Any
    key: Any


class Relay(MultiAgentEnv):
    """The sprinter is done after two steps, and the walker after four. Each earns its action."""

    max_steps = 4

    def __init__(self, ends_at=4):
        self.agents, self.num_agents, self.ends_at = ["sprinter", "walker"], 2, ends_at
        self.observation_spaces = {"sprinter": spaces.Discrete(6)}
        self.action_spaces = {
            "sprinter": spaces.Discrete(4),
            "walker": spaces.MultiDiscrete([2, 3]),
        }

    def reset(self, key):
        state = Clock(jnp.int32(0), jax.random.wrap_key_data(key))
        return self.get_obs(state), state

    def get_obs(self, state):
        return {"sprinter": state.time, "walker": {"b": jnp.ones(2), "a": 10.0 * state.time}}

    def get_avail_actions(self, state):
        return {"sprinter": jnp.arange(4) == state.time + 1, "walker": jnp.array([0, 1, 0, 0, 1])}

    def step_env(self, key, state, actions):
        state, sprints = state._replace(time=state.time + 1), state.time < 2
        rewards = {"sprinter": actions["sprinter"] * sprints, "walker": actions["walker"].sum()}
        over = state.time >= self.ends_at
        dones = {"sprinter": state.time >= 2, "walker": over, "__all__": over}
        return self.get_obs(state), state, rewards, dones, {"laps": jnp.array([1, 2])}


class Prize(LogWrapper):
    """A wrapper, with a state of its own, that adds 100 to the walker's last reward."""

    def step(self, key, state, action):
        seen, state, rewards, dones, infos = super().step(key, state, action)
        rewards["walker"] += 100 * dones["__all__"]
        return seen, state, rewards, dones, infos


def relay_with_prize():
    return Prize(Relay(ends_at=3))


class Arrays(MultiAgentEnv):
    """As in SocialJax: arrays by agent, numbers for names, and no word of its length of 120."""

    def __init__(self):
        self.agents, self.num_agents = [0, 1, 2], 3

    def action_space(self, agent=None):
        return spaces.Discrete(2)

    def observation_space(self):
        return spaces.Box(0, 1e9, (2, 2, 1), jnp.uint8), (2, 2, 1)

    def reset(self, key):
        return jnp.zeros((3, 2, 2, 1), jnp.uint8), jnp.int32(0)

    def step_env(self, key, time, actions):
        actions, over = jnp.array(actions), time + 1 == 120
        seen = jnp.tile(actions[:, None, None, None], (1, 2, 2, 1)).astype(jnp.uint8)
        rewards = actions.sum() - 2.0 * actions + jax.random.normal(key, (3,))
        dones = {str(agent): over for agent in self.agents} | {"__all__": over}
        return seen, time + 1, rewards, dones, {}


class OneShort(Arrays):
    def step_env(self, key, time, actions):
        seen, time, rewards, dones, infos = super().step_env(key, time, actions)
        return seen, time, rewards[:2], dones, infos


class Calling(Relay):
    def step_env(self, key, state, actions):
        time = jax.pure_callback(lambda x: x, state.time, state.time, vmap_method="sequential")
        return super().step_env(key, state._replace(time=time), actions)
