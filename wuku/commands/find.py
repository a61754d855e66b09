"""wuku find"""

from pathlib import Path

import click

from wuku.commands.cli import PATH, overwrite_option
from wuku.commands.show import output_option


@click.command()
@click.argument("store", type=PATH)
@click.argument("conditions", nargs=-1)
@click.option("--by", metavar="ATTRIBUTE", help="Group the things by this.")
@click.option("--column", "columns", metavar="ATTRIBUTE", multiple=True, help="Show this too. It can be repeated.")
@click.option("--variants", is_flag=True, help="Let a name stand for its variants and ships too.")
@click.option("--limit", type=click.IntRange(0), help="List at most so many things, the best documented.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each thing, one a line.")
@output_option
@overwrite_option
def find(
    store: Path,
    conditions: tuple[str, ...],
    by: str | None,
    columns: tuple[str, ...],
    variants: bool,
    limit: int | None,
    as_json: bool,
    output: Path | None,
    overwrite: bool,
) -> None:
    """List the things in STORE that meet all CONDITIONS, a thing a line.

    A condition is an attribute, one of = != ~ < <= > >=, and a value. ~ means "contains". A quantity can be in any
    unit. The shell takes < and > for its own, so put quotation marks around such a condition:

    wuku find kb.sqlite 类型~驱逐舰 "排水量>8000吨" --by 国家
    """
    from wuku.knowledge import KnowledgeBase
    from wuku.knowledge.views import answer_lines
    from wuku.outputs.streams import write_json_lines, write_lines
    from wuku.text.arguments import argument_text

    answer = KnowledgeBase(store).find(
        *map(argument_text, conditions),
        by=by and argument_text(by),
        columns=map(argument_text, columns),
        variants=variants,
        limit=limit,
    )
    if output:
        from wuku.outputs.formats import format_for, guard_output, write_table

        form = "records" if as_json else format_for(output, "records")
        with guard_output("wuku find", output, form, overwrite, [store]):
            write_json_lines(output, answer.things) if form == "records" else write_table(output, *answer.table())
    elif as_json:
        write_json_lines(None, answer.things)
    else:
        write_lines(None, answer_lines(answer))
    click.echo(f"Found {answer.total:,} {'thing' if answer.total == 1 else 'things'}.", err=True)
