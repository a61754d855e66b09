"""Values with no type of their own, which count where the infobox gives them."""

from annotate.annotation import Annotation
from annotate.cues import clause_end, clause_start
from wuku.text.phrases import occurrences
from wuku.text.segmentation import cuts_word


def label_infobox_texts(annotation: Annotation) -> None:
    """Label each item where it cuts no word and, if its attribute has cues, where one is in the clause."""
    text = annotation.text
    items = [(item, fact) for fact in annotation.facts_of("text") for item in fact.items if len(item) > 1]
    for item, fact in sorted(items, key=lambda pair: -len(pair[0])):
        attribute = fact.attribute
        for start, end in occurrences(text, item):
            if not annotation.is_free(start, end) or len(item) < 4 and cuts_word(text, start, end):
                continue
            lead, rest = text[clause_start(text, start) : start], text[end : clause_end(text, end)]
            cues = [cue for cue in attribute.before if cue in lead] + [cue for cue in attribute.after if cue in rest]
            if cues or not (attribute.before or attribute.after):
                annotation.label(start, end, attribute, f"{fact}, cue {cues[0]}" if cues else fact)
            else:
                annotation.reject("infobox value without its cue")
