"""Score the distant labels of documents against their reference labels, which the labeller does not see.

python benchmarks/distant.py ENTRIES REFERENCE.jsonl [--errors LABEL...]

For each label: the precision and recall of spans; the share of reference spans left in doubt, and the share taught as
negatives; the share of right spans whose owner is right; and the precision and recall of whole facts.
"""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import click

from annotate.corpus import Corpus
from annotate.distant.labeller import DistantLabeller
from wuku.records import Document, Entry
from wuku.values.types import COUNTRY, types_by_label


def matched_things(document: Document, reference: list[dict], names: set[str]) -> dict[int | None, int]:
    """Each of our things as the reference's thing whose names it overlaps most often."""
    votes = defaultdict(Counter)
    for span in document.spans:
        if span.label in names:
            overlapping = (other for other in reference if other["start"] < span.end and span.start < other["end"])
            votes[span.thing].update(other["thing"] for other in overlapping if other["label"] in names)
    return {thing: counts.most_common(1)[0][0] for thing, counts in votes.items() if counts} | {0: 0}


@click.command()
@click.argument("entries", type=Path)
@click.argument("references", type=Path, nargs=-1)
@click.option("--errors", multiple=True, help="Print the errors of this label.")
@click.option("--reasons", is_flag=True, help="Give the precision of each reason for a label.")
def main(entries: Path, references: tuple[Path, ...], errors: tuple[str, ...], reasons: bool) -> None:
    corpus = Corpus([entries], None, "context")
    labeller, types = DistantLabeller(corpus.readers, corpus.entries, corpus.labeller), types_by_label(corpus.table)
    names = {label for label, kind in types.items() if kind.is_subject}

    def fact(thing: object, label: str, text: str) -> tuple:
        return label, thing, re.sub("^[前原]", "", text)[:1] if types[label] is COUNTRY else text

    for path in references:
        counts, by_reason = defaultdict(Counter), defaultdict(Counter)
        for record in map(json.loads, path.read_text("utf-8").splitlines()):
            text, title, reference = "\n".join(record["paragraphs"]), record.get("title"), record["spans"]
            if "summaries" in path.name:
                (document,) = labeller.with_owners([corpus.labeller.label(Entry(record["id"], title, [], [text]))])
            else:
                (document,) = labeller.label_texts([Document(record["id"], title, text)])
            things = matched_things(document, reference, names)
            wanted = {(span["start"], span["end"], span["label"]): span["thing"] for span in reference}
            wanted_facts = {fact(s["thing"], s["label"], s["text"]) for s in reference if s["label"] not in names}
            wanted_facts |= {(link, other, s["thing"]) for s in reference for link, other in s.get("links", ())}
            found_facts = set()

            def show(verdict: str, label: str, start: int, end: int, note: object = "", text: str = text) -> None:
                if label in errors:
                    context = f"{text[max(0, start - 22) : start]}⟦{text[start:end]}⟧{text[end : end + 22]}"
                    print(verdict, label, context.replace("\n", "¶"), note)

            for span in document.spans:
                key, thing = (span.start, span.end, span.label), things.get(span.thing, f"ours {span.thing}")
                counts[span.label].update(found=1, right=key in wanted)
                is_right = key in wanted
                if span.thing is not None and span.label not in names:
                    counts[span.label].update(owned=key in wanted, owner_right=wanted.get(key) == thing)
                    found_facts.add(fact(thing, span.label, span.text))
                    is_right = fact(thing, span.label, span.text) in wanted_facts
                elif key in wanted and span.label in names:
                    counts[span.label].update(owned=1, owner_right=wanted[key] == thing)
                kind = span.label if types[span.label] is COUNTRY or span.label in names else "value"
                by_reason[kind, str(span.evidence).split("; ")[-1]].update(found=1, right=is_right)
                if not is_right:
                    show("owner" if key in wanted else "wrong", span.label, span.start, span.end, span.evidence)
                for link in span.links:
                    found_facts.add(linked := (link.relation, things.get(link.thing), thing))
                    if linked not in wanted_facts:
                        show("wrong", link.relation, span.start, span.end)
            found = {(span.start, span.end, span.label) for span in document.spans}
            for start, end, label in wanted:
                doubts = (doubt for doubt in document.doubts if doubt.start < end and start < doubt.end)
                is_doubted = (start, end, label) not in found and any(label in doubt.labels for doubt in doubts)
                is_negative = (start, end, label) not in found and not is_doubted
                counts[label].update(wanted=1, doubted=is_doubted, negative=is_negative)
                if (start, end, label) not in found:
                    ours = [span.text + span.label for span in document.spans if span.start < end and start < span.end]
                    show("doubt" if is_doubted else "missed", label, start, end, ours)
            for item in wanted_facts | found_facts:
                is_wanted, is_found = item in wanted_facts, item in found_facts
                counts[item[0]].update(facts_wanted=is_wanted, facts=is_found, facts_right=is_wanted and is_found)
        report(path, counts, names)
        for (label, reason), count in sorted(by_reason.items()) if reasons else ():
            if count["found"] >= 8:
                print(f"{count['right'] / count['found']:.2f} {count['found']:5}  {label}: {reason}")


def report(path: Path, counts: dict[str, Counter], names: set[str]) -> None:
    columns = {
        "span P": ("right", "found"),
        "span R": ("right", "wanted"),
        "doubt": ("doubted", "wanted"),
        "negative": ("negative", "wanted"),
        "owner": ("owner_right", "owned"),
        "fact P": ("facts_right", "facts"),
        "fact R": ("facts_right", "facts_wanted"),
    }
    counts["all values"] = sum((count for label, count in counts.items() if label not in names), Counter())
    print(f"{path.name}\n{''.join(f'{name:>9}' for name in columns)}    facts")
    for label, count in sorted(counts.items(), key=lambda item: -max(item[1]["wanted"], item[1]["facts_wanted"])):
        shares = "".join(f"{count[part] / max(1, count[whole]):9.2f}" for part, whole in columns.values())
        print(f"{shares}{count['facts_wanted']:9}  {label}")


if __name__ == "__main__":
    main()
