"""A setting is accepted if, and only if, it reaches the method's program."""

from dataclasses import replace

import pytest
import tensorflow as tf

from lio.alg.core.hyper import Hyper, numbers_of
from lio.alg.core.iteration import iterate
from lio.alg.registry import METHODS
from lio.assembly import build
from lio.config import presets
from lio.config.resolve import resolve
from lio.errors import InputError

# These are read outside the method, or matter in some games only.
ELSEWHERE = {"name", "factory", "seats", "reward_scale", "conv_filters", "epsilon_iterations"}
ELSEWHERE |= {"sees_previous_action", "sees_previous_reward"}  # refused without a memory
LEARNERS = ["policy_gradient", "actor_critic", "ppo", "monte_carlo"]
CASES = [(name, None) for name in METHODS]
CASES += [(name, x) for name in ("no_incentives", "mate", "adalign") for x in LEARNERS]
CASES += [(name, x) for name in ("lio_auto", "lio_wages") for x in ("policy_gradient", "ppo")]


def config_of(name, **settings):
    game = "ipd" if name in presets.methods("ipd") else "er_5_3"
    return resolve(f"{game}/{name}", {f"alg.{key}": x for key, x in settings.items() if x})


def keys_in_use(config):
    """Return the floats on which an iteration depends, and the other keys that are read."""
    read, kind = set(), type(config.alg)

    class Watched(kind):
        def __getattribute__(self, name):
            read.add(name)
            return super().__getattribute__(name)

    numbers = numbers_of(config.alg.for_game(config.env.max_steps), 1)
    game, method = build(replace(config, alg=Watched.model_construct(**dict(config.alg))))
    seed = tf.constant([0])
    iteration = tf.function(
        lambda numbers: iterate(method, game, method.init(seed), seed, Hyper(numbers, seed)).state,
        autograph=False,
    ).get_concrete_function(numbers)
    inputs = dict(zip(sorted(numbers), iteration.inputs, strict=False))
    reached, waiting = set(), [x.op for x in iteration.outputs]
    while waiting:
        if (operation := waiting.pop()) not in reached:
            reached.add(operation)
            waiting += [x.op for x in operation.inputs]
    used = {key for key, x in inputs.items() if x.op in reached}
    return used | (read & kind.model_fields.keys())


@pytest.mark.slow
@pytest.mark.parametrize(("name", "learner"), CASES)
def test_the_keys_that_are_refused_are_those_that_change_nothing(name, learner):
    config = config_of(name, learner=learner, episodes_per_update=2)
    accepted = type(config.alg).model_fields.keys() - config.alg.unused().keys()
    used = keys_in_use(config)
    needed = used & config.alg.unused().keys() & config.alg.per_replica()
    assert (accepted - used - ELSEWHERE, needed - ELSEWHERE) == (set(), set())


@pytest.mark.parametrize(
    ("preset", "setting", "reason"),
    [
        ("er_2_1", "cost_weight=0.5", "no effect unless alg.cost is penalty"),
        ("er_2_1/pg", "lr_critic=0.5", "no effect unless alg.learner is"),
        ("er_2_1/lio_auto", "memory_units=8", "no effect unless alg.memory is set"),
        ("er_2_1/lio_auto", "epsilon_iterations=8", "no effect unless ε changes"),
        ("er_2_1/iql", "mixer_units=8", "belongs to other methods"),
        ("er_2_1/lio_auto", "reward_scale=0", "must be above 0"),
    ],
)
def test_an_ignored_setting_is_refused(preset, setting, reason):
    with pytest.raises(InputError, match=reason):
        resolve(preset, [f"alg.{setting}"])


def test_a_number_of_episodes_is_not_overruled_by_the_learners_batch():
    assert resolve("ipd/lio_auto").alg.episodes(5) == 120
    assert resolve("ipd/lio_auto", ["alg.episodes_per_update=7"]).alg.episodes(5) == 7


@pytest.mark.parametrize("name", METHODS)
def test_no_method_takes_a_recipient_that_the_game_lacks(name):
    with pytest.raises(InputError, match="may_pay"):
        build(config_of(name, may_pay={0: [7]}))
