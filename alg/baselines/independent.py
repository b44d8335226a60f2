"""Independent learners (`pg`, `ac`): one episode and one policy step per iteration."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lio.alg import choose
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.policy import entropy, prime_policy
from lio.alg.method import Method, Metrics, Play
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Sizes
from lio.alg.settings import LearnerSettings
from lio.env.game import GameSpec, View


class State(NamedTuple):
    policy: Any
    critic: Any


class Independent(Method):
    Settings = LearnerSettings
    settings: LearnerSettings

    def __init__(self, settings: LearnerSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        self.policy = choose.policy(settings, self.policy_model, spec)
        self.memory_size = self.policy.network.memory_size
        self.advantage = choose.advantage(settings, self.value_model, spec)

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        rewards = self.rewards(first, hyper)
        advantages = self.advantages(state, first, rewards, hyper)
        policy = prime_policy(self.policy, state.policy, first, advantages, hyper)
        return State(policy, self.advantage.fit(state.critic, first, rewards, hyper)), {}

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """What is learned from: [replica, agent, episode, step]."""
        return played.reward

    def advantages(self, state: State, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """The weight of each log-probability, in the shape of `rewards`."""
        return self.advantage.estimate(state.critic, played, rewards, hyper)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        return entropy(self.policy, state.policy, played)

    def weights(self, state: State, hyper: Hyper) -> Any:
        return state.policy

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights, view, past, noise, epsilon)

    def value(self, state: State, view: View, past: Past) -> tf.Tensor | None:
        return self.advantage.value(state.critic, view.observation, past)

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        return {"policy": self.policy.network.exported(state.policy, agent)}

    def policy_model(self, sizes: Sizes) -> keras.Model:
        return default_model(self.settings, sizes, self.settings.policy_layers, sizes.actions)

    def value_model(self, sizes: Sizes) -> keras.Model:
        return default_model(self.settings, sizes, self.settings.policy_layers, 1)

    def init(self, seed: tf.Tensor) -> State:
        return State(self.policy.init(seed), self.advantage.init(seed))
