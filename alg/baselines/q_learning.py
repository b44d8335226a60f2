"""Independent Q-learning (`iql`) on the team's reward: double Q, target nets and episode replay."""

import math
from typing import Annotated, Any, Literal, NamedTuple, Self

import keras
import tensorflow as tf
from pydantic import Field, model_validator

from lio.alg.core import replay
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam, Moments, follow
from lio.alg.core.tensors import Weights, masked_mean, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.core.turns import Turns
from lio.alg.learners.advantage import td_error
from lio.alg.learners.categorical import Categorical, masked, of_action
from lio.alg.method import Method, Metrics, Play
from lio.alg.nets.choose import network_for
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Sizes
from lio.alg.settings import Layers, LearningSize, NetworkSettings
from lio.env.base_settings import Count, Probability, Rate
from lio.env.game import GameSpec, View
from lio.env.wrappers.base import refuse_continuous

_UNREAD = ("seen_action", "incentives", "charges", "income", "counts", "conditions", "report")


class TeamSettings(NetworkSettings):
    memory: Literal["gru", "lstm"] | None = "gru"
    """A recurrent cell before the Q-network's layers."""
    policy_layers: Layers = (32,)
    """Hidden widths of the Q-network."""
    lr_q: Rate = 1e-3
    """Adam's rate for the Q-networks and the mixer."""
    target_rate: Probability = 0.02
    """κ, how far the target nets move towards those each iteration."""
    replay_episodes: Annotated[Count, Field(le=10**6)] = 2000
    """How many of the latest episodes each seed keeps."""
    batch_episodes: Annotated[Count, Field(le=4096)] = 32
    """How many of them an update draws."""

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        episodes, units, _ = super().learning_size(n_agents, max_steps)
        return LearningSize(max(episodes, self.batch_episodes), units)

    @model_validator(mode="after")
    def _rollout_fits(self) -> Self:
        if self.episodes_per_update > self.replay_episodes:
            raise ValueError("alg.replay_episodes must be at least alg.episodes_per_update")
        return self


class Nets(NamedTuple):
    q: Weights
    mixer: Any = ()


class State(NamedTuple):
    online: Nets
    target: Nets
    moments: Moments
    replay: replay.Ring


class Utilities(NamedTuple):
    """[replica, agent, episode, step + 1] each."""

    taken: tf.Tensor  # Q of the action taken; of the best one where the agent did not act
    best: tf.Tensor  # the target net's Q of the action that the online net likes best


class IQL(Method):
    Settings = TeamSettings
    settings: TeamSettings

    def __init__(self, settings: TeamSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        refuse_continuous(spec, "Q-learning takes the best of all actions")
        self.network = network_for(settings, "q", self.q_model, spec)
        self.memory_size = self.network.memory_size

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        unread: dict[str, Any] = dict.fromkeys(_UNREAD, ())
        kept = first._replace(**unread)
        ring = replay.added(state.replay, kept)
        batch = replay.drawn(ring, kept, self.settings.batch_episodes, hyper.iteration)

        state = state._replace(target=tree_map(tf.stop_gradient, state.target))
        with tf.GradientTape() as tape:
            tape.watch(state.online)
            loss = self.loss(state, self.utilities(state, batch), batch, hyper)
            objective = tf.reduce_sum(loss) + self.penalty(state.online, batch)
        gradient = tape.gradient(objective, state.online, unconnected_gradients="zero")
        online, moments = Adam().step(state.moments, state.online, gradient, hyper.lr_q)
        online = self.constrained(online)
        target = follow(state.target, online, hyper.target_rate)
        return State(online, target, moments, ring), {"td_loss": tf.reduce_mean(loss, axis=1)}

    def utilities(self, state: State, played: Trajectory) -> Utilities:
        online = self.network.over(state.online.q, played, with_last=True)
        target = self.network.over(state.target.q, played, with_last=True)
        legal = tf.concat([played.legal, played.last_legal[:, :, :, None]], axis=3)
        greedy = tf.argmax(masked(online, legal), axis=-1, output_type=tf.int32)
        action = tf.where(played.acted > 0, played.action, greedy[..., :-1])
        action = tf.concat([action, greedy[..., -1:]], axis=-1)
        return Utilities(of_action(online, action), of_action(target, greedy))

    def loss(self, state: State, utilities: Utilities, played: Trajectory, hyper: Hyper) -> Any:
        """The mean squared TD error, as `[replica, agent]` or, for the team, `[replica, 1]`."""
        reward = tf.reduce_sum(played.reward, axis=1, keepdims=True)
        return masked_mean(td_error(*utilities, played, reward, hyper) ** 2, played.acted)

    def penalty(self, nets: Nets, played: Trajectory) -> tf.Tensor:
        """Return the sum of what the layers' regularisers add to the losses."""
        return tf.reduce_sum(self.network.penalty(nets.q, played))

    def constrained(self, nets: Nets) -> Nets:
        return nets._replace(q=self.network.constrained(nets.q))

    def weights(self, state: State, hyper: Hyper) -> Weights:
        return state.online.q

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        """ε-greedy."""
        values, memory = self.network.step(weights, view.observation, past)
        greedy = tf.one_hot(tf.argmax(masked(values, view.legal), axis=-1), values.shape[-1]) > 0
        logits = masked(tf.zeros_like(values), greedy)
        return Categorical().choose(logits, view.legal, noise, epsilon)._replace(memory=memory)

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        return {"policy": self.network.exported(state.online.q, agent)}

    def q_model(self, sizes: Sizes) -> keras.Model:
        """observation → a value per action"""
        return default_model(self.settings, sizes, self.settings.policy_layers, sizes.actions)

    def nets(self, seed: tf.Tensor) -> Nets:
        return Nets(self.network.init(seed))

    def init(self, seed: tf.Tensor) -> State:
        spec, nets = self.spec, self.nets(seed)
        # Per agent and step: the observation, its mask, six single numbers, and perhaps turns.
        each = math.prod(spec.observation_shape) + max(spec.n_actions) + 6 + len(Turns._fields)
        numbers = (spec.max_steps + 1) * (spec.n_agents * each + math.prod(spec.whole_shape or [0]))
        ring = replay.empty(seed, self.settings.replay_episodes, numbers)
        return State(nets, nets, Adam().init(nets), ring)
