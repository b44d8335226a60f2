"""Settings as YAML 1.2, in which `1e-4` is a number and a repeated key is an error."""

import io
import math
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, AliasEvent, ScalarNode
from ruamel.yaml.composer import Composer
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.representer import SafeRepresenter
from ruamel.yaml.resolver import VersionedResolver

from lio.errors import InputError

MAX_BYTES = 1_000_000
MAX_VALUES, MAX_DEPTH = 100_000, 40  # counting each use of an alias
_TUPLE = "tag:yaml.org,2002:python/tuple"
_HINTS = {"'\\t'": "; indent with spaces, not tabs", "'@'": "; begin a map with `map: |`"}


class _Limited(Composer):
    """Adds up what the aliases stand for, before anything is built from them."""

    size, level, deepest = 0.0, 0, 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        known, is_alias = vars(self).setdefault("known", {}), self.parser.check_event(AliasEvent)
        before, deepest = self.size, self.deepest
        self.deepest = self.level = self.level + 1
        if self.level > MAX_DEPTH:
            raise OverflowError
        node = super().compose_node(parent, index)
        own = 1 + len(node.value) // 16 if isinstance(node, ScalarNode) else 1
        size, depth = known.get(id(node), (math.inf, 0)) if is_alias else (own, 0)
        self.size, self.deepest = self.size + size, self.deepest + depth
        if self.size > MAX_VALUES or self.deepest > MAX_DEPTH:
            raise OverflowError
        known[id(node)] = self.size - before, self.deepest - self.level
        self.level, self.deepest = self.level - 1, max(self.deepest, deepest)
        return node


class _Resolver(VersionedResolver):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        """People write `no` for false, and a game would take that word as true."""
        is_flag = kind is ScalarNode and implicit[0] and re.fullmatch("(?i)yes|no|on|off", value)
        return super().resolve(kind, "true" if is_flag else value, implicit)


class _Constructor(SafeConstructor):
    pass


class _Representer(SafeRepresenter):
    pass


_Constructor.add_constructor(_TUPLE, lambda self, node: tuple(self.construct_sequence(node, True)))
_Representer.add_representer(tuple, lambda self, row: self.represent_sequence(_TUPLE, row, True))


def _yaml() -> Any:
    yaml: Any = YAML(typ="safe", pure=True)
    yaml.Composer, yaml.Resolver = _Limited, _Resolver
    yaml.Constructor, yaml.Representer = _Constructor, _Representer
    yaml.sort_base_mapping_type_on_output, yaml.default_flow_style = False, False
    return yaml


def parse(text: str | bytes, source: str) -> Any:
    try:
        return _yaml().load(text)
    except OverflowError:
        raise InputError(
            f"{source} is too large, with its aliases written out: the limits are "
            f"{MAX_VALUES:,} values and {MAX_DEPTH} levels of nesting"
        ) from None
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "".join(text for sign, text in _HINTS.items() if sign in str(error.problem))
        raise InputError(f"{source}{line}: {error.problem}{hint}") from None
    except ReaderError as error:
        raise InputError(f"{source} is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{source} cannot be read as YAML: {error}") from None


def read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a config")
    if path.suffix == ".json":  # JSON is YAML, but may be indented with tabs
        content = content.replace(b"\t", b" ")
    document = parse(content, str(path))
    if not document:
        raise InputError(f"{path} is empty; `base: er_2_1` is the shortest config")
    if not isinstance(document, dict):
        raise InputError(f"{path} must hold `key: value` lines, such as `base: er_2_1`")
    return document


def dump(document: Any) -> str:
    _yaml().dump(document, text := io.StringIO())
    return text.getvalue()
