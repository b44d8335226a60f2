"""Independent PPO in plain JAX, for jax_peer.py: on Coin[2], and on JaxMARL's simple_spread."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

CLIP, MAX_NORM = 0.2, 0.5


class Recipe(NamedTuple):
    play: Callable  # (stacked policies, key) → observations, actions and rewards, by [agent, step]
    agents: int
    sizes: tuple[int, ...]  # of the observation and the hidden layers
    actions: int
    episodes: int
    epochs: int
    minibatches: int
    gamma: float
    gae_lambda: float
    entropy: float
    rates: tuple[float, float]  # of the policy and the critic


def network(layers, x):
    for index, (kernel, bias) in enumerate(layers):
        x = (jax.nn.relu(x) if index else x) @ kernel + bias
    return x


def coin():
    """With the settings of our `ppo` learner."""
    agents, side, steps = 2, 3, 150
    cells = side * side
    places = np.argwhere(np.ones((side, side)))[:, None] + [(0, 1), (0, -1), (-1, 0), (1, 0)]
    moved = jnp.array(places.clip(0, side - 1) @ [side, 1])  # [cell, action]

    def observe(position, coin, owner):
        """[agent, feature]: planes for itself, the other, its own coin and the other's coin."""
        plane = jnp.where(owner == jnp.arange(agents), 2, 3)
        ones = jnp.stack([position, cells + position[::-1], cells * plane + coin], -1)
        return jax.nn.one_hot(ones, 4 * cells).sum(1)

    def step(policy, state, noise):
        (position, coin, owner), (gumbel, draws) = state, noise
        seen = observe(*state)
        action = jnp.argmax(jax.vmap(network)(policy, seen) + gumbel, -1)
        position = moved[position, action]
        takes, owns = position == coin, owner == jnp.arange(agents)
        reward = takes - 2.0 * owns * jnp.sum(takes & ~owns)
        elsewhere = (coin + 1 + (draws[0] * (cells - 1)).astype(int)) % cells
        coin = jnp.where(takes.any(), elsewhere, coin)
        owner = jnp.where(takes.any(), (draws[1] * agents).astype(int), owner)
        return (position, coin, owner), (seen, action, reward)

    def play(policy, key):
        keys = jax.random.split(key, 4)
        order = jax.random.permutation(keys[0], cells)
        start = order[:agents], order[agents], jax.random.randint(keys[1], (), 0, agents)
        gumbel = jax.random.gumbel(keys[2], (steps, agents, 4))
        noise = gumbel, jax.random.uniform(keys[3], (steps, 2))
        end, record = jax.lax.scan(partial(step, policy), start, noise)
        return by_agent(*record, observe(*end))

    return Recipe(play, agents, (4 * cells, 64, 32), 4, 10, 10, 1, 0.95, 0.95, 0.01, (1.5e-3, 1e-2))


def spread():
    """With the settings of our shared learner, but without its normalisation and its barrier."""
    import jaxmarl

    env = jaxmarl.make("MPE_simple_spread_v3")

    def stacked(each):
        return jnp.stack([each[agent] for agent in env.agents])

    def step(policy, carry, keys):
        seen, state = stacked(carry[0]), carry[1]
        action = jax.random.categorical(keys[0], jax.vmap(network)(policy, seen))
        *carry, reward, _, _ = env.step_env(
            keys[1], state, dict(zip(env.agents, action, strict=True))
        )
        return tuple(carry), (seen, action, stacked(reward))

    def play(policy, key):
        keys = jax.random.split(key, (26, 2))
        end, record = jax.lax.scan(partial(step, policy), env.reset(keys[0, 0]), keys[1:])
        return by_agent(*record, stacked(end[0]))

    return Recipe(play, 3, (18, 32, 32), 5, 24, 2, 2, 0.97, 0.85, 0.012, (1e-3, 1e-3))


def by_agent(seen, action, reward, last):
    return [x.swapaxes(0, 1) for x in (jnp.vstack([seen, last[None]]), action, reward)]


def descend(recipe, loss, state, rate, batch):
    """Take a clipped Adam step on each minibatch. `state` is weights, both moments and a count."""
    parts = [x.reshape(recipe.minibatches, -1, *x.shape[1:]) for x in batch]

    def step(index, state):
        weights, mean, square, t = *state[:3], state[3] + 1
        part = [x[index % recipe.minibatches] for x in parts] if recipe.minibatches > 1 else batch
        gradient = jax.grad(loss)(weights, *part)
        norm = jnp.sqrt(sum(jnp.sum(g * g) for g in jax.tree.leaves(gradient)))
        gradient = jax.tree.map(lambda g: g * jnp.minimum(MAX_NORM / (norm + 1e-12), 1), gradient)
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
        square = jax.tree.map(lambda v, g: 0.99 * v + 0.01 * g * g, square, gradient)
        size = rate * jnp.sqrt(1 - 0.99**t) / (1 - 0.9**t)
        moved = jax.tree.map(lambda w, m, v: w - size * m / (v**0.5 + 1e-6), weights, mean, square)
        return moved, mean, square, t

    return jax.lax.fori_loop(0, recipe.epochs * recipe.minibatches, step, state)


def learn(recipe, actor, critic, seen, action, reward):
    """One agent's update, from `[episode, step, ...]` arrays."""
    values = network(critic[0], seen)[..., 0]
    errors = reward + recipe.gamma * values[:, 1:] - values[:, :-1]
    _, advantages = jax.lax.scan(
        lambda later, error: (error + recipe.gamma * recipe.gae_lambda * later,) * 2,
        jnp.zeros(recipe.episodes),
        errors.T,
        reverse=True,
    )
    returns = (advantages.T + values[:, :-1]).ravel()
    advantages = ((advantages - advantages.mean()) / (advantages.std() + 1e-8)).T.ravel()
    seen = seen[:, :-1].reshape(-1, recipe.sizes[0])
    taken = jax.nn.one_hot(action.ravel(), recipe.actions)
    behaviour = jnp.sum(jax.nn.log_softmax(network(actor[0], seen)) * taken, -1)

    def policy_loss(weights, seen, taken, behaviour, advantages):
        log_probs = jax.nn.log_softmax(network(weights, seen))
        ratio = jnp.exp(jnp.sum(log_probs * taken, -1) - behaviour)
        gain = jnp.minimum(ratio * advantages, ratio.clip(1 - CLIP, 1 + CLIP) * advantages)
        return jnp.mean(recipe.entropy * jnp.sum(jnp.exp(log_probs) * log_probs, -1) - gain)

    def value_loss(weights, seen, returns):
        return jnp.mean((returns - network(weights, seen)[:, 0]) ** 2)

    return (
        descend(recipe, policy_loss, actor, recipe.rates[0], (seen, taken, behaviour, advantages)),
        descend(recipe, value_loss, critic, recipe.rates[1], (seen, returns)),
    )


def programs(recipe):
    """Return `init(keys)` and `train(state, iterations)`, both for many seeds at once.

    The state's last entry is the collective return, which shows that it learns.
    """

    def learner(key, outputs):
        glorot, sizes = jax.nn.initializers.glorot_uniform(batch_axis=0), [*recipe.sizes, outputs]
        shapes, n = zip(jax.random.split(key, 3), sizes, sizes[1:], strict=False), recipe.agents
        weights = [(glorot(k, (n, a, b)), jnp.zeros((n, b))) for k, a, b in shapes]
        zeros = jax.tree.map(jnp.zeros_like, weights)
        return weights, zeros, zeros, jnp.zeros(n)

    def init(key):
        key, for_actor, for_critic = jax.random.split(key, 3)
        return learner(for_actor, recipe.actions), learner(for_critic, 1), key, jnp.float32(0)

    def iterate(state, _):
        actor, critic, key, _ = state
        key, own = jax.random.split(key)
        played = jax.vmap(partial(recipe.play, actor[0]))(jax.random.split(own, recipe.episodes))
        learned = jax.vmap(partial(learn, recipe), (0, 0, 1, 1, 1))(actor, critic, *played)
        return (*learned, key, played[2].sum() / recipe.episodes), None

    def train(state, iterations):
        return jax.lax.scan(iterate, state, length=iterations)[0]

    many = jax.vmap(train, in_axes=(0, None))
    return jax.jit(jax.vmap(init)), jax.jit(many, static_argnums=1, donate_argnums=0)
