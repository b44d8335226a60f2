"""Escape Room LIO in plain JAX, checked against the recordings and timed beside ours.

python benchmarks/jax_peer.py [SEEDS ...]           (default: 1 20 1000; needs `pip install jax`)
python benchmarks/jax_peer.py GAME [SEEDS ...]      (the same for jax_ppo.py on coin or spread)

Both sides train on one core, without evaluation or files, in processes that take turns.
To give JAX our XLA flag too, set XLA_FLAGS=--xla_cpu_experimental_ynn_fusion_type=-reduce.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import jax_ppo
import numpy as np

RECORDINGS = Path(__file__).parents[1] / "tests" / "data"
AGENTS, AT_LEVER, STEPS = 2, 1, 5
RELEASED = {"gamma": 0.99, "lr_actor": 1e-4, "entropy_coeff": 0.01, "max_incentive": 2.0}
LEVER, START, DOOR = range(3)


def others(n):
    return np.array([[j for j in range(n) if j != i] for i in range(n)])


@partial(jax.vmap, in_axes=(0, -2), out_axes=-2)
def networks(layers, x):
    """Each agent's own network, on `[..., agent, feature]`."""
    for index, (kernel, *bias) in enumerate(layers):
        x = sum(bias, (jax.nn.relu(x) if index else x) @ kernel)
    return x


def exploring(theta, obs, epsilon):
    return (1 - epsilon) * jax.nn.softmax(networks(theta, obs)) + epsilon / 3


def shares(eta, obs, action):
    """[..., giver, recipient]"""
    n = action.shape[-1]
    seen = jax.nn.one_hot(action[..., others(n)], 3).reshape(*action.shape, -1)
    return jax.nn.sigmoid(networks(eta, jnp.concatenate([obs, seen], -1))) * (1 - jnp.eye(n))


def observe(position, given):
    order = np.hstack([np.arange(AGENTS)[:, None], others(AGENTS)])
    places = jax.nn.one_hot(position[order], 3).reshape(AGENTS, -1)
    return jnp.hstack([places, jnp.take_along_axis(given, others(AGENTS), 1)])


def outcome(position, action):
    leaves = (action == DOOR) & ((action == LEVER).sum() >= AT_LEVER)
    return jnp.where(leaves, 10.0, -1.0 * (action != position)), leaves.any()


def play(theta, eta, epsilon, key):
    def step(state, noise):
        position, given, alive = state
        obs = observe(position, given)
        action = jnp.argmax(jnp.log(exploring(theta, obs, epsilon)) + noise, -1)
        reward, ended = outcome(position, action)
        given += RELEASED["max_incentive"] * shares(eta, obs, action)
        return (action, given, alive * ~ended), (obs, action, reward * alive, alive)

    start = jnp.full(AGENTS, START, jnp.int32), jnp.zeros((AGENTS, AGENTS)), 1.0
    return jax.lax.scan(step, start, jax.random.gumbel(key, (STEPS, AGENTS, 3)))[1]


def gradients(theta, eta, first, play_second, epsilon, given):
    """θ̂, and each giver's gradients of its own loss and its own cost."""
    obs, action, reward, alive = first

    def returns(rewards):
        t = np.arange(len(rewards))
        return np.triu(given["gamma"] ** np.abs(t - t[:, None])).astype(np.float32) @ rewards

    def chosen(each, action):
        return jnp.sum(each * jax.nn.one_hot(action, 3), -1)

    def prime_policy(u):
        advantages = returns(reward + given["max_incentive"] * u.sum(1))

        def objective(theta):
            p = exploring(theta, obs, epsilon)
            entropy = -jnp.sum(p * jnp.log(p), -1)
            each = chosen(jnp.log(p), action) * advantages + given["entropy_coeff"] * entropy
            return jnp.sum(each * alive[:, None])

        step = jax.grad(objective)(theta)
        return jax.tree.map(lambda w, g: w + given["lr_actor"] * g, theta, step)

    u, to_eta = jax.vjp(lambda eta: shares(eta, obs, action) * alive[:, None, None], eta)
    prime, to_shares = jax.vjp(prime_policy, u)
    obs2, action2, reward2, alive2 = play_second(prime)

    def loss(prime, offset):
        """Every recipient is scored by one giver at a time, so N − 1 passes serve all."""
        log_probs = chosen(jax.nn.log_softmax(networks(prime, obs2)), action2) * alive2[:, None]
        return -jnp.sum(log_probs * jnp.roll(returns(reward2), -offset, 1))

    n = action.shape[-1]
    own = sum(
        to_shares(jax.grad(loss)(prime, offset))[0] * jnp.roll(jnp.eye(n), offset, 0)
        for offset in range(1, n)
    )
    discounts = given["gamma"] ** jnp.arange(len(u))[:, None, None] * jnp.ones_like(u)
    return prime, to_eta(own)[0], to_eta(discounts)[0]


def adam(weights, moments, gradient, rate, t):
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, moments[0], gradient)
    square = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, moments[1], gradient)
    rate *= jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
    moved = jax.tree.map(lambda w, m, v: w - rate * m / (jnp.sqrt(v) + 1e-8), weights, mean, square)
    return moved, (mean, square)


@jax.jit
@jax.vmap
def init(key):
    def network(key, sizes):
        glorot, keys = jax.nn.initializers.glorot_uniform(batch_axis=0), jax.random.split(key, 3)
        shapes = zip(keys, sizes, sizes[1:], strict=False)
        return [(glorot(k, (AGENTS, a, b)), jnp.zeros((AGENTS, b))) for k, a, b in shapes]

    key, for_theta, for_eta = jax.random.split(key, 3)
    theta = network(for_theta, [4 * AGENTS - 1, 64, 32, 3])
    eta = network(for_eta, [7 * AGENTS - 4, 64, 16, AGENTS])
    eta[-1] = eta[-1][:1]  # no bias
    zeros = jax.tree.map(jnp.zeros_like, eta)
    return theta, eta, (zeros, zeros), (zeros, zeros), key, jnp.float32(0)


@partial(jax.jit, static_argnums=1, donate_argnums=0)
@partial(jax.vmap, in_axes=(0, None))
def train(state, iterations):
    def iterate(state, _):
        theta, eta, for_loss, for_cost, key, done = state
        key, key1, key2 = jax.random.split(key, 3)
        epsilon = 0.5 - 0.4 * jnp.minimum(done / 1000, 1)
        first, second = play(theta, eta, epsilon, key1), lambda t: play(t, eta, epsilon, key2)
        theta, meta, cost = gradients(theta, eta, first, second, epsilon, RELEASED)
        eta, for_loss = adam(eta, for_loss, meta, 1e-3, done + 1)
        eta, for_cost = adam(eta, for_cost, cost, 1e-4, done + 1)
        return (theta, eta, for_loss, for_cost, key, done + 1), None

    return jax.lax.scan(iterate, state, length=iterations)[0]


def check_game(path):
    rows = np.load(path)
    position = rows["obs"][:, :, :3].argmax(-1)
    reward, ended = jax.vmap(outcome)(position, rows["action"])
    given = rows["obs"][:, :, -1:] * (1 - np.eye(AGENTS)) + rows["incentive"]
    np.testing.assert_array_equal(reward, rows["reward"])
    np.testing.assert_array_equal(ended, rows["terminated"])
    np.testing.assert_allclose(jax.vmap(observe)(rows["action"], given), rows["next_obs"], 1e-6)


def check_gradients(path):
    """The largest error in θ̂ − θ and both gradients, as a share of each array's largest entry."""
    arrays = dict(np.load(path))
    given = json.loads(arrays["settings"].item())

    def group(name):
        layers = [f"{name}/{layer}/" for layer in ("dense1", "dense2", "output")]
        return [tuple(arrays[a + b] for b in ("kernel", "bias") if a + b in arrays) for a in layers]

    def episode(name):
        obs, action, reward = (arrays[f"{name}/{key}"] for key in ("obs", "action", "reward"))
        return obs, action, reward, np.ones(len(obs), np.float32)

    theta, eta = group("policy"), group("incentive")
    found = gradients(
        theta, eta, episode("first"), lambda _: episode("second"), given["epsilon"], given
    )
    recorded = group("prime_policy"), group("meta_gradient"), group("cost_gradient")
    found, recorded = (
        jax.tree.leaves((jax.tree.map(np.subtract, prime, theta), *rest))
        for prime, *rest in (found, recorded)
    )
    return max(np.abs(a - b).max() / np.abs(b).max() for a, b in zip(found, recorded, strict=True))


# In a process of its own: the two libraries' copies of XLA read the same flags.
OURS = """
import os, sys, time
answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)  # JaxMARL prints as it is imported
from lio.config.resolve import resolve
from lio.compute import runtime
seeds, iterations = map(int, sys.argv[2:])
preset, *settings = sys.argv[1].split()
config = resolve(preset, [*settings, f"run.seeds={seeds}", "run.device=cpu"])
device = runtime.start(config.run)
import tensorflow as tf
from lio.assembly import build
from lio.training import sizing
from lio.compute import shards
from lio.training.program import Program
game, method = build(config)
size = sizing.shard_size(config, method, device)
fresh = shards.initializer(method, size)
shards = [fresh(tf.constant(rows, tf.int32)) for rows in shards.shard_rows(seeds, size)]
program = Program(game, method, config.run, shards[0])
shards = list(map(program.started, shards))
for line in sys.stdin:
    began = time.perf_counter()
    shards = [program.advance(each, tf.constant(0), tf.constant(iterations))[0] for each in shards]
    print(time.perf_counter() - began, file=answers, flush=True)
"""


def race(preset, init, train, seeds, iterations, turns):
    """Median µs per seed-iteration: ours, JAX's, and JAX's in shards of ten like ours."""
    command = [sys.executable, "-c", OURS, preset, str(seeds), str(iterations)]
    keys, times = jax.random.split(jax.random.key(0), seeds), []
    layouts = [[init(keys)], [init(keys[k : k + 10]) for k in range(0, seeds, 10)]]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    quiet = os.environ | {"TF_CPP_MIN_LOG_LEVEL": "3"}  # importing JAX sets it to 1
    with subprocess.Popen(command, env=quiet, **pipes) as ours:
        for _ in range(1 + turns):  # the first compiles, and is left out
            print(file=ours.stdin, flush=True)
            times.append([float(ours.stdout.readline())])
            for shards in layouts:
                began = time.perf_counter()
                shards[:] = [jax.block_until_ready(train(each, iterations)) for each in shards]
                times[-1].append(time.perf_counter() - began)
    return 1e6 * np.median(times[1:], axis=0) / iterations / seeds


def check_escape_room():
    check_game(RECORDINGS / "transitions" / "escape_room_2.npz")
    for name in ("escape_room_2", "escape_room_3"):
        error = check_gradients(RECORDINGS / "gradients" / f"{name}.npz")
        print(f"{name}: the JAX version is within {error:.1e} of the recording")
        if not error < 1e-4:
            sys.exit("that is not the same mathematics")


# Each game's recipe in JAX, and the same in our settings.
PPO = {
    "coin": (jax_ppo.coin, "coin_2/no_incentives alg.learner=ppo"),
    "spread": (
        jax_ppo.spread,
        "outside/no_incentives env.factory=jaxmarl:make env.kwargs.env_id=MPE_simple_spread_v3 "
        "env.max_steps=25",
    ),
}


def checked_ppo(game):
    """Return our settings, and JAX's `init` and `train`, after showing that those learn."""
    recipe, ours = PPO[game]
    init, train = jax_ppo.programs(recipe())
    state = init(jax.random.split(jax.random.key(0), 1))
    for done in range(20, 201, 20):
        state = train(state, 20)
        if done in (20, 200):
            print(f"the JAX version has a return of {state[-1][0]:.1f} at iteration {done}")
    return ours, init, train


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    jax.config.update("jax_platforms", "cpu")
    game = sys.argv.pop(1) if sys.argv[1:] and sys.argv[1] in PPO else None
    peers = checked_ppo(game) if game else check_escape_room()
    for seeds in map(int, sys.argv[1:] or [1, 20, 1000]):
        if game:
            times = race(*peers, seeds, max(1, 20 // seeds), turns=9 if seeds < 100 else 1)
        else:
            times = race("er_2_1", init, train, seeds, max(50, 4000 // seeds), turns=9)
        line = "{} seeds: lio {:.1f} µs, JAX {:.1f} µs, JAX in shards {:.1f} µs"
        print(line.format(seeds, *times), flush=True)
