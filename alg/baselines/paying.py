"""Independent learners that pay by a rule, once they know what a step has brought."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.baselines.independent import Independent
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import total
from lio.alg.core.trajectory import Trajectory, given
from lio.alg.method import Metrics
from lio.env.game import View


class PayWeights(NamedTuple):
    policy: Any
    rule: Any  # what the rule has learned
    numbers: dict[str, tf.Tensor]

    @property
    def hyper(self) -> Hyper:
        return Hyper(self.numbers, None)


class Paying(Independent):
    """A subclass overrides `pay`, and `charge` unless its pay is free."""

    needs_results = pays_by_rule = True
    never_calls = {"give": "pay"}

    def rule(self, state: Any) -> Any:
        """Return the part of the state that `pay` reads."""
        return ()

    def weights(self, state: Any, hyper: Hyper) -> PayWeights:
        return PayWeights(state.policy, self.rule(state), hyper.numbers)

    def act(self, weights: PayWeights, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return super().act(weights.policy, view, past, noise, epsilon)

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        size = tf.reduce_sum(total(given(played.incentives)), axis=1) / played.reward.shape[2]
        return super().diagnose(state, played, hyper) | {"transfers": size}
