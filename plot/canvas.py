"""An empty figure in a paper's size: its fonts, its one legend, and saving it."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from lio.errors import InputError, RunError
from lio.files.writing import replacing
from lio.plot.style import COLUMN_WIDTH, PAGE_WIDTH, PANEL_HEIGHT, RC

Size = str | Sequence[float] | None  # "column", "page", "WIDTHxHEIGHT", or those two in inches
_INCHES = (1, 50)
_MISSING_GLYPH = "Glyph .* missing from font"


class PaperFigure(Figure):
    """A figure that keeps its style when you save it yourself, and that a notebook shows."""

    rc: dict[str, Any] = RC

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(self.rc), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
            warnings.filterwarnings("always", _MISSING_GLYPH)
            super().savefig(*arguments, **options)
        advice = (
            "the font lacks some characters of the names, which are drawn as boxes; choose one "
            "that has them with --font NAME_OR_FILE (font= in Python), such as 'Noto Sans CJK JP'"
        )
        texts = [str(each.message) for each in caught]
        for text in dict.fromkeys(advice if re.match(_MISSING_GLYPH, x) else x for x in texts):
            warnings.warn(text, stacklevel=2)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png", dpi=130)
        return image.getvalue()


@contextmanager
def panels(
    rows: int, columns: int, *paths: Path, size: Size = None, font: str | None = None
) -> Iterator[tuple[Figure, Any]]:
    """Yield a figure and its `[row, column]` axes, and save it to `paths` on leaving."""
    check_names(*paths)
    rc = RC | ({"font.family": [_family(font), "DejaVu Sans"]} if font else {})
    with matplotlib.rc_context(rc), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", _MISSING_GLYPH)  # saving gives one warning for them all
        figure = PaperFigure(_inches(size, rows, columns), layout="constrained")
        figure.rc = rc
        yield figure, figure.subplots(rows, columns, squeeze=False)
        if size is None or (isinstance(size, str) and size in ("column", "page")):
            heights = [legend.get_window_extent().height / figure.dpi for legend in figure.legends]
            figure.set_figheight(figure.get_figheight() + sum(heights))
    for path in paths:
        save(figure, path)


def check_names(*paths: Path) -> None:
    for path in paths:
        if path.suffix.lower() not in (".png", ".pdf", ".svg"):
            raise RunError(f"{path}: a figure's name must end in .png, .pdf or .svg")


def save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = path.suffix[1:].lower()
    with replacing(path) as file:
        figure.savefig(
            file, format=kind, metadata={"CreationDate": None} if kind == "pdf" else None
        )


def legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Put one legend below the panels, in as few rows as fit the figure's width."""
    for rows in range(1, len(entries) + 1):
        columns = -(-len(entries) // rows)
        box = figure.legend(*zip(*entries, strict=True), loc="outside lower center", ncols=columns)
        if columns == 1 or box.get_window_extent().width <= figure.bbox.width:
            return
        box.remove()


def _inches(size: Size, rows: int, columns: int) -> tuple[float, float]:
    widths = {"column": COLUMN_WIDTH, "page": PAGE_WIDTH}
    if size is None:
        size = "column" if columns == 1 else "page"
    if isinstance(size, str) and size in widths:
        return widths[size], PANEL_HEIGHT * rows + 0.15
    try:
        width, height = map(
            float, re.split("[x×,]", size.lower()) if isinstance(size, str) else size
        )
    except (ValueError, TypeError):
        width = height = 0
    if not all(_INCHES[0] <= side <= _INCHES[1] for side in (width, height)):
        raise InputError(
            f"a size is column, page, or a width and a height of {_INCHES[0]} to {_INCHES[1]} "
            f"inches, such as 5x2.5; got {size!r}"
        )
    return width, height


def _family(font: str) -> str:
    """Return the family of an installed font, or of a font file."""
    try:
        if Path(font).is_file():
            font_manager.fontManager.addfont(font)
            return font_manager.FontProperties(fname=font).get_name()
        font_manager.findfont(font_manager.FontProperties(family=[font]), fallback_to_default=False)
    except (ValueError, RuntimeError, OSError):
        known = ", ".join(sorted(font_manager.get_font_names())[:40])
        raise InputError(f"{font!r} is no font file or installed font; there are {known}") from None
    return font
