"""A run's last evaluation, in words."""

from lio.analysis.experiments import Experiment
from lio.analysis.statistics import LEAST_SEEDS, mean
from lio.runs.columns import headline

_NAMED = 5
_UNIFORM, _COLLAPSED = 0.98, 0.01  # shares of the untrained policies' entropy
_AT_ONCE = 100  # iterations; also the least in which a policy must have moved


def summary(experiment: Experiment) -> str:
    """The last evaluation's collective return, in words. Every seed is counted."""
    returns = experiment.by_seed("collective_return")
    final, game = returns.iloc[-1], experiment.game
    sound = final.dropna()
    lines = [
        f"{experiment.label}: collective return of {len(final)} seed{'s' * (len(final) > 1)} "
        f"at iteration {returns.index[-1]:,}{'' if experiment.finished else ' (unfinished)'}"
    ]
    if experiment.columns("env_steps"):
        lines[0] += f", after {experiment.steps:,.0f} game steps each"
    if len(sound):
        _, low, high = mean(sound.to_numpy())
        interval = f" (95% interval {low:.2f} to {high:.2f})"
        if len(sound) < LEAST_SEEDS:
            interval = f" (of {', '.join(f'{x:.2f}' for x in sound)})" * (len(sound) > 1)
        lines.append(
            f"  mean {sound.mean():.2f}{interval}, median {sound.median():.2f}, "
            f"worst {sound.min():.2f} (seed {sound.idxmin()}), best {sound.max():.2f}"
        )
    for name in headline(experiment.metrics.columns) if len(sound) else []:
        last = experiment.by_seed(name).iloc[-1]
        lines.append(
            f"  {name.replace('_', ' ')}: mean {last.mean():.3f}, median {last.median():.3f}"
        )
    if game["success_above"] is not None:
        optimum = "" if game["optimum"] is None else f"; the optimum is {game['optimum']:g}"
        lines.append(
            f"  {(final > game['success_above']).sum()} of {len(final)} succeed "
            f"(above {game['success_above']:g}{optimum})"
        )
    lines += _stuck(experiment)
    if died := experiment.died:
        named = [f"seed {seed} by iteration {at:,}" for seed, at in died.items()]
        more = ", ..." * (len(named) > _NAMED)
        lines.append(
            f"  the incentives of {len(named)} have died: {', '.join(named[:_NAMED])}{more}"
        )
        threshold = game["success_above"]
        if threshold is not None and (taught := (final[list(died)] > threshold).sum()):
            lines.append(f"    harmless in {taught} of them, which succeed without pay")
    earned = experiment.runs[0].config.get("alg", {}).get("funds") == "earned"
    if earned and not experiment.metrics["incentives_given"].any():
        lines.append(
            "  nobody ever paid: alg.funds=earned needs a positive reward before an episode's "
            "last step"
        )
    if forced := experiment.runs[0].record.get("forced"):
        lines.append(f"  resumed with --force after a change: {'; '.join(map(str, forced))}")
    if experiment.diverged:
        named = [f"seed {seed} at iteration {at:,}" for seed, at in experiment.diverged.items()]
        lines.append(f"  {len(named)} went non-finite and have no return: {', '.join(named)}")
    return "\n".join(lines)


def _stuck(experiment: Experiment) -> list[str]:
    """Say so if the policies of seeds that did not succeed never moved, or settled at once."""
    if not experiment.columns("policy_entropy"):
        return []
    entropy, returns = map(experiment.by_seed, ["policy_entropy", "collective_return"])
    if entropy.index[0] != 0 or len(entropy) < 2:
        return []
    threshold, left = experiment.game["success_above"], entropy / entropy.iloc[0]
    failed = returns.iloc[-1] <= (float("inf") if threshold is None else threshold)
    uniform = failed & ((left - 1).abs() < 1 - _UNIFORM).all() & (left.index[-1] >= _AT_ONCE)
    collapsed = failed & left.iloc[1:].le(_COLLAPSED).all() & (left.index[1] <= _AT_ONCE)
    findings = [
        (uniform, "stayed as random as they began; the rewards may be too rare or too noisy"),
        (
            collapsed,
            f"collapsed onto single actions by iteration {left.index[1]:,}, and never left",
        ),
    ]
    return [
        f"  the policies of {seeds.sum()} of {len(seeds)} seeds {what}"
        " (see `lio plot --diagnostics`)"
        for seeds, what in findings
        if seeds.any()
    ]
