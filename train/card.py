"""The model card, and the training curve that it shows."""

from pathlib import Path
from typing import Any

from train.journal import Curves
from train.presenting import markdown_table, plotting

CARD, CURVE = "README.md", "curve.png"

_OPENING = """---
language: zh
library_name: wuku
pipeline_tag: token-classification
---

# A wuku model

It finds {what} in Chinese text: `wuku extract THIS_FOLDER TEXT`. Training took {seconds:,} seconds.
"""
_SCORES = """Exact spans, against the dataset's own labels. Where rules made those, this says how well the model
copies the rules, not how right it is. The dev split chose the weights, so it flatters them.
"""


def write_card(folder: Path, fields: dict[str, Any], curves: Curves) -> None:
    what = "facts" if fields["finds_facts"] else "entities"
    parts = [_OPENING.format(what=what, seconds=fields["seconds"]), "## Scores\n"]
    parts.append(
        _SCORES if fields["scores"] else "No labelled text was held out. `train evaluate` scores it on a file.\n"
    )
    for split, scores in fields["scores"].items():
        rows = (
            (label, *(f"{row[measure]:.3f}" for measure in ("precision", "recall", "f1")), row["support"])
            for label, row in scores.items()
        )
        parts.append(markdown_table([split, "precision", "recall", "F1", "spans"], rows))
    parts += ["## Labels\n", markdown_table(["labels"], [["、".join(fields["labels"])]]), "## Training\n"]
    if curves:
        _plot(folder / CURVE, curves)
        parts.append(f"![Training curve]({CURVE})\n")
    if sizes := [(split, *size) for split, size in fields.get("data", {}).items()]:
        parts.append(markdown_table(["data", "documents", "characters", "spans"], sizes))
    given = ((name, value) for name, value in fields["settings"].items() if value not in (None, ""))
    parts.append(markdown_table(["setting", "value"], given))
    (folder / CARD).write_text("\n".join(parts), "utf-8")


def _plot(path: Path, curves: Curves) -> None:
    with plotting(path, len(curves)) as panels:
        for panel, (name, points) in zip(panels, curves.items(), strict=True):
            panel.plot(*zip(*points, strict=True), marker=".")
            panel.set(title=name, xlabel="step")
