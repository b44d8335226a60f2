"""What several test files share."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import Hyper, numbers_of
from lio.alg.core.noise import TRAINING, Stream
from lio.alg.core.rollout import rollout
from lio.alg.core.trajectory import Trajectory
from lio.assembly import build
from lio.config.resolve import resolve

ROOT = Path(__file__).parents[1]


def compiled(function):
    return tf.function(function, jit_compile=True, autograph=False)


def built(preset, **settings):
    """The game and method of a preset. Write `alg.gamma` as `alg__gamma`."""
    return build(resolve(preset, {key.replace("__", "."): v for key, v in settings.items()}))


def core_state(method, state):
    """The state of `method.core`, whatever wraps it."""
    return state if method is method.core else core_state(method.inner, method.inside(state))


def hyper_for(settings, replicas=1, iteration=0, dtype=tf.float32):
    return Hyper(numbers_of(settings, replicas, dtype), tf.fill([replicas], iteration))


def assert_close(actual, expected, tolerance=1e-4, name=""):
    """Every entry is within `tolerance` times the largest expected one."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape, name
    bound = tolerance * np.abs(expected).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=bound, err_msg=name)


def episode(observations, action, reward, n_actions, seen_action=None, ended=False, padding=0):
    """One replica's one episode, from `[step, agent, ...]` arrays; `observations` has one more."""

    def laid_out(steps, dtype=np.float32):
        steps = np.asarray(steps, dtype)
        steps = np.concatenate([steps, np.zeros((padding, *steps.shape[1:]), dtype)])
        return tf.constant(np.swapaxes(steps, 0, 1)[None, :, None])

    steps, agents = np.shape(action)
    terminated = np.zeros((steps, agents))
    terminated[-1] = ended
    return Trajectory(
        observations=laid_out(observations),
        legal=tf.ones([1, agents, 1, steps + padding, n_actions], tf.bool),
        action=laid_out(action, np.int32),
        seen_action=laid_out(action if seen_action is None else seen_action, np.int32),
        reward=laid_out(reward),
        acted=laid_out(np.ones((steps, agents))),
        terminated=laid_out(terminated),
        incentives=tf.zeros([1, agents, agents, 1, steps + padding]),
        counts={},
        conditions={},
        charges=laid_out(np.zeros((steps, agents))),
    )


def start_python(*arguments, cwd=None, env=None, **options):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def run_python(*arguments, **options):
    process = start_python(*arguments, **options)
    out, err = process.communicate(timeout=600)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def cast_floats(tree, dtype):
    return tf.nest.map_structure(lambda x: tf.cast(x, dtype) if x.dtype.is_floating else x, tree)


def play(game, method, weights, seeds=(0,), iteration=0, purpose=TRAINING, episodes=1, epsilon=0.5):
    """A float32 rollout, whatever the type of the weights."""
    stream = Stream(tf.constant(seeds), tf.fill([len(seeds)], iteration), purpose)
    epsilon = tf.fill([len(seeds)], epsilon)
    return rollout(game, method, cast_floats(weights, tf.float32), epsilon, stream, episodes)


def fresh_weights(method, seeds=(0,)):
    return method.weights(method.init(tf.constant(seeds)), hyper_for(method.settings, len(seeds)))


def float64_iteration(game, method, episodes):
    """Seed 0's `hyper`, first state and two rollouts, precise enough for finite differences."""
    hyper = hyper_for(method.settings, dtype=tf.float64)
    state = cast_floats(method.init(tf.constant([0])), tf.float64)
    weights = method.weights(state, hyper)
    played = [play(game, method, weights, purpose=TRAINING + k, episodes=episodes) for k in (0, 1)]
    return hyper, state, *cast_floats(played, tf.float64)
