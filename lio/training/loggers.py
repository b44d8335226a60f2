"""Sending each evaluation to the services that a run asks for, beside metrics.csv."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Protocol

from lio.config.settings import Config
from lio.errors import described
from lio.runs.folder import RunFolder
from lio.runs.metrics_file import Columns
from lio.training.tensorboard import TensorBoard
from lio.training.weights_and_biases import WeightsAndBiases


class Logger(Protocol):
    def append(self, rows: Columns) -> None: ...

    def close(self) -> None: ...


class Loggers:
    """A logger that fails is dropped with a warning, and training goes on."""

    def __init__(self, config: Config, folder: RunFolder) -> None:
        """A logger that is not installed is refused here, before anything trains."""
        self.loggers: list[Logger] = []
        if config.run.tensorboard:
            self.loggers.append(TensorBoard(folder.path))
        if config.run.wandb:
            self.loggers.append(WeightsAndBiases(config, folder))

    def append(self, rows: Columns) -> None:
        for logger in list(self.loggers):
            if not _succeeds(logger, partial(logger.append, rows)):
                self.loggers.remove(logger)
                _succeeds(logger, logger.close)

    def close(self) -> None:
        for logger in self.loggers:
            _succeeds(logger, logger.close)


def _succeeds(logger: Logger, call: Callable[[], None]) -> bool:
    try:
        call()
    except Exception as error:
        name = type(logger).__name__
        message = f"{name} failed, and logs no more; metrics.csv is complete: {described(error)}"
        warnings.warn(message, stacklevel=2)
        return False
    return True
