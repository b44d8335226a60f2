"""Does a trained, frozen giver teach a new learner to pull the lever, and how soon?

python examples/newcomer.py [section.key=value ...]

In the asymmetric room agent 0 is always the giver, and agent 1 the one who can pull.
"""

import sys

import lio

settings = sys.argv[1:]
teachers = lio.train("er_asymmetric", settings)
runs = {"both from scratch": teachers}
length = teachers.config["run"]["iterations"]
for age in (teachers.config["run"]["keep_every"], length):
    # New seed s meets the giver of the old seed s − 1000.
    seat = {"runs": teachers, "iteration": age, "draw": "seed"}
    config = {"base": "er_asymmetric", "run": {"first_seed": 1000}, "alg": {"seats": {0: seat}}}
    runs[f"giver frozen at {age:,}"] = lio.train(config, settings)

for name, run in runs.items():
    returns = run.metrics.pivot(index="iteration", columns="seed", values="collective_return")
    steady = returns.rolling(min(10, len(returns))).mean() > 8
    first = steady.idxmax().where(steady.any(), float("inf"))
    print(
        f"{name}: {steady.any().sum()} of {len(first)} seeds get above 8, the median seed at "
        f"iteration {first.median():,.0f}; median final return {returns.iloc[-1].median():.2f}"
    )
lio.plot.curves(runs.values(), ["collective_return", "received_lever_1"])
