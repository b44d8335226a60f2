"""Sending each evaluation to the services that a run asks for, beside metrics.csv."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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

    def close(self, failed: bool) -> None: ...


class Loggers:
    """A logger that fails is dropped with a warning, and training goes on."""

    def __init__(self, config: Config, folder: RunFolder) -> None:
        """A logger that is not installed is refused here, before anything trains."""
        self.folder = folder
        self.loggers: list[Logger] = []
        if config.run.tensorboard:
            self.loggers.append(TensorBoard(folder.path))
        if config.run.wandb:
            self.loggers.append(WeightsAndBiases(config, folder))

    def append(self, rows: Columns) -> None:
        """A resumed run repeats its latest evaluations, which a service cannot take back."""
        iteration, sent = int(rows["iteration"][0]), self.folder.record.get("logged_until", {})
        for logger in [x for x in self.loggers if sent.get(type(x).__name__, -1) < iteration]:
            if _succeeds(logger, partial(logger.append, rows)):
                sent = sent | {type(logger).__name__: iteration}
                self.folder.note(logged_until=sent)
            else:
                self.loggers.remove(logger)
                _succeeds(logger, partial(logger.close, failed=True))

    @contextmanager
    def closing(self, ends_well: type[Exception]) -> Iterator[None]:
        """Close them on leaving. Any exception but `ends_well` marks the run as failed."""
        failed = False
        try:
            yield
        except BaseException as error:
            failed = not isinstance(error, ends_well)
            raise
        finally:
            for logger in self.loggers:
                _succeeds(logger, partial(logger.close, failed))


def _succeeds(logger: Logger, call: Callable[[], None]) -> bool:
    try:
        call()
    except Exception as error:
        name = type(logger).__name__
        message = f"{name} failed, and logs no more; metrics.csv is complete: {described(error)}"
        warnings.warn(message, stacklevel=2)
        return False
    return True
