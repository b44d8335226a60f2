"""What LIO and the policy-gradient baselines share: a policy, an advantage and a learner."""

from functools import cached_property
from typing import Any

import keras
import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.learners.advantage import Advantage, Centred
from lio.alg.learners.categorical import Categorical
from lio.alg.learners.learner import Learner
from lio.alg.learners.plain import parts_of
from lio.alg.learners.policy import Policy
from lio.alg.learners.settings import LearningSettings
from lio.alg.method import Method
from lio.alg.nets.choose import network_for
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Net, Sizes
from lio.env.game import GameSpec, View


class LearningMethod(Method):
    """A subclass swaps a part by overriding its `make_` method, or by assigning it in `__init__`.

    Whatever follows from a part is worked out at its first use, so it cannot go stale.
    """

    Settings = LearningSettings
    settings: LearningSettings

    def __init__(self, settings: LearningSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        self.parts = parts_of(settings, spec)
        self.policy = self.make_policy()
        self.advantage = self.make_advantage()

    @property
    def advantage(self) -> Advantage:
        """The advantage that was made or assigned, centred if the settings say so."""
        return self.centred(self._advantage)

    @advantage.setter
    def advantage(self, advantage: Advantage) -> None:
        self._advantage = advantage

    def centred(self, advantage: Advantage) -> Advantage:
        wanted = getattr(self.settings, "centre_advantages", False)
        return Centred(advantage) if wanted and not isinstance(advantage, Centred) else advantage

    @cached_property
    def learner(self) -> Learner:
        return self.make_learner(self.policy, self.advantage)

    @cached_property
    def memory_size(self) -> int:  # type: ignore[override]
        return self.policy.network.memory_size

    def make_policy(self) -> Policy:
        network = network_for(self.settings, "policy", self.policy_model, self.spec)
        if not any(self.spec.continuous):
            return Policy(network, Categorical())
        from lio.alg.learners import gaussian  # TensorFlow Probability is slow to import

        return Policy(network, gaussian.SquashedGaussian(self.spec.continuous))

    def make_advantage(self) -> Advantage:
        return self.parts.advantage(self.value_network)

    def value_network(self) -> Net:
        return network_for(self.settings, "value", self.value_model, self.spec)

    def make_learner(self, policy: Policy, advantage: Advantage) -> Learner:
        """Called for the agents themselves, and again for any opponent models."""
        return self.parts.learner(policy, advantage)

    def policy_model(self, sizes: Sizes) -> keras.Model:
        """Build one agent's network from an observation to a logit per action."""
        return self._default_model(sizes, sizes.actions)

    def value_model(self, sizes: Sizes) -> keras.Model:
        """Build one agent's network from an observation to `[value]`, or to its critic's terms."""
        return self._default_model(sizes, self.parts.value_outputs)

    def _default_model(self, sizes: Sizes, outputs: int) -> keras.Model:
        return default_model(self.settings, sizes, self.settings.policy_layers, outputs)

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights.policy, view, past, noise, epsilon)

    def taken_over(self, fresh: Any, saved: Any) -> Any:
        critic = fresh.critic and saved.critic._replace(moments=fresh.critic.moments)
        return fresh._replace(policy=saved.policy, critic=critic)

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        return self.advantage.value(state.critic, view.observation, past)

    def models(self, state: Any, agent: int) -> dict[str, keras.Model]:
        return {"policy": self.policy.network.exported(state.policy, agent)}
