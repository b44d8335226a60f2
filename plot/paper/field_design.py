"""The benchmark of learned incentives: its games, its methods, and their published figures."""

from typing import Any, NamedTuple


class Game(NamedTuple):
    metric: str  # by which the field judges it
    steps: int  # counted as if every episode reached its time limit
    seeds: int
    settings: dict[str, Any] = {}


class Method(NamedTuple):
    needs: str  # what an agent must know of the others in order to learn
    is_selfish: bool = True  # False if it changes what the agents want


GAMES = {
    "ipd_150": Game("cooperation", 1_000_000, 20),
    "coin_2": Game("own_coin_share", 1_000_000, 20),
    "coin_4": Game("own_coin_share", 3_000_000, 10),
    "harvest_12": Game("sustainability", 3_000_000, 5),
    "er_5_3": Game("collective_return", 300_000, 20),
}
METHODS = {
    "lio_auto": Method("actions, policy weights and learning rule"),
    "lio": Method("actions, policy weights and learning rule"),
    "mate": Method("messages, under a shared protocol"),
    "drive": Method("rewards, sent under a shared protocol"),
    "lase": Method("actions"),
    "adalign": Method("advantages"),
    "fixed_shares": Method("nothing"),
    "no_incentives": Method("nothing"),
    "exchange": Method("nothing, under a shared contract", is_selfish=False),
    "svo": Method("rewards", is_selfish=False),
    "ia": Method("rewards", is_selfish=False),
    "summed_reward": Method("rewards", is_selfish=False),
}
_DRIFTS = ["linear", "decay", "steps", "damped_cosine"]
_CHANGES: dict[str, dict[str, Any]] = {
    "times_0.1": {"alg.reward_scale": 0.1},
    "times_10": {"alg.reward_scale": 10},
    **{drift: {"env.reward_drift": drift} for drift in _DRIFTS},
}
# Coin[2] again, with other rewards. A name is a game's preset, a dash, and the change.
OTHER_REWARDS = {
    f"coin_2-{name}": GAMES["coin_2"]._replace(seeds=10, settings=settings)
    for name, settings in _CHANGES.items()
}

# Read by eye off the results figure of DRIVE (arXiv 2601.06382), after 4,000 updates.
PUBLISHED_STEPS = {"ipd_150": "6M", "coin_2": "6M", "coin_4": "6M", "harvest_12": "10M"}
PUBLISHED = {
    "DRIVE": [0.98, 0.96, 0.82, 5.9],
    "MATE": [0.63, 0.96, 0.73, 6.3],
    "“LIO” without the meta-gradient": [0.97, 0.57, 0.37, 5.2],
    "inequity aversion": [0.24, 0.57, 0.25, 4.8],
    "no incentives": [0.00, 0.50, 0.25, 4.4],
}
