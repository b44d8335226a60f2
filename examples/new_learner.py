"""Write a learner: policy gradient with momentum. The givers differentiate through it.

python examples/new_learner.py [section.key=value ...]
"""

import sys

import lio  # first, so that TensorFlow starts quietly
import tensorflow as tf

MOMENTUM = 0.5


class MomentumLearner(lio.alg.Learner):
    def init(self, seed):
        state = super().init(seed)
        return state._replace(optimizer=[tf.zeros_like(w) for w in state.policy])

    def improve(self, state, played, advantages, hyper):
        """Each weight is [replica, agent, ...], and `optimizer` holds its velocity."""
        plain = super().improve(state, played, advantages, hyper).policy
        policy = [w + MOMENTUM * v for w, v in zip(plain, state.optimizer, strict=True)]
        velocity = [new - old for new, old in zip(policy, state.policy, strict=True)]
        return state._replace(policy=policy, optimizer=velocity)


class MomentumLIO(lio.alg.LIO):
    def make_learner(self, policy, advantage):
        return MomentumLearner(policy, advantage)


if __name__ == "__main__":
    edited = lio.train("quick", sys.argv[1:], method=MomentumLIO)
    plain = lio.train("quick", sys.argv[1:])
    lio.plot.curves([edited, plain])
