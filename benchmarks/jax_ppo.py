"""Independent PPO on Coin[2] in plain JAX, with our `ppo` learner's settings, for jax_peer.py."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

AGENTS, SIDE, STEPS, EPISODES, EPOCHS = 2, 3, 150, 10, 10
CELLS, WIDTHS = SIDE * SIDE, [64, 32]
GAMMA, LAMBDA, CLIP, ENTROPY, MAX_NORM = 0.95, 0.95, 0.2, 0.01, 0.5
RATES = 1.5e-3, 1e-2  # of the policy and the critic

_PLACES = np.argwhere(np.ones((SIDE, SIDE)))[:, None] + [(0, 1), (0, -1), (-1, 0), (1, 0)]
MOVED = jnp.array(_PLACES.clip(0, SIDE - 1) @ [SIDE, 1])  # [cell, action]


def network(layers, x):
    for index, (kernel, bias) in enumerate(layers):
        x = (jax.nn.relu(x) if index else x) @ kernel + bias
    return x


def observe(position, coin, owner):
    """[agent, feature]: planes for itself, the other, its own coin and the other's coin."""
    plane = jnp.where(owner == jnp.arange(AGENTS), 2, 3)
    ones = jnp.stack([position, CELLS + position[::-1], CELLS * plane + coin], -1)
    return jax.nn.one_hot(ones, 4 * CELLS).sum(1)


def play(policy, key):
    """One episode. The results lead with `[agent, step]`."""

    def step(state, noise):
        (position, coin, owner), (gumbel, draws) = state, noise
        seen = observe(*state)
        action = jnp.argmax(jax.vmap(network)(policy, seen) + gumbel, -1)
        position = MOVED[position, action]
        takes, owns = position == coin, owner == jnp.arange(AGENTS)
        reward = takes - 2.0 * owns * jnp.sum(takes & ~owns)
        elsewhere = (coin + 1 + (draws[0] * (CELLS - 1)).astype(int)) % CELLS
        coin = jnp.where(takes.any(), elsewhere, coin)
        owner = jnp.where(takes.any(), (draws[1] * AGENTS).astype(int), owner)
        return (position, coin, owner), (seen, action, reward, takes)

    keys = jax.random.split(key, 4)
    cells = jax.random.permutation(keys[0], CELLS)
    start = cells[:AGENTS], cells[AGENTS], jax.random.randint(keys[1], (), 0, AGENTS)
    noise = jax.random.gumbel(keys[2], (STEPS, AGENTS, 4)), jax.random.uniform(keys[3], (STEPS, 2))
    end, (seen, *rest) = jax.lax.scan(step, start, noise)
    return [x.swapaxes(0, 1) for x in (jnp.vstack([seen, observe(*end)[None]]), *rest)]


def descend(loss, state, rate):
    """Take a clipped Adam step for each epoch. `state` is weights, both moments and a count."""

    def epoch(_, state):
        weights, mean, square, t = *state[:3], state[3] + 1
        gradient = jax.grad(loss)(weights)
        norm = jnp.sqrt(sum(jnp.sum(g * g) for g in jax.tree.leaves(gradient)))
        gradient = jax.tree.map(lambda g: g * jnp.minimum(MAX_NORM / (norm + 1e-12), 1), gradient)
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
        square = jax.tree.map(lambda v, g: 0.99 * v + 0.01 * g * g, square, gradient)
        size = rate * jnp.sqrt(1 - 0.99**t) / (1 - 0.9**t)
        moved = jax.tree.map(lambda w, m, v: w - size * m / (v**0.5 + 1e-6), weights, mean, square)
        return moved, mean, square, t

    return jax.lax.fori_loop(0, EPOCHS, epoch, state)


@partial(jax.vmap, in_axes=(0, 0, 1, 1, 1))
def learn(actor, critic, seen, action, reward):
    """One agent's update, from `[episode, step, ...]` arrays."""
    values = network(critic[0], seen)[..., 0]
    errors = reward + GAMMA * values[:, 1:] - values[:, :-1]
    _, advantages = jax.lax.scan(
        lambda later, error: (error + GAMMA * LAMBDA * later,) * 2,
        jnp.zeros(EPISODES),
        errors.T,
        reverse=True,
    )
    returns = (advantages.T + values[:, :-1]).ravel()
    advantages = ((advantages - advantages.mean()) / (advantages.std() + 1e-8)).T.ravel()
    seen, taken = seen[:, :-1].reshape(-1, 4 * CELLS), jax.nn.one_hot(action.ravel(), 4)
    behaviour = jnp.sum(jax.nn.log_softmax(network(actor[0], seen)) * taken, -1)

    def policy_loss(weights):
        log_probs = jax.nn.log_softmax(network(weights, seen))
        ratio = jnp.exp(jnp.sum(log_probs * taken, -1) - behaviour)
        gain = jnp.minimum(ratio * advantages, ratio.clip(1 - CLIP, 1 + CLIP) * advantages)
        return jnp.mean(ENTROPY * jnp.sum(jnp.exp(log_probs) * log_probs, -1) - gain)

    def value_loss(weights):
        return jnp.mean((returns - network(weights, seen)[:, 0]) ** 2)

    return descend(policy_loss, actor, RATES[0]), descend(value_loss, critic, RATES[1])


@jax.jit
@jax.vmap
def init(key):
    def learner(key, outputs):
        glorot, sizes = (
            jax.nn.initializers.glorot_uniform(batch_axis=0),
            [4 * CELLS, *WIDTHS, outputs],
        )
        shapes = zip(jax.random.split(key, 3), sizes, sizes[1:], strict=False)
        weights = [(glorot(k, (AGENTS, a, b)), jnp.zeros((AGENTS, b))) for k, a, b in shapes]
        zeros = jax.tree.map(jnp.zeros_like, weights)
        return weights, zeros, zeros, jnp.zeros(AGENTS)

    key, for_actor, for_critic = jax.random.split(key, 3)
    return learner(for_actor, 4), learner(for_critic, 1), key, jnp.float32(0)


@partial(jax.jit, static_argnums=1, donate_argnums=0)
@partial(jax.vmap, in_axes=(0, None))
def train(state, iterations):
    """The state's last entry is the coins taken in an episode, which shows that it learns."""

    def iterate(state, _):
        actor, critic, key, _ = state
        key, own = jax.random.split(key)
        *played, takes = jax.vmap(partial(play, actor[0]))(jax.random.split(own, EPISODES))
        return (*learn(actor, critic, *played), key, takes.sum() / EPISODES), None

    return jax.lax.scan(iterate, state, length=iterations)[0]
