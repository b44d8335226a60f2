"""Colours, and keeping users' text plain."""

# Okabe and Ito's colour-blind-safe set, then some of Paul Tol's.
COLOURS = [
    *["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"],
    *["#882255", "#999933", "#332288", "#888888", "#44AA99"],
]

RC = {
    "text.parse_math": False,  # a folder may have $ in its name
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "savefig.dpi": 130,
}


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that a name cannot drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
