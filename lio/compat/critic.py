"""Reading the critics of lio 0.3.0's shared learner, by which some of its methods pay."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import Weights, along, limited
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.advantage import Centred, Critic, td_error
from lio.alg.learners.shared.critic import TimedCritic, by_step
from lio.alg.method import Method

_OUTLIER_LIMIT = 20.0


class FormerValue(NamedTuple):
    """V(o, t) = by_step(t) + spread·f(o), which went on past a time limit."""

    network: Weights
    usual: tf.Tensor  # [replica, agent, step]
    by_step: tf.Tensor  # [replica, agent, step + 1]
    spread: tf.Tensor  # [replica, agent]
    trusts_last: tf.Tensor  # the same shape: 0 if f was left out after the last step


class FormerCritic(TimedCritic):
    """It judges steps, and cannot learn."""

    def init(self, seed: tf.Tensor) -> Critic:
        critic = super().init(seed)
        own = critic.value
        tables = own.horizon, tf.pad(own.horizon, [[0, 0], [0, 0], [0, 1]])
        return critic._replace(value=FormerValue(own.network, *tables, own.scale, own.scale))

    def errors(self, weights: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        rest = self.network.over(weights.network, played, with_last=True)[..., 0]
        rest = tf.where(self.goes_on(played) | along(weights.trusts_last > 0, rest), rest, 0)
        values = by_step(weights.by_step, played) + along(weights.spread, rest) * rest
        errors = td_error(values, values, played, rewards, hyper)
        return limited(errors, _OUTLIER_LIMIT * weights.spread)

    def value(self, state: Critic, observation: Any, past: Past) -> tf.Tensor | None:
        if self.network.memory_size:
            return None
        own = state.value
        rest = self.network.step(own.network, observation, past)[0][..., 0]
        return along(own.by_step[..., 0], rest) + along(own.spread, rest) * rest

    def usual_rewards(self, weights: Any, played: Trajectory) -> tf.Tensor:
        return by_step(weights.usual, played)[..., :-1]


def with_former_critics(factory: Any) -> Any:
    """Return a factory of that method, with a `FormerCritic` in the place of each critic."""

    def read(settings: Any, spec: Any) -> Method:
        method: Method = factory(settings, spec)
        for name, part in list(vars(method).items()):
            critic = part.inner if isinstance(part, Centred) else part
            if isinstance(critic, TimedCritic):
                sizes = critic.epochs, critic.minibatches, critic.max_steps
                setattr(method, name, FormerCritic(critic.network, *sizes))
        vars(method).pop("learner", None)  # in case a subclass has already asked for it
        return method

    vars(read)["wrap"] = getattr(factory, "wrap", Method.wrap)
    return read
