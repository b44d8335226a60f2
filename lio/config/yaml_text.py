"""YAML as people type it: `1e-4` is a number, `010` is ten, and a repeated key is an error."""

import re
from pathlib import Path
from typing import Any

import yaml

from lio.errors import InputError

MAX_BYTES = 1_000_000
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
_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_row)
for _kind in (_Loader, _Dumper):
    _kind.add_implicit_resolver(
        "tag:yaml.org,2002:float",
        re.compile(r"[-+]?(\d+\.?\d*[eE][-+]?\d+|\.\d+([eE][-+]?\d+)?)$"),
        list("-+.0123456789"),
    )


def parse(text: str | bytes, source: str) -> Any:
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
