"""Does a trained, frozen giver teach a new learner to pull the lever, and how soon?

python examples/newcomer.py [section.key=value ...]

In the asymmetric room agent 0 is always the giver, and agent 1 the one who can pull.
"""

import sys

import lio

settings, short = sys.argv[1:], {"iterations": 10_000, "keep_every": 1000}
teachers = lio.train({"base": "er_asymmetric", "run": short}, settings)
runs = {"both from scratch": teachers}
length = teachers.config["run"]["iterations"]
for age in (teachers.config["run"]["keep_every"], length):
    # New seed s meets the giver of the old seed s − 1000.
    seat = {"runs": teachers, "iteration": age, "draw": "seed"}
    new = {"run": short | {"first_seed": 1000}, "alg": {"seats": {0: seat}}}
    runs[f"giver frozen at {age:,}"] = lio.train({"base": "er_asymmetric", **new}, settings)

for name, run in runs.items():
    metrics = run.metrics.assign(pulls=run.metrics["lever_1"] / run.metrics["episode_length"])
    pulls = metrics.pivot(index="iteration", columns="seed", values="pulls")
    taught = pulls.rolling(min(5, len(pulls))).mean() > 0.9  # chance is 0.5
    first = taught.idxmax().where(taught.any(), float("inf")).median()
    print(
        f"{name}: {taught.any().sum()} of {taught.shape[1]} learn to pull, the median seed by "
        f"iteration {first:,.0f}; at the end they pull on {pulls.iloc[-1].mean():.0%} of steps"
    )
lio.plot.curves(runs.values(), ["collective_return", "received_lever_1"])
