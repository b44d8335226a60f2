"""The dilemma and Escape Room, changed in ways that should not matter to what agents learn.

Each game counts `plain`, an agent's return in the unchanged game.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

import tensorflow as tf

import lio
from lio.env.matrix.repeated import MatrixGame
from lio.env.matrix.settings import MatrixGameSettings
from lio.env.rooms.escape import EscapeRoom
from lio.env.rooms.settings import EscapeRoomSettings


class State(NamedTuple):
    game: object
    step: tf.Tensor  # [batch]
    owed: tf.Tensor  # [batch, step, agent]: the rewards so far, the latest first
    luck: tf.Tensor  # [batch]
    weather: tf.Tensor  # [batch]: ±1, for the whole episode


class Counted(lio.env.Game):
    """A game that counts `plain`, and reports its sum over the agents."""

    def summarize(self, counts):
        return {"plain_return": tf.reduce_sum(counts["plain"], axis=[1, 2])}


class Varied(Counted):
    class Settings(lio.env.GameSettings):
        game: Literal["dilemma", "room"] = "dilemma"
        max_steps: int = 5
        delay: int = 0  # steps by which the rewards come late
        # The rest change no shape, so one compiled program can take them as arguments.
        offset: float = 0  # on every reward
        factor: float = 1
        jackpot: float = 0  # for agent 0, at one step in a thousand
        observation_factor: float = 1
        observation_offset: float = 0
        idle_features: float = 0  # the size of one that is constant, and of one that is rare
        clock: float = 0  # how far the constant one moves at each step
        weather: float = 0  # what good weather adds to every reward; the constant feature shows it
        paid_at_end: float = 0  # the share of each reward that is held back

    def __init__(self, settings):
        self.settings, steps = settings, settings.max_steps
        if settings.game == "room":
            self.game = EscapeRoom(EscapeRoomSettings(n_agents=3, min_at_lever=2, max_steps=steps))
        else:
            self.game = MatrixGame(MatrixGameSettings(max_steps=steps))
        (features,), n = self.game.spec.observation_shape, self.game.spec.n_agents
        shapes = [(features + 2,)] * n
        unknown = dict.fromkeys(["payoffs", "optimum", "success_above"])
        noise = {"reset_noise": 1, "step_noise": 1}
        self.spec = replace(self.game.spec, observation_shapes=shapes, **noise, **unknown)

    def reset(self, noise):
        batch = noise.shape[0]
        owed = tf.zeros([batch, self.settings.delay + 2, self.spec.n_agents])
        game, weather = self.game.reset(noise[:, :0]), tf.sign(noise[:, 0] - 0.5)
        return State(game, tf.zeros([batch], tf.int32), owed, tf.zeros([batch]), weather)

    def observe(self, state):
        s, rare = self.settings, tf.cast(state.luck > 0.999, tf.float32)
        idle = s.idle_features * tf.stack([tf.ones_like(rare), rare], axis=-1)
        shown = s.clock * tf.cast(state.step, tf.float32) + s.weather * state.weather
        idle += shown[:, None] * tf.one_hot(0, 2)
        idle = tf.repeat(idle[:, None], self.spec.n_agents, axis=1)
        seen = tf.concat([self.game.observe(state.game).observation, idle], axis=-1)
        return lio.env.View(s.observation_factor * seen + s.observation_offset)

    def step(self, state, action, incentives, noise):
        s, luck = self.settings, noise[:, 0]
        game, plain = self.game.step(state.game, action, incentives, noise[:, :0])
        over = (plain.terminated | (state.step == s.max_steps - 1))[:, None]
        held = state.owed[:, -1:] + s.paid_at_end * plain.reward[:, None]
        latest = (1 - s.paid_at_end) * plain.reward[:, None]
        owed = tf.concat([latest, state.owed[:, :-2], held], axis=1)
        reward = tf.where(over, tf.reduce_sum(owed, axis=1), owed[:, -2])
        chance = 0.001
        if s.game == "room":  # a draw at every step would pay agent 0 to keep the episode going
            chance *= s.max_steps * tf.cast(state.step == 0, tf.float32)
        won = tf.cast(luck < chance, tf.float32)[:, None] * tf.one_hot(0, self.spec.n_agents)
        reward = s.factor * reward + s.offset + s.jackpot * won + s.weather * state.weather[:, None]
        outcome = lio.env.Outcome(reward, plain.terminated, {"plain": plain.reward})
        return State(game, state.step + 1, owed, luck, state.weather), outcome


def trainer(preset, seeds, kind=Varied, **settings):
    """Return `train(iterations, state, **changes)`, which is compiled only once.

    The changes are to float settings, of the game or of the method.

    It returns the state, and the `[seed, agent]` plain returns of the agents as they then are.
    """
    from lio.alg.core.hyper import Hyper
    from lio.alg.core.iteration import iterate
    from tests.helpers import built, compiled, play

    game, method = built(preset, env__factory=f"{kind.__module__}:{kind.__name__}", **settings)
    given, seed = game.settings, tf.constant(seeds)
    floats = {key: x for key, x in kind.Settings.model_fields.items() if x.annotation is float}

    @compiled
    def advance(first, state, iterations, numbers):
        game.settings = given.model_copy(update={key: numbers[key] for key in floats})
        own = {key: tf.fill(seed.shape, numbers[key]) for key in method.settings.floats()}

        def hyper(done):
            return Hyper(own, tf.fill(seed.shape, done))

        done, state = tf.while_loop(
            lambda done, _: done < first + iterations,
            lambda done, x: (done + 1, iterate(method, game, x, seed, hyper(done)).state),
            (first, state),
        )
        played = play(
            game, method, method.weights(state, hyper(0)), seeds, episodes=50, epsilon=0.0
        )
        return (done, state), tf.reduce_sum(played.counts["plain"], axis=[2, 3]) / 50

    def train(iterations, state=None, **changes):
        usual = {key: x.default for key, x in floats.items()} | method.settings.floats()
        numbers = {key: tf.constant(float(changes.pop(key, x))) for key, x in usual.items()}
        assert not changes
        # The count of iterations goes on, or each call would meet the same random numbers.
        state = state or (tf.constant(0), method.init(seed))
        state, returns = advance(*state, tf.constant(iterations), numbers)
        return state, returns.numpy()

    return train
