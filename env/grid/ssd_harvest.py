"""The five-agent Harvest on 16×38 cells."""

import numpy as np

from lio.env.field_settings import SSDHarvestSettings
from lio.env.grid.harvest import Harvest
from lio.env.grid.ssd import SSDGame


class SSDHarvest(Harvest, SSDGame):
    """Harvest's rules, with fines. Only the eight adjacent apples help a new one to grow."""

    Settings = SSDHarvestSettings
    nearby = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])
