"""The table and the plot of an experiment."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from train.experiments.plans import TEST
from train.presenting import markdown_table, plotting
from wuku.io.files import write_file
from wuku.io.guard import OutputGuard
from wuku.io.sheets import write_rows

_ROW_NAMES = ("model", "size", "trained on", TEST)
_PERCENTAGES = ("precision", "recall", "f1")
_COSTS = ("characters", "seconds", "cpu_seconds")


class Report:
    def __init__(self, folder: Path, kind: str, overwrite: bool) -> None:
        self.files = [folder / f"{kind}{ending}" for ending in (".csv", ".md", ".png", "-runs.csv")]
        record = folder / "runs" / f"{kind}.digests"  # where 0.2.0 kept them
        known = record.read_text("utf-8").split() if record.exists() else ()
        tables = [file.name for file in self.files if file.suffix != ".png"]
        self._guard = OutputGuard("train experiment", folder, overwrite, names=tables, known=known)

    def write(self, rows: list[dict[str, Any]]) -> str:
        """Write all the files, and return the Markdown."""
        table, markdown, plot, each_run = self.files
        runs = pd.DataFrame(rows)
        runs[list(_PERCENTAGES)] *= 100
        names = [name for name in _ROW_NAMES if name in runs]
        summary = _summarise(runs, names)
        text = markdown_table([*names, "runs", "precision", "recall", "F1", *_COSTS], _cells(summary, names))
        with self._guard:
            for path, frame in ((table, summary), (each_run, runs)):
                write_rows(path, list(frame), frame.round(2).astype(object).fillna("").itertuples(index=False))
            with write_file(markdown) as file:
                file.write(text)
        with plotting(plot) as (panel,):
            (_plot_grid if TEST in names else _plot_curve if "size" in names else _plot_points)(panel, summary, runs)
        return text


def _summarise(runs: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The spread is the sample standard deviation, which one run does not have."""
    columns = {"runs": ("f1", "size")}
    for name in _PERCENTAGES:
        columns |= {name: (name, "mean"), f"{name}_std": (name, "std")}
    return runs.groupby(names, sort=False).agg(**columns, **{name: (name, "mean") for name in _COSTS}).reset_index()


def _cells(summary: pd.DataFrame, names: list[str]) -> list[list[Any]]:
    def with_spread(row: dict[str, Any], name: str) -> str:
        return f"{row[name]:.2f}" + (f" ± {row[f'{name}_std']:.2f}" if row["runs"] > 1 else "")

    return [
        [*(row[name] for name in (*names, "runs")), *(with_spread(row, name) for name in _PERCENTAGES)]
        + [f"{row[name]:,.0f}" for name in _COSTS]
        for row in summary.to_dict("records")
    ]


def _plot_points(panel: Axes, summary: pd.DataFrame, runs: pd.DataFrame) -> None:
    panel.errorbar(summary["f1"], summary["model"], xerr=summary["f1_std"].fillna(0), fmt="D", capsize=4)
    panel.plot(runs["f1"], runs["model"], ".", color="grey")
    panel.set(xlabel="F1: each run, mean and standard deviation", ylim=(len(summary) - 0.5, -0.5))
    panel.grid(axis="x", alpha=0.3)


def _plot_curve(panel: Axes, summary: pd.DataFrame, _: pd.DataFrame) -> None:
    for model, points in summary.groupby("model", sort=False):
        panel.errorbar(
            points["characters"], points["f1"], points["f1_std"].fillna(0), marker="o", capsize=4, label=model
        )
    panel.set(xlabel="characters of training text", ylabel="F1")
    panel.legend()


def _plot_grid(panel: Axes, summary: pd.DataFrame, _: pd.DataFrame) -> None:
    grid = summary.pivot_table("f1", ["model", "trained on"], TEST, sort=False)
    panel.imshow(grid, cmap="Blues", vmin=0, vmax=130, aspect="auto")  # pale enough for black figures
    for (row, column), f1 in np.ndenumerate(grid.to_numpy()):
        panel.text(column, row, f"{f1:.1f}", ha="center", va="center")
    panel.set_xticks(range(len(grid.columns)), grid.columns)
    panel.set_yticks(range(len(grid)), [": ".join(names) for names in grid.index])
    panel.set(title="F1", xlabel=TEST, ylabel="trained on")
