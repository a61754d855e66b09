"""The view in a terminal: each text with its spans coloured, over a table of its facts."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wuku.outputs.facts import facts_of, value_text
from wuku.outputs.streams import inert
from wuku.records import Document, Fact
from wuku.table import Table

if TYPE_CHECKING:
    import rich.table

_COLOURS = ("cyan", "green", "yellow", "magenta", "blue", "red")


def show(documents: Iterable[Document], table: Table, finds_facts: bool) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console()
    colours = {label: _COLOURS[index % len(_COLOURS)] for index, label in enumerate(table.by_name)}
    for document in documents:
        console.print(Text.assemble((inert(f"[{document.id}] "), "dim"), (inert(document.title or ""), "bold")))
        text, reached = Text(), 0
        for span in document.spans:
            text.append(inert(document.text[reached : span.start]))
            text.append(inert(span.text), f"bold underline {colours[span.label]}")
            text.append(inert(f"[{span.label}]"), f"dim {colours[span.label]}")
            reached = span.end
        console.print(text.append(inert(document.text[reached:])), soft_wrap=True)
        if facts := facts_of(document, table, finds_facts):
            console.print(_table(facts, colours))
        else:
            console.print("No facts.\n" if finds_facts else "No entities.\n", style="dim")


def _table(facts: list[Fact], colours: dict[str, str]) -> "rich.table.Table":
    from rich import box
    from rich.table import Column
    from rich.table import Table as Grid
    from rich.text import Text

    header = ("subject", "attribute", "text", "value", "confidence")
    first = 0 if facts[0].subject else 1  # entities have none
    table = Grid(*(Column(name, overflow="fold") for name in header[first:]), box=box.SIMPLE_HEAD)
    for fact in facts:
        value = f"{value_text(fact.value)} {fact.unit or ''}".strip() + (
            f" ({fact.qualifier})" if fact.qualifier else ""
        )
        cells = [
            fact.subject or "",
            fact.attribute,
            fact.text,
            value,
            "" if fact.confidence is None else f"{fact.confidence:.2f}",
        ]
        texts = [Text(inert(cell)) for cell in cells]  # a plain string would be read as markup
        texts[1].stylize(colours[fact.attribute])
        table.add_row(*texts[first:])
    return table
