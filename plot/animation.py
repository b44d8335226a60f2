"""An episode as a GIF: the board, who pays whom, and running totals."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from PIL import Image, ImageDraw, ImageFont

from lio.plot.style import RC
from lio.terminal import printable, shortened

MAX_FRAMES = 500
_SMALLEST_PAYMENT = 0.005  # less would read as 0.00
_LISTED = 6  # payments per step, the largest first
_LEDGER, _LETTER = (450, 56), (8, 17)  # its corner, and the size of its letters, in pixels
_GOLD = "#E69F00"
_RED = "#FF8A80"  # for fines


@dataclass
class Episode:
    title: str
    action_names: list[str]
    actions: np.ndarray  # [step, agent]
    rewards: np.ndarray  # [step, agent]
    incentives: np.ndarray  # [step, giver, recipient]; the diagonal is a designer's
    boards: Sequence[Any]  # after each step: a game's Board, or None


def write_gif(episode: Episode, file: BinaryIO) -> None:
    steps = len(episode.rewards)
    pace = 1500 if steps <= 10 else 400  # milliseconds
    frames = _frames(episode)
    durations = [pace] * (steps - 1) + [3000]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)


def _frames(episode: Episode) -> Iterator[Image.Image]:
    steps, agents = episode.rewards.shape
    height = max(4.8, 0.22 * (agents + _LISTED + 7))
    with matplotlib.rc_context(RC | {"axes.grid": False}):  # type: ignore[arg-type]
        figure = Figure((9.6, height), dpi=90)
        canvas = FigureCanvasAgg(figure)
        axes = figure.add_axes((0.02, 0.03, 0.48, 1 - 0.9 / height))
        picture = _lay_out_board(axes, episode)
        axes.apply_aspect()  # the payments' labels are placed in screen space
        largest = abs(episode.incentives).max()
        for step in range(steps):
            for drawn in [*axes.texts, *axes.lines]:
                drawn.remove()
            title = f"{episode.title}: step {step + 1} of {steps}"
            figure.suptitle(printable(title), y=1 - 0.1 / height)
            places = _draw_board(axes, picture, episode, step)
            payments = _payments(episode.incentives[step])
            _draw_payments(axes, places, payments[:_LISTED], largest)
            canvas.draw()  # type: ignore[no-untyped-call]
            frame = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
            _type(frame, _ledger(episode, step, payments))
            yield frame.quantize(method=Image.Quantize.FASTOCTREE)


def _type(frame: Image.Image, text: str) -> None:
    """Stamp the letters one by one. Setting them anew would take half of the film's time."""
    for row, line in enumerate(text.split("\n")):
        for column, letter in enumerate(line):
            if letter != " ":
                place = _LEDGER[0] + column * _LETTER[0], _LEDGER[1] + row * _LETTER[1]
                frame.paste(0, place, _stamp(letter))


@functools.cache
def _stamp(letter: str) -> Image.Image:
    stamp = Image.new("L", (2 * _LETTER[0], _LETTER[1]))
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans Mono"), 13)
    ImageDraw.Draw(stamp).text((0, 0), letter, fill=255, font=font)
    return stamp


def _lay_out_board(axes: Axes, episode: Episode) -> AxesImage:
    """Draw what all frames share: a board's frame, or else a table of agents by actions."""
    axes.set_xticks([])
    axes.set_yticks([])
    axes.spines[:].set_visible(False)
    if (board := episode.boards[0]) is not None:
        return axes.imshow(board.cells, interpolation="nearest")
    shape = (episode.actions.shape[1], len(episode.action_names))
    axes.set_xticks(range(shape[1]), map(printable, episode.action_names), size=12)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    return axes.imshow(np.indices(shape).sum(axis=0) % 2, "Greys", vmin=-1, vmax=12, aspect="auto")


def _draw_board(axes: Axes, picture: AxesImage, episode: Episode, step: int) -> np.ndarray:
    """Draw the cells and the agents. Returns each agent's (x, y)."""
    board, actions = episode.boards[step], episode.actions[step]
    if board is None:
        places = np.stack([actions, np.arange(len(actions))], axis=1)
    else:
        picture.set_data(board.cells)
        places = board.agents[:, ::-1]
    size = float(np.clip(130 / max(picture.get_size()), 7, 20))
    if board is not None and board.facing is not None:
        axes.plot(*(places + 0.4 * board.facing[:, ::-1]).T, "o", color="w", ms=size / 4)
    disc = {"boxstyle": "circle,pad=0.12", "facecolor": "white", "edgecolor": "0.2"}
    for agent, (x, y) in enumerate(places):
        axes.text(x, y, str(agent), size=size, ha="center", va="center", bbox=disc, zorder=5)
    return places


def _payments(incentives: np.ndarray) -> list[tuple[float, int, int]]:
    """(amount, giver, recipient), the largest first."""
    pairs = np.argwhere(abs(incentives) >= _SMALLEST_PAYMENT)
    return sorted(
        ((incentives[i, j], i, j) for i, j in pairs), key=lambda payment: -abs(payment[0])
    )


def _draw_payments(
    axes: Axes, places: np.ndarray, payments: list[tuple[float, int, int]], largest: float
) -> None:
    for amount, giver, recipient in payments:
        if giver == recipient:  # a designer has no place on the board
            continue
        start, end, colour = places[giver], places[recipient], _GOLD if amount > 0 else _RED
        arrow = {
            "arrowstyle": "-|>",
            "color": colour,
            "linewidth": 1 + 3 * abs(amount) / largest,
            "shrinkA": 12,
            "shrinkB": 12,
            "mutation_scale": 18,
            "connectionstyle": "arc3,rad=0.3",
        }
        axes.annotate("", tuple(end), tuple(start), arrowprops=arrow)
        # The middle of the arc, which bends in screen space.
        a, b = axes.transData.transform([start, end])
        outwards = np.array([b[1] - a[1], a[0] - b[0]])
        # Between neighbours it stands further out, clear of their numbers.
        middle = (a + b) / 2 + outwards * max(0.15, 28 / max(np.hypot(*outwards), 1))
        x, y = axes.transData.inverted().transform(middle)
        label = {"boxstyle": "round,pad=0.15", "facecolor": colour, "linewidth": 0}
        axes.text(x, y, f"{amount:.2f}", size=11, ha="center", va="center", bbox=label)


def _ledger(episode: Episode, step: int, payments: list[tuple[float, int, int]]) -> str:
    so_far = episode.incentives[: step + 1].sum(axis=0)
    spent = (abs(episode.incentives[: step + 1]) * (1 - np.eye(len(so_far)))).sum(axis=(0, 2))
    rewards = episode.rewards[: step + 1].sum(axis=0)
    lines = [f"{'':<20}{' totals so far ':-^23}", f"{'agent action':<20}reward received   given"]
    for agent, action in enumerate(episode.actions[step]):
        name = shortened(episode.action_names[action], 13)
        got, gave = so_far[:, agent].sum(), spent[agent]
        lines.append(f"{agent:>5} {name:<13}{rewards[agent]:>7.4g}{got:>9.2f}{gave:>8.2f}")
    lines += [
        f"{'all':>5} {'':<13}{rewards.sum():>7.4g}{so_far.sum():>9.2f}{spent.sum():>8.2f}",
        "",
    ]
    for amount, i, j in payments[:_LISTED]:
        giver = "designer" if i == j else i
        lines.append(f"{giver:>5} {'pays' if amount > 0 else 'fines'} {j}: {abs(amount):.2f}")
    if rest := payments[_LISTED:]:
        lines.append(f"      and {len(rest)} smaller, {sum(abs(p[0]) for p in rest):.2f} in all")
    return "\n".join(lines if payments else [*lines, "  nobody pays"])
