"""A repeated matrix game, such as the prisoner's dilemma. Everyone sees the last joint action."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Game, GameSpec, Means, Outcome, View, near, per_step
from lio.env.matrix.settings import DilemmaSettings, MatrixGameSettings


class Round(NamedTuple):
    last: tf.Tensor  # [batch]: the last joint action's row of the table; one past it at the start


class MatrixGame(Game):
    Settings = MatrixGameSettings

    def __init__(self, settings: MatrixGameSettings) -> None:
        payoffs = np.array(settings.payoffs, np.float32)
        *n_actions, n_agents = payoffs.shape
        self.table = payoffs.reshape(-1, n_agents)
        self.strides = [math.prod(n_actions[agent + 1 :]) for agent in range(n_agents)]
        # [last joint action, agent, action]. Tit-for-tat copies the next agent, round the table.
        copied = np.vstack([np.roll(np.argwhere(np.ones(n_actions)), -1, axis=1), [0] * n_agents])
        moves = {
            "always_cooperate": 0 * copied,
            "always_defect": 0 * copied + 1,
            "tit_for_tat": copied,
        }
        self.scripts = {name: tf.one_hot(each, max(n_actions)) for name, each in moves.items()}
        returns = self.table.sum(axis=1, dtype=float) * settings.max_steps
        optimum, worst = float(returns.max()), float(returns.min())
        threshold = settings.success_above
        self.spec = GameSpec(
            observation_shapes=[(len(self.table) + 1,)] * n_agents,
            n_actions=n_actions,
            max_steps=settings.max_steps,
            action_names=["cooperate", "defect"] if max(n_actions) == 2 else (),
            payoffs=payoffs,
            optimum=optimum,
            success_above=near(optimum, worst) if threshold is None else threshold,
        )

    def reset(self, noise: tf.Tensor) -> Round:
        return Round(tf.fill([noise.shape[0]], len(self.table)))

    def observe(self, state: Round) -> View:
        last = tf.tile(state.last[:, None], [1, self.spec.n_agents])
        scripts = {name: tf.gather(table, state.last) for name, table in self.scripts.items()}
        return View(tf.one_hot(last, len(self.table) + 1), scripts=scripts)

    def step(
        self, state: Round, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Round, Outcome]:
        row = tf.reduce_sum(action * self.strides, axis=1)
        cooperates = action == 0
        return Round(row), Outcome(
            reward=tf.gather(self.table, row),
            terminated=tf.zeros_like(row, tf.bool),
            counts={"cooperate": cooperates},
            conditions={"cooperate": cooperates, "defect": ~cooperates},
        )


class Dilemma(MatrixGame):
    """As MATE and DRIVE play it: an agent sees only the other's last action."""

    Settings = DilemmaSettings

    def __init__(self, settings: DilemmaSettings) -> None:
        super().__init__(settings)
        sizes = self.spec.n_actions
        others = np.argwhere(np.ones(sizes))[:, ::-1]  # [joint action, agent]
        self.seen = tf.one_hot(np.vstack([others, [-1, -1]]), max(sizes))  # zeros at the start
        self.spec = replace(self.spec, observation_shapes=[(size,) for size in sizes[::-1]])

    def observe(self, state: Round) -> View:
        return super().observe(state)._replace(observation=tf.gather(self.seen, state.last))

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return {"cooperation": tf.reduce_mean(tf.reduce_min(counts["cooperate"], axis=1), axis=-1)}

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        return {"efficiency": per_step(means, "return")}
