"""Three whole iterations against LIO written out for one seed, one agent at a time."""

import numpy as np
import pytest
import tensorflow as tf

from lio.alg.core.noise import TRAINING
from tests.helpers import assert_close, built, cast_floats, compiled, hyper_for, play

N = 3
AGENTS = range(N)


def mlp(weights, x):
    for kernel, bias in zip(weights[0:4:2], weights[1:4:2], strict=True):
        x = tf.nn.relu(x @ kernel + bias)
    return x @ weights[4] + (weights[5] if len(weights) > 5 else 0)


def gradient_of(function, weights):
    with tf.GradientTape() as tape:
        tape.watch(weights)
        value = function(weights)
    return tape.gradient(value, weights)


class PlainAdam:
    def __init__(self, rate):
        self.rate, self.t, self.m, self.v = rate, 0, {}, {}

    def step(self, weights, gradient):
        self.t += 1
        size = self.rate * np.sqrt(1 - 0.999**self.t) / (1 - 0.9**self.t)
        for k, g in enumerate(gradient):
            self.m[k] = 0.9 * self.m.get(k, 0) + 0.1 * g
            self.v[k] = 0.999 * self.v.get(k, 0) + 0.001 * g**2
        return [w - size * self.m[k] / (tf.sqrt(self.v[k]) + 1e-8) for k, w in enumerate(weights)]


class Steps:
    """The real steps of all episodes, end to end: [agent][step]."""

    def __init__(self, played):
        real = played.acted[0, 0].numpy() == 1
        self.obs = played.observations[0, :, :, :-1].numpy()[:, real]
        self.next_obs = played.observations[0, :, :, 1:].numpy()[:, real]
        self.action, self.reward, self.ended = (
            x[0].numpy()[:, real] for x in (played.action, played.reward, played.terminated)
        )
        self.time = np.nonzero(real)[1]


class Learner:
    """A policy and a critic for agent j: its own, or a giver's model of it."""

    def __init__(self, settings, j, policy, value):
        self.s, self.j, self.policy, self.value, self.target = settings, j, policy, value, value
        self.critic_adam, self.policy_adam = (
            PlainAdam(settings.lr_critic),
            PlainAdam(settings.lr_opponent),
        )

    def td(self, tau, rewards, value, following):
        future = (1 - tau.ended[self.j]) * mlp(following, tau.next_obs[self.j])[:, 0]
        return rewards + self.s.gamma * tf.stop_gradient(future) - mlp(value, tau.obs[self.j])[:, 0]

    def log_prob(self, policy, tau):
        logs = tf.nn.log_softmax(mlp(policy, tau.obs[self.j]))
        return tf.reduce_sum(logs * np.eye(3)[tau.action[self.j]], axis=1)

    def prime(self, tau, rewards, epsilon):
        def loss(policy):
            p = (1 - epsilon) * tf.nn.softmax(mlp(policy, tau.obs[self.j])) + epsilon / 3
            taken = tf.math.log(tf.reduce_sum(p * np.eye(3)[tau.action[self.j]], axis=1))
            entropy = -tf.reduce_sum(p * tf.math.log(p))
            advantage = self.td(tau, rewards, self.value, self.value)
            return -tf.reduce_sum(taken * advantage) - self.s.entropy_coeff * entropy

        steps = zip(self.policy, gradient_of(loss, self.policy), strict=True)
        return [w - self.s.lr_actor * g for w, g in steps]

    def fitted_critic(self, tau, rewards):
        def loss(value):
            return tf.reduce_mean(self.td(tau, rewards, value, self.target) ** 2)

        return self.critic_adam.step(self.value, gradient_of(loss, self.value))

    def take_critic(self, value):
        kappa, self.value = self.s.target_rate, value
        self.target = [kappa * v + (1 - kappa) * t for v, t in zip(value, self.target, strict=True)]

    def imitate(self, tau):
        gradient = gradient_of(lambda w: -tf.reduce_mean(self.log_prob(w, tau)), self.policy)
        self.policy = self.policy_adam.step(self.policy, gradient)


class PlainLIO:
    def __init__(self, settings, state):
        def learner(j, holder, row):
            nets = ([w[0, row] for w in net] for net in (holder.policy, holder.critic.value))
            return Learner(settings, j, *nets)

        self.s = settings
        self.agents = [learner(j, state, j) for j in AGENTS]
        pairs = [(i, j) for i in AGENTS for j in AGENTS if i != j and state.models]
        self.models = {(i, j): learner(j, state.models, row) for row, (i, j) in enumerate(pairs)}
        self.eta = [[w[0, i] for w in state.incentive] for i in AGENTS]
        self.meta_adam = [PlainAdam(settings.lr_incentive) for _ in AGENTS]
        self.cost_adam = [PlainAdam(settings.lr_cost) for _ in AGENTS]

    def shares(self, i, eta, tau):
        seen = [np.eye(3)[tau.action[j]] for j in AGENTS if j != i]
        return tf.sigmoid(mlp(eta, np.hstack([tau.obs[i], *seen]))) * (np.arange(N) != i)

    def gifts(self, etas, tau):
        return [self.s.max_incentive * self.shares(i, etas[i], tau) for i in AGENTS]

    def rewards(self, j, gifts, tau):
        paid = tf.reduce_sum(gifts[j], axis=1) if self.s.cost == "chain_rule" else 0
        return tau.reward[j] + sum(g[:, j] for g in gifts) - paid

    def iterate(self, tau, tau_hat, iteration):
        s, chain = self.s, self.s.cost == "chain_rule"
        epsilon = 0.5 - 0.4 * iteration / s.epsilon_iterations
        gifts = self.gifts(self.eta, tau)
        for model in self.models.values():
            model.imitate(tau)
        primes = [a.prime(tau, self.rewards(a.j, gifts, tau), epsilon) for a in self.agents]
        values = [a.fitted_critic(tau, self.rewards(a.j, gifts, tau)) for a in self.agents]

        def meta_loss(i, eta):
            live = self.gifts([eta if k == i else self.eta[k] for k in AGENTS], tau)
            own = (
                self.rewards(i, self.gifts(self.eta, tau_hat), tau_hat)
                if chain
                else tau_hat.reward[i]
            )
            advantage = tf.stop_gradient(self.agents[i].td(tau_hat, own, values[i], values[i]))
            loss = 0
            for j in (j for j in AGENTS if chain or j != i):
                if (i, j) in self.models:
                    learner, rewards = self.models[i, j], tau.reward[j] + live[i][:, j]
                else:
                    learner, rewards = self.agents[j], self.rewards(j, live, tau)
                prime = learner.prime(tau, rewards, epsilon)
                loss -= tf.reduce_sum(learner.log_prob(prime, tau_hat) * advantage)
            return loss

        def stepped(i):
            eta, discount = self.eta[i], s.gamma ** tau.time[:, None]
            meta = gradient_of(lambda w: meta_loss(i, w), eta)
            cost = gradient_of(lambda w: tf.reduce_sum(discount * self.shares(i, w, tau)), eta)
            if s.cost == "penalty":
                weight = iteration / s.cost_schedule_moves
                meta = [m + weight * c for m, c in zip(meta, cost, strict=True)]
            eta = self.meta_adam[i].step(eta, meta)
            return self.cost_adam[i].step(eta, cost) if s.cost == "separate" else eta

        self.eta = [stepped(i) for i in AGENTS]
        for (i, j), model in self.models.items():
            model.take_critic(model.fitted_critic(tau, tau.reward[j] + gifts[i][:, j]))
            model.imitate(tau_hat)
        for agent, prime, value in zip(self.agents, primes, values, strict=True):
            agent.policy = prime
            agent.take_critic(value)


@pytest.mark.parametrize(
    ("preset", "cost", "run"),
    [
        ("er_3_2/lio_dec", {"alg__cost": "separate"}, compiled),
        ("er_3_2/lio_dec", {"alg__cost": "chain_rule"}, lambda eager: eager),
        (
            "er_3_2/lio",
            {
                "alg__cost": "penalty",
                "alg__cost_schedule": "linear",
                "alg__cost_schedule_moves": 50,
            },
            lambda eager: eager,
        ),
    ],
    ids=["separate", "chain rule", "penalty"],
)
def test_three_iterations(preset, cost, run):
    changes = {"alg__learner": "actor_critic", "alg__lr_actor": 0.01, "alg__epsilon_iterations": 4}
    game, method = built(preset, **changes, **cost)

    @run
    def iterate(state, iteration):
        hyper, seen = hyper_for(method.settings, 1, iteration, tf.float64), []

        def rollout(weights):
            played = play(game, method, weights, [0], iteration, TRAINING + len(seen), episodes=3)
            seen.append((weights.policy, cast_floats(played, tf.float64)))
            return seen[-1][1]

        return method.update(state, rollout(method.weights(state, hyper)), rollout, hyper)[0], seen

    state = start = cast_floats(method.init(tf.constant([0])), tf.float64)
    plain, endings = PlainLIO(method.settings, state), set()
    for iteration in range(3):
        state, ((_, first), (prime, second)) = iterate(state, tf.constant(iteration))
        plain.iterate(Steps(first), Steps(second), iteration)
        endings |= set(np.sum(first.terminated[0, 0], axis=-1))
        for played_with, kept in zip(prime, state.policy, strict=True):
            np.testing.assert_array_equal(played_with, kept)
    assert endings == {0, 1}  # both time limits and true ends were met

    def compare(pick, expected):
        for k, (before, after) in enumerate(zip(pick(start), pick(state), strict=True)):
            assert_close((after - before)[0], np.stack([w[k] for w in expected]) - before[0], 1e-5)

    compare(lambda s: s.incentive, plain.eta)
    for holder, learners in [
        (lambda s: s, plain.agents),
        (lambda s: s.models, plain.models.values()),
    ]:
        if learners:
            compare(lambda s, h=holder: h(s).policy, [x.policy for x in learners])
            compare(lambda s, h=holder: h(s).critic.value, [x.value for x in learners])
            compare(lambda s, h=holder: h(s).critic.target, [x.target for x in learners])
