"""An actor that always does what it thinks most likely."""

from typing import Any

import tensorflow as tf

from lio.alg.core.actor import Actor, Choice, Past
from lio.alg.core.noise import Stream
from lio.alg.core.tensors import tree_map
from lio.alg.core.trajectory import Steps, Transfers
from lio.env.game import View


class Greedy(Actor):
    """It hands the actor noise of 0.5, which picks the likeliest choice and a Normal's mean."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.inherit_needs(actor)

    def begin(self, weights: Any, stream: Stream, episodes: int) -> Any:
        return self.actor.begin(weights, stream, episodes)

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.actor.act(weights, view, past, _halves(noise), epsilon)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        steps = steps._replace(gift_noise=_halves(steps.gift_noise))
        return self.actor.transfers(weights, steps, spent)


def _halves(noise: Any) -> Any:
    return tree_map(lambda x: tf.fill(x.shape, 0.5), noise)
