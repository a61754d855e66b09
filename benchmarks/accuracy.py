"""Score labels or a model on the reference data: python benchmarks/accuracy.py DATA [MODEL] [wuku extract options]

DATA is the folder with equipment/reference.jsonl, beside a tools/score.py. Without MODEL, `annotate label` is scored.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

TUNING_LINES = 100  # errors were read and settings chosen on these lines of reference.jsonl, and on specifications


def main(data: Path, arguments: list[str]) -> None:
    scorer = runpy.run_path(str(data.parent / "tools" / "score.py"))
    files = {name: data / "equipment" / f"{name}.jsonl" for name in ("entries", "reference", "specifications")}
    reference, specifications = scorer["read"](files["reference"]), scorer["read"](files["specifications"])
    parts = {
        "reference": reference,
        "tuning lines": reference[:TUNING_LINES],
        "unread lines": reference[TUNING_LINES:],
        "specifications": specifications,
    }
    with tempfile.TemporaryDirectory() as scratch:
        texts, output = Path(scratch, "texts.jsonl"), Path(scratch, "output.jsonl")
        shown = ("id", "title", "paragraphs") if arguments else ("id", "title", "paragraphs", "infobox")
        records = ({key: entry[key] for key in shown} for entry in reference + specifications)
        texts.write_text("".join(json.dumps(record) + "\n" for record in records))
        if arguments:
            subprocess.run(["wuku", "extract", arguments[0], texts, "-o", output, *arguments[1:]], check=True)
        else:
            subprocess.run(["annotate", "label", files["entries"], texts, "-o", output], check=True)
            parts = {name: [entry for entry in entries if entry["infobox"]] for name, entries in parts.items()}
        predicted = scorer["read"](output)
    for name, entries in parts.items():
        scores = scorer["score"](entries, predicted)
        groups = ("all", "facts", "attributes", "names")
        print(
            f"{name:15}",
            *("{} {precision:.3f}/{recall:.3f}/{f1:.3f} ".format(group, **scores[group]) for group in groups),
        )
        if name == "reference":
            rows = sorted(
                ((row["f1"], label, row["reference"]) for label, row in scores.items() if label not in groups)
            )
            print(f"{'  by label':15}", *(f"{label} {f1:.2f} ({count})" for f1, label, count in rows if count >= 5))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
