"""Two-agent games whose best choice shows only rarely, or late.

Each counts `plain`, an agent's expected reward, which luck does not blur.
"""

import tensorflow as tf

import lio
from tests.variations import Counted


def two_choices(features, max_steps, **more):
    sizes = {"observation_shapes": [(features,)] * 2, "n_actions": [2, 2]}
    return lio.env.GameSpec(**sizes, max_steps=max_steps, **more)


class Gamble(Counted):
    """The agents see nothing. Action 1 earns `gain`, and with a small chance loses `loss`.

    The loss falls on the other agent. In a `lottery` it falls on the actor instead, and agent 0's
    amounts have the opposite signs: it buys a ticket, which may win.
    """

    class Settings(lio.env.GameSettings):
        max_steps: int = 10
        gain: float = 1
        loss: float = 5000
        chance: float = 1e-3
        lottery: float = 0  # or 1

    def __init__(self, settings):
        self.settings, self.spec = settings, two_choices(1, settings.max_steps, step_noise=2)

    def reset(self, noise):
        return tf.ones([noise.shape[0], 2, 1])

    def observe(self, state):
        return lio.env.View(state)

    def step(self, state, action, incentives, noise):
        s, risks = self.settings, tf.cast(action, tf.float32)

        def rewards(hit):
            gains, losses = s.gain * risks, s.loss * hit * risks
            own = (gains - losses) * [-1.0, 1.0]
            return s.lottery * own + (1 - s.lottery) * (gains - losses[:, ::-1])

        reward, goes_on = rewards(tf.cast(noise < s.chance, tf.float32)), tf.zeros_like(noise[:, 0])
        return state, lio.env.Outcome(reward, goes_on > 0, {"plain": rewards(s.chance)})


class Planting(Counted):
    """Planting at the first step costs 1, and gives the other agent `fruit` after `delay` steps."""

    class Settings(lio.env.GameSettings):
        max_steps: int = 64
        delay: float = 60
        fruit: float = 5
        shows_trees: float = 1  # or 0
        shows_time: float = 1

    def __init__(self, settings):
        self.settings, self.spec = settings, two_choices(4, settings.max_steps)

    def reset(self, noise):
        return tf.zeros([noise.shape[0], 1]), tf.zeros([noise.shape[0], 2])

    def observe(self, state):
        s, (step, trees) = self.settings, state
        seen = [tf.cast(step == 0, tf.float32), s.shows_time * step, s.shows_trees * trees]
        return lio.env.View(tf.stack([tf.concat(seen, axis=-1)] * 2, axis=1))

    def step(self, state, action, incentives, noise):
        s, (step, trees) = self.settings, state
        planted = tf.where(step == 0, tf.cast(action, tf.float32), 0)
        reward = tf.where(step == s.delay, s.fruit * trees[:, ::-1], 0) - planted
        outcome = lio.env.Outcome(reward, step[:, 0] < 0, {"plain": reward})
        return (step + 1, trees + planted), outcome
