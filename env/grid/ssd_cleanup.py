"""The five-agent Cleanup on 25×18 cells."""

from lio.env.field_settings import SSDCleanupSettings
from lio.env.grid.cleanup import Cleanup
from lio.env.grid.ssd import SSDGame


class SSDCleanup(Cleanup, SSDGame):
    """Cleanup's rules, with fines. Its map and its chances are in the settings."""

    Settings = SSDCleanupSettings
