"""Choosing among the senses of a name."""

from urllib.parse import unquote

from crawler.domain import Domain
from crawler.names import Name
from crawler.outcomes import Miss, Outcome
from crawler.parsers.page import Page, Sense

_SENSES_SHOWN = 8


def choose_sense(page: Page, name: Name, domain: Domain) -> Sense | None:
    """Return the sense that is meant: `page.sense` itself, another one, or None if nothing speaks for any.

    Raises Miss when several others fit equally well.
    """
    senses = [page.sense, *page.other_senses] if page.entry else page.other_senses
    brackets = name.text.replace("（", "(").replace("）", ")")
    fitting = [sense for sense in senses if f"({sense.label})" in brackets]
    fitting = fitting or [sense for sense in senses if _in_domain(sense, page, domain)]
    if not fitting:
        return None
    hints = [*name.hints, *filter(None, [domain.final_noun(name.text)])]
    scores = [sum(hint in sense.description for hint in hints) for sense in fitting]
    best = [sense for sense, score in zip(fitting, scores, strict=True) if score == max(scores)]
    if len(best) > 1 and best[0] is not page.sense:
        raise ambiguous(best)
    return best[0]


def ambiguous(senses: list[Sense]) -> Miss:
    choices = "; ".join(f"{sense.label} {unquote(sense.path)}" for sense in senses[:_SENSES_SHOWN])
    return Miss(Outcome.AMBIGUOUS, f"put the address of one sense in the list of names: {choices}")


def _in_domain(sense: Sense, page: Page, domain: Domain) -> bool:
    if sense is page.sense and page.entry and domain.covers_infobox(page.entry.infobox):
        return True
    return domain.covers_label(sense.description)
