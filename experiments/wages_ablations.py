"""`lio_wages` without one mechanism each, for wages_ablations.yaml. Settings remove the others."""

from unittest import mock

import tensorflow as tf

from lio.alg import LIOWages
from lio.alg.wages.options import on_actor
from lio.alg.wages.wage import wage


class NoWages(LIOWages):
    def wages(self, weights, tables, played):
        return 0 * tables.income


class NoLaterWages(LIOWages):
    def wages(self, weights, tables, played):
        in_the_game = tables._replace(own=on_actor(tables.income)[:, None])
        return super().wages(weights, in_the_game, played)


class NoCeiling(LIOWages):
    def wages(self, weights, tables, played):
        def whole_cost(gains, loss, cost, margin, tip):
            gain = tf.reduce_sum(gains, axis=1)
            uncovered = tf.math.divide_no_nan(tf.nn.relu(cost - tf.maximum(gain, loss)), gain)
            return wage(gains, loss, cost, margin, tip) + gains * uncovered[:, None]

        with mock.patch("lio.alg.lio_wages.wage", whole_cost):
            return super().wages(weights, tables, played)


class FullTrust(LIOWages):
    def weights(self, state, hyper):
        usual = super().weights(state, hyper)
        return usual._replace(tables=usual.tables._replace(trust=1 + 0 * usual.tables.trust))


class NoRareTable(LIOWages):
    def weights(self, state, hyper):
        usual = super().weights(state, hyper)
        return usual._replace(tables=usual.tables._replace(rare=0 * usual.tables.rare))


class EqualRows(LIOWages):
    def update(self, state, first, play, hyper):
        with mock.patch("lio.alg.wages.tables._variances", lambda *_: 1):
            return super().update(state, first, play, hyper)


class RareActionsMove(LIOWages):
    def prime_policy(self, *arguments):
        with mock.patch("lio.alg.wages.options._LEAST_CHANCE", 0):
            return super().prime_policy(*arguments)
