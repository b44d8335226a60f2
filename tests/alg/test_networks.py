import keras
import numpy as np
import pytest
import tensorflow as tf

from lio import InputError
from lio.alg import LIOSettings
from lio.alg.nets import stacked
from lio.alg.nets.layers import PatchConv2D
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network
from lio.env import GameSpec
from tests.helpers import assert_close, built, compiled

RNG = np.random.default_rng(0)


def spec_of(shape):
    return GameSpec(observation_shapes=[shape] * 2, n_actions=[3, 3], max_steps=1)


def random(*shape):
    return tf.constant(RNG.normal(size=shape), tf.float32)


def stock(sizes):
    layers = [keras.layers.Dense(5), keras.layers.LayerNormalization(), keras.layers.Dense(3)]
    return keras.Sequential([keras.Input(sizes.observation), *layers])


def with_extra_inputs(sizes):
    return default_model(LIOSettings(), sizes, [5, 4], 3, extra_inputs=2, output_bias=False)


@pytest.mark.parametrize(
    ("build", "shape"), [(stock, (4,)), (with_extra_inputs, (4,)), (with_extra_inputs, (5, 5, 3))]
)
def test_stacked_weights_give_what_each_agents_keras_model_gives(build, shape):
    network = Network("test", build, spec_of(shape))
    weights = [w + 0.1 * random(*w.shape) for w in network.init(tf.constant([0, 1, 2]))]
    inputs = [random(3, 2, 6, *x.shape[1:]) for x in network.model.inputs]
    outputs = network(weights, *inputs)
    for index in np.ndindex(3, 2):
        network.model.set_weights([w[index] for w in weights])
        own = [x[index] for x in inputs]
        assert_close(outputs[index], network.model(own if len(own) > 1 else own[0]), 1e-5)


@pytest.mark.parametrize("rows", [3, 11])
def test_hand_stacked_products_have_the_second_derivatives_of_the_general_path(rows):
    network = Network("test", with_extra_inputs, spec_of((4, 4, 2)))
    assert stacked.runs_by_hand(network.model)
    weights = [w[0] + 0.1 * random(*w.shape[1:]) for w in network.init(tf.constant([0]))]
    inputs = [random(2, rows, 4, 4, 2), random(2, rows, 2)]

    def second_derivative(apply):
        with tf.GradientTape() as outer:
            outer.watch(weights)
            with tf.GradientTape() as inner:
                inner.watch(weights)
                loss = tf.sin(apply(network.model, weights, inputs))
            size = sum(tf.reduce_sum(g**2) for g in inner.gradient(loss, weights))
        return outer.gradient(size, weights)

    expected = compiled(lambda: second_derivative(stacked.vectorized))()
    for actual, wanted in zip(second_derivative(stacked.by_hand), expected, strict=True):
        assert_close(actual, wanted)


@pytest.mark.parametrize(
    ("size", "rows", "columns"), [(3, 9, 9), (3, 4, 15), (2, 5, 11), (5, 3, 12)]
)
def test_patch_convolution_equals_conv2d(size, rows, columns):
    images = random(2, rows, columns, 3)
    ours, theirs = PatchConv2D(4, size), keras.layers.Conv2D(4, size, padding="same")
    for layer in (ours, theirs):
        layer.build(images.shape)
    theirs.set_weights([random(size, size, 3, 4), random(4)])
    ours.set_weights(theirs.get_weights())
    assert_close(ours(images), theirs(images), 1e-5)


def test_weights_depend_on_the_seed_alone():
    network = Network("test", stock, spec_of((4,)))
    many, one = (
        network.init(tf.range(5)),
        Network("test", stock, spec_of((4,))).init(tf.constant([3])),
    )
    for a, b in zip(many, one, strict=True):
        np.testing.assert_array_equal(a[3], b[0])
    kernels = np.ravel([many[0], network.modelling([0, 1]).init(tf.range(5))[0]])
    assert len(np.unique(kernels)) == len(kernels)
    np.testing.assert_array_equal(many[2], 1)  # LayerNormalization's own initialiser


def test_unequal_agents_are_initialised_from_their_true_sizes():
    kernel, bias = built("er_asymmetric")[1].init(tf.range(20)).policy[:2]
    for agent, inputs in enumerate([5, 2]):
        assert np.abs(kernel[:, agent]).max() == pytest.approx(np.sqrt(6 / (inputs + 64)), rel=2e-3)
    np.testing.assert_array_equal(bias, 0)


@pytest.mark.parametrize(
    ("layer", "advice"),
    [
        (lambda: keras.layers.Conv2D(2, 3), "PatchConv2D"),
        (keras.layers.BatchNormalization, "must be pure"),
        (lambda: keras.layers.Dropout(0.5), "must be pure"),
    ],
)
def test_layers_that_cannot_work_are_refused(layer, advice):
    with pytest.raises(InputError, match=advice):
        Network(
            "policy",
            lambda sizes: keras.Sequential([keras.Input(sizes.observation), layer()]),
            spec_of((5, 5, 3)),
        )
