"""A policy's or a critic's network, as the settings ask for it."""

from lio.alg.nets.network import Build, Net, Network
from lio.alg.nets.recurrent import Recurrent
from lio.alg.nets.tied import Tied, policy_numbers
from lio.alg.settings import NetworkSettings
from lio.env.game import GameSpec


def network_for(settings: NetworkSettings, name: str, model: Build, spec: GameSpec) -> Net:
    net: Net = (
        Recurrent(name, model, spec, settings) if settings.memory else Network(name, model, spec)
    )
    return Tied(net, policy_numbers(settings.policies, spec)) if settings.policies else net
