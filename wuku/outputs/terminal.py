"""The view in a terminal: each text with its spans coloured, over a table of its facts."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from wuku.outputs.facts import value_text
from wuku.records import Document, Fact

if TYPE_CHECKING:
    from rich.table import Table

    from wuku.extraction.extractor import Extractor

_COLOURS = ("cyan", "green", "yellow", "magenta", "blue", "red")
_ACTED_ON = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # controls, and changes of direction


def inert(text: str) -> str:
    """Replace, one for one, the characters that a terminal would act on."""
    return _ACTED_ON.sub("\ufffd", text)


def show(documents: Iterable[Document], extractor: "Extractor") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console()
    colours = {label: _COLOURS[index % len(_COLOURS)] for index, label in enumerate(extractor.labels)}
    for document in documents:
        console.print(Text.assemble((inert(f"[{document.id}] "), "dim"), (inert(document.title or ""), "bold")))
        text, reached = Text(), 0
        for span in document.spans:
            text.append(inert(document.text[reached : span.start]))
            text.append(inert(span.text), f"bold underline {colours[span.label]}")
            text.append(inert(f"[{span.label}]"), f"dim {colours[span.label]}")
            reached = span.end
        console.print(text.append(inert(document.text[reached:])), soft_wrap=True)
        if facts := extractor.facts(document):
            console.print(_table(facts, colours))
        else:
            console.print("No facts.\n" if extractor.finds_facts else "No entities.\n", style="dim")


def _table(facts: list[Fact], colours: dict[str, str]) -> "Table":
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    header = ("subject", "attribute", "text", "value", "confidence")
    first = 0 if facts[0].subject else 1  # entities have none
    table = Table(*(Column(name, overflow="fold") for name in header[first:]), box=box.SIMPLE_HEAD)
    for fact in facts:
        value = f"{value_text(fact.value)} {fact.unit or ''}".strip()
        cells = [fact.subject or "", fact.attribute, fact.text, value, f"{fact.confidence:.2f}"]
        texts = [Text(inert(cell)) for cell in cells]  # a plain string would be read as markup
        texts[1].stylize(colours[fact.attribute])
        table.add_row(*texts[first:])
    return table
