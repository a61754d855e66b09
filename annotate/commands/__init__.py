"""The `annotate` program."""

from annotate.commands.build_dataset import build_dataset
from annotate.commands.check import check
from annotate.commands.convert import convert
from annotate.commands.label import label
from annotate.commands.prelabel import prelabel
from annotate.commands.review import review
from annotate.commands.synonyms import synonyms
from wuku.commands.cli import Program

main = Program(
    "annotate",
    "Label entries from their own infoboxes.",
    [build_dataset, label, synonyms, convert, check, review, prelabel],
)
