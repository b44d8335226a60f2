"""Games of ten steps whose right pay can be worked out by hand. `lio study wages` trains them."""

import tensorflow as tf
from basin import heads, on_the_river

import lio


class Rivers(lio.env.Game):
    """Mills and fisheries as in `Basin`, in pairs on separate rivers.

    A pair has 40 unpaid, and 55 with pay, none of which should leave the pair.
    """

    class Settings(lio.env.GameSettings):
        pairs: int = 10

    def __init__(self, settings):
        self.settings, pairs = settings, settings.pairs
        sizes = {"observation_shapes": [(2,)] * 2 * pairs, "n_actions": [2] * 2 * pairs}
        best = {"optimum": 55 * pairs, "success_above": 53.5 * pairs}
        self.spec = lio.env.GameSpec(
            **sizes, **best, max_steps=10, reset_noise=pairs, step_noise=pairs
        )

    def reset(self, noise):
        return heads(noise)

    def observe(self, dry):
        return lio.env.View(tf.repeat(tf.stack([dry, 1 - dry], axis=-1), 2, axis=1))

    def step(self, dry, action, incentives, noise):
        works = tf.cast(action, tf.float32)
        by_pair = tf.stack(on_the_river(dry, works[:, 0::2], works[:, 1::2]), axis=-1)
        goes_on = tf.zeros_like(dry[:, 0], tf.bool)
        return heads(noise), lio.env.Outcome(tf.reshape(by_pair, works.shape), goes_on)


class Repeated(lio.env.Game):
    """The agents see nothing, and each may work or not. `rewards` says what comes of it."""

    n_agents, optimum, success_above = 2, None, None

    def __init__(self):
        n, best = self.n_agents, {"optimum": self.optimum, "success_above": self.success_above}
        sizes = {"observation_shapes": [(1,)] * n, "n_actions": [2] * n}
        self.spec = lio.env.GameSpec(**sizes, **best, max_steps=10, step_noise=n)

    def reset(self, noise):
        return tf.ones([noise.shape[0], self.n_agents, 1])

    def observe(self, state):
        return lio.env.View(state)

    def step(self, state, action, incentives, noise):
        reward = self.rewards(tf.cast(action, tf.float32), noise)
        return state, lio.env.Outcome(reward, tf.zeros_like(noise[:, 0], tf.bool))


class Strangers(Repeated):
    """Nobody affects anybody, so the three should keep their 100, 10 and 10."""

    n_agents, optimum, success_above = 3, 120, 114

    def rewards(self, works, noise):
        return works * [10.0, 1.0, 1.0]


class Saddle(Repeated):
    """One agent's win is the other's loss, so no pay can help. They should have 30 and −30."""

    def rewards(self, works, noise):
        return (3 - 2 * works[:, :1] + works[:, 1:]) * [1.0, -1.0]


class Crew(Repeated):
    """Agent 0 earns 10 whenever the other three all work, at a cost of 1 each.

    Unpaid, nobody works. With pay they have 70, and everybody should have some of it.
    """

    n_agents, optimum, success_above = 4, 70, 66.5

    def rewards(self, works, noise):
        crew = works[:, 1:]
        return tf.concat([10 * tf.reduce_prod(crew, axis=1, keepdims=True), -crew], axis=1)


class Disaster(Repeated):
    """Reckless work earns 1, and once in 1,000 times it costs the other agent 5,000.

    Unpaid, the two expect −80 between them. With pay they should both abstain, and have 0.
    """

    def rewards(self, works, noise):
        damage = 5000 * works * tf.cast(noise < 1e-3, tf.float32)
        return works - damage[:, ::-1]
