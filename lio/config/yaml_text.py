"""YAML as people type it: `1e-4` is a number, `010` is ten, and a repeated key is an error."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from lio.errors import InputError

MAX_BYTES = 1_000_000
MAX_VALUES, MAX_DEPTH = 100_000, 40  # counting each use of an alias
_TUPLE = "tag:yaml.org,2002:python/tuple"
_HINTS = {"'\\t'": "; indent with spaces, not tabs", "'@'": "; begin a map with `map: |`"}


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} is given twice; keep one",
                        problem_mark=key.start_mark,
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_decimal(self, node: yaml.ScalarNode) -> int | str:
        """YAML 1.1 would read 010 as octal and 1:30 as sexagesimal."""
        return int(node.value) if re.fullmatch(r"[-+]?\d+(_\d+)*", node.value) else str(node.value)


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)

    def represent_row(self, row: list[Any]) -> yaml.SequenceNode:
        inline = not any(isinstance(entry, str | dict) for entry in row)
        return self.represent_sequence("tag:yaml.org,2002:seq", row, inline)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_decimal)
_Loader.add_constructor(_TUPLE, lambda loader, node: tuple(loader.construct_sequence(node, True)))  # type: ignore[arg-type]
_Dumper.add_representer(tuple, lambda dumper, row: dumper.represent_sequence(_TUPLE, row, True))
_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_row)
for _kind in (_Loader, _Dumper):
    _kind.add_implicit_resolver(
        "tag:yaml.org,2002:float",
        re.compile(r"[-+]?(\d+\.?\d*[eE][-+]?\d+|\.\d+([eE][-+]?\d+)?)$"),
        list("-+.0123456789"),
    )


def _refuse_if_too_large(text: str | bytes, source: str, parser: Any) -> None:
    """Add up what the aliases stand for, from the parser's events, before anything is built."""
    anchors: dict[str | None, tuple[float, int]] = {}  # the size and the depth of each
    begun: list[list[Any]] = [[None, 0, 0]]  # each open list or mapping: anchor, start, depth
    size = 0.0
    for event in yaml.parse(text, parser):
        anchor, depth = getattr(event, "anchor", None), 0
        if isinstance(event, yaml.AliasEvent):
            more, depth = anchors.get(anchor, (0, 0))
            size += more
        elif isinstance(event, yaml.ScalarEvent):
            anchors[anchor] = 1 + len(event.value) // 16, 0
            size += anchors[anchor][0]
        elif isinstance(event, yaml.CollectionStartEvent):
            anchors[anchor] = math.inf, 0  # an alias inside its own anchor never ends
            begun.append([anchor, size, 0])
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start, inner = begun.pop()
            anchors[anchor] = size - start, (depth := inner + 1)
        begun[-1][2] = max(begun[-1][2], depth)
        if size > MAX_VALUES or len(begun) + depth > MAX_DEPTH:
            raise InputError(
                f"{source} is too large, with its aliases written out: the limits are "
                f"{MAX_VALUES:,} values and {MAX_DEPTH} levels of nesting"
            )


def parse(text: str | bytes, source: str) -> Any:
    # libyaml is fast enough to refuse at once. What it cannot read goes to the loader's own parser.
    for parser in (getattr(yaml, "CSafeLoader", _Loader), _Loader):
        with suppress(yaml.YAMLError, UnicodeError):  # the loader below names the mistake
            _refuse_if_too_large(text, source, parser)
            break
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "".join(text for sign, text in _HINTS.items() if sign in str(error.problem))
        raise InputError(f"{source}{line}: {error.problem}{hint}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{source} is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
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
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
