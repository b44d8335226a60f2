import pytest
import tensorflow as tf

import lio
from lio.alg import Choice, Method
from tests.helpers import built


class Counter(Method):
    """The least that a method can be."""

    def init(self, seed):
        return {"total": tf.cast(seed, tf.float32)}

    def weights(self, state, hyper):
        return ()

    def act(self, weights, view, past, noise, epsilon):
        return Choice(tf.argmax(noise, axis=-1, output_type=tf.int32), 0 * noise)

    def update(self, state, first, play, hyper):
        return {"total": state["total"] + self.gain(state, first)}, {}

    def gain(self, state, first):
        return tf.reduce_sum(first.reward, axis=[1, 2, 3])


class MixesSeeds(Counter):
    def gain(self, state, first):
        return tf.reduce_mean(state["total"])


class KeepsPythonState(Counter):
    calls = 0

    def gain(self, state, first):
        self.calls += 1
        return float(self.calls)


@pytest.mark.slow
def test_lio_conforms():
    game, method = built("er_2_1/lio_dec", alg__learner="actor_critic", alg__episodes_per_update=2)
    lio.alg.check(method, game)


@pytest.mark.parametrize(
    ("method", "fault"),
    [(MixesSeeds, "mixes its seeds"), (KeepsPythonState, "differs when compiled")],
)
def test_faults_are_named(method, fault):
    with pytest.raises(AssertionError, match=fault):
        lio.alg.check(method)


@pytest.mark.slow
def test_a_gradient_that_cannot_be_checked_does_not_pass():
    class Narrow(lio.alg.LIO):
        def incentive_loss(self, log_probs, advantages, hyper):
            return super().incentive_loss(log_probs, advantages, hyper) * tf.constant(0.0)

    with pytest.raises(AssertionError, match="mixes in float32"):
        lio.alg.check(Narrow)


class PaysAFixedAmount(Counter):
    def pay(self, weights, steps):
        return tf.ones_like(super().pay(weights, steps))


def test_pay_without_a_gradient_passes_only_as_a_rule():
    class ByRule(PaysAFixedAmount):
        pays_by_rule = True

    with pytest.raises(AssertionError, match="still zero or missing"):
        lio.alg.check(PaysAFixedAmount)
    lio.alg.check(ByRule)
