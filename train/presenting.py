"""Markdown tables and plots, in which a label or a name stays text."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from wuku.io.files import draft_of

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "SimHei")


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [[_MARKUP.sub(r"\\\g<0>", " ".join(str(cell).split())) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


@contextmanager
def plotting(path: Path, panels: int = 1) -> Iterator[list[Axes]]:
    fonts = ["DejaVu Sans", *sorted(set(_CHINESE_FONTS).intersection(get_font_names()))]
    style = {"font.family": fonts, "text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore", category=UserWarning):  # type: ignore[arg-type]
        figure = Figure(figsize=(3 + 4 * panels, 4), layout="constrained")
        yield list(figure.subplots(1, panels, squeeze=False)[0])
        with draft_of(path) as draft:
            figure.savefig(draft, dpi=110)
