"""The numbers behind exact LIO's vector fields."""

import numpy as np
import pandas as pd
import tensorflow as tf

from lio.alg.baselines.exact_lio import ExactLIO, State
from lio.alg.core.hyper import Hyper, numbers_of
from lio.assembly import build
from lio.config.settings import Config

# While one of agent 0's incentives varies, the other has this value: by the action that varies.
OTHER_INCENTIVE = [0.0, 2.5]


def vector_field(config: Config) -> pd.DataFrame:
    """One step of agent 1's θ and agent 0's incentive, from a grid of both."""
    _, method = build(config)
    assert isinstance(method, ExactLIO)
    paid, policy = map(np.ravel, np.meshgrid(np.linspace(0, 3, 13), np.linspace(0, 1, 11)))
    hyper = Hyper(numbers_of(method.settings, len(paid)), tf.zeros(len(paid), tf.int32))
    tables = []
    for action, other in enumerate(OTHER_INCENTIVE):
        incentive = np.full((len(paid), 2, 2), other, np.float32)
        incentive[:, 0, action] = paid
        state = State(tf.constant(np.stack([policy] * 2, 1), tf.float32), tf.constant(incentive))
        after = method.step(state, hyper)
        columns = {
            "action": action,
            "point": np.arange(len(paid)),
            "incentive": paid,
            "other_incentive": other,
            "policy": policy,
            "d_incentive": (after.incentive - state.incentive)[:, 0, action].numpy(),
            "d_policy": (after.policy - state.policy)[:, 1].numpy(),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
