"""The built-in methods, by `alg.name`."""

from lio.alg import settings
from lio.env.base_settings import Settings

# name: (module:class, its settings). With None, the class's own `Settings` attribute is used.
METHODS: dict[str, tuple[str, type[Settings] | None]] = {
    "lio": ("lio.alg.lio:LIO", settings.LIOSettings),
}
