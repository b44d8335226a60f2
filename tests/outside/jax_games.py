"""Small games with JaxMARL's interface, whose every number can be worked by hand."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import struct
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


LAST = np.array([False, False, True])


class Trio(MultiAgentEnv):
    """Three steps, at each of which two agents earn their action. Its state is the time."""

    def __init__(self, look=None, pay=None, declared=None, masked=False, max_steps=3):
        self.agents, self.num_agents, self.masked, self.max_steps = ["a", "b"], 2, masked, max_steps
        self.look = look or (lambda time: jnp.ones(3))
        self.pay = pay or (lambda time, action: action)
        self.observation_spaces = dict.fromkeys(self.agents if declared else (), declared)
        self.action_spaces = dict.fromkeys(self.agents, spaces.Discrete(3))

    def reset(self, key):
        time = 0 * jax.random.randint(key, (), 0, 2)
        return self.get_obs(time), time

    def get_obs(self, time):
        return dict.fromkeys(self.agents, self.look(time))

    def get_avail_actions(self, time):
        if not self.masked:
            raise NotImplementedError
        return dict.fromkeys(self.agents, jnp.array(LAST) & (time >= 0))

    def step_env(self, key, time, actions):
        rewards = {agent: self.pay(time, actions[agent]) for agent in self.agents}
        return self.get_obs(time + 1), time + 1, rewards, {"__all__": time == 2}, {}


class Glance(NamedTuple):
    view: Any
    action_mask: Any


@struct.dataclass
class Card:
    view: Any
    action_mask: Any


class Stacked(Trio):
    """Its arrays lead with the agents, and it reads its actions by name."""

    def get_obs(self, time):
        return Card(jnp.ones((2, 5)), jnp.array([LAST, LAST]))


class Square(Trio):
    def get_obs(self, time):
        return jnp.ones(2), jnp.zeros(2)


class Seldom(Trio):
    """One episode in 1,000 starts 200 steps early."""

    def __init__(self):
        super().__init__(max_steps=None)

    def reset(self, key):
        time = jnp.where(jax.random.uniform(key) < 1e-3, -200, 0)
        return self.get_obs(time), time


class Forwarding:
    def __init__(self, game):
        self.game = game

    def __getattr__(self, name):
        return getattr(self.game, name)

    def step(self, key, state, actions):
        return self.game.step(key, state, actions)


class Counting(Forwarding):
    """It keeps the state of its game beside a state of its own."""

    def reset(self, key):
        seen, state = self.game.reset(key)
        return seen, Tally(jnp.int32(-9), state)

    def step(self, key, state, actions):
        seen, within, *rest = self.game.step(key, state.env_state, actions)
        return seen, Tally(state.count + 1, within), *rest


class Twice(Counting):
    """An episode is two of its game's."""

    max_steps = 6

    def step(self, key, state, actions):
        seen, state, rewards, _, infos = super().step(key, state, actions)
        return seen, state, rewards, {"__all__": state.count == -3}, infos


class Tally(NamedTuple):
    count: Any
    env_state: Any


class Parametrised(Trio):
    def step(self, key, state, actions, params):
        return super().step(key, state, actions)
