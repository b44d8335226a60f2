from . import alg as alg
from . import env as env
from . import plot as plot
from .analysis.comparison import compare as compare
from .compute.runtime import prepare as prepare
from .errors import InputError as InputError
from .export import parallel_env as parallel_env
from .inspection.audit import audit as audit
from .inspection.payments import payments as payments
from .runs.run import Run as Run
from .studies.study import study as study
from .trained.agents import load as load
from .trained.population import Population as Population
from .training.train import train as train

__version__: str
