"""Things and links on their way through the labelling tools."""

import json
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wuku.corpora import label_studio_config, read_corpus, write_corpus
from wuku.corpora.cutting import into_sentences
from wuku.corpora.formats import WITH_RELATIONS
from wuku.corpora.things import UNREAD
from wuku.records import Document, Link, Span

TEXT = "云杉携带松针，云杉又叫大树，重41吨。"


def meaning(document):
    """All that must survive. Things other than the title are told apart by their first span, not by their number."""
    firsts = {span.thing: span.start + 1 for span in reversed(document.spans)} | {0: 0, None: None}
    spans = [
        (span.start, span.text, span.label, firsts[span.thing], {(x.relation, firsts[x.thing]) for x in span.links})
        for span in document.spans
    ]
    return document.id, document.title, document.text, spans


@st.composite
def documents(draw, name):
    title = draw(st.sampled_from([None, "云杉", "😀 冷杉"]))
    things = st.integers(0 if title else 1, 3)
    names = draw(st.lists(st.tuples(st.sampled_from(["云杉", "松针", "𠀀-1"]), things), min_size=1, max_size=6))
    named = sorted({thing for _, thing in names} | ({0} if title else set()))
    links = st.lists(
        st.builds(Link, st.sampled_from(["搭载", "is a"]), st.sampled_from(named)), max_size=2, unique=True
    )
    parts = [(words, "名", thing, draw(links)) for words, thing in names]
    parts += [("41吨", "重量", thing, []) for thing in draw(st.lists(st.sampled_from([*named, None]), max_size=4))]
    document = Document(name, title, "")
    for words, label, thing, own_links in draw(st.permutations(parts)):
        start = len(document.text)
        document.spans.append(Span(start, start + len(words), words, label, thing=thing, links=own_links))
        document.text += words + draw(st.sampled_from(["", "，😀", "\n"]))
    document.text += "完"
    return document


@pytest.mark.parametrize("format", WITH_RELATIONS)
@settings(max_examples=40)
@given(corpus=st.tuples(documents("a"), documents("b")))
def test_a_round_trip_keeps_things_and_links(tmp_path_factory, format, corpus):
    path, counts = tmp_path_factory.mktemp("trip") / "corpus", Counter()
    write_corpus(path, corpus, format, names=["名"])
    assert list(map(meaning, read_corpus(path, counts=counts))) == list(map(meaning, corpus))
    assert all("prediction" in reason for reason in counts)


@pytest.fixture
def drawn(tmp_path):
    """Read a Label Studio export of TEXT with these arrows, as (from, to, label, direction)."""

    def drawn(*arrows, more=(), **options):
        ranges = [(0, 2, "实体"), (4, 6, "实体"), (7, 9, "实体"), (11, 13, "别名"), (15, 18, "重量"), *more]
        result = [{"id": f"r{i}", "value": {"start": a, "end": b, "labels": [x]}} for i, (a, b, x) in enumerate(ranges)]
        for source, target, label, *direction in arrows:
            ends = {"from_id": f"r{source}", "to_id": f"r{target}", "direction": (*direction, "right")[0]}
            result.append(ends | {"type": "relation", "labels": [label] if label else []})
        (tmp_path / "a.json").write_text(json.dumps([{"data": {"text": TEXT}, "annotations": [{"result": result}]}]))
        counts = Counter()
        [document] = read_corpus(tmp_path / "a.json", counts=counts, **options)
        return [span.thing for span in document.spans], [span.links for span in document.spans], counts

    return drawn


def test_without_relations_of_ours_owners_are_unknown(drawn):
    assert drawn()[0] == [None] * 5
    assert drawn((0, 1, "Social"))[::2] == ([None] * 5, {UNREAD: 1})


def test_arrows_as_people_draw_them(drawn):
    things, links, counts = drawn((1, 0, "搭载", "left"), (2, 3, ""), (4, 3, "归属"))
    assert (things, links[1], counts) == ([1, 2, 1, 1, 1], [Link("搭载", 1)], {})
    things, _, counts = drawn((4, 0, "归属"), (4, 1, "归属"), (1, 0, "归属"), (3, 9, "归属"))
    assert things == [1, 2, 1, None, 1] and counts == {"further owners of a value left out": 1, UNREAD: 2}
    assert drawn((2, 0, "不同"), (1, 0, "同一"))[0] == [1, 1, 2, None, None]


def test_renaming_and_overlaps_keep_things_and_links(drawn):
    longer = [(3, 6, "实体"), (14, 18, "重量")]
    things, links, _ = drawn((0, 1, "搭载"), (4, 2, "归属"), more=longer, renames={"搭载": "carries", "实体": "name"})
    assert (things, links[1]) == ([1, 2, 1, None, 1], [Link("carries", 1)])
    assert drawn((0, 1, "搭载"), renames={"搭载": ""})[2] == {"links dropped by --rename": 1}


@pytest.fixture
def titled():
    spans = [Span(4, 6, "松针", "实体", thing=1, links=[Link("搭载", 0)]), Span(15, 18, "41吨", "重量", thing=0)]
    return Document("a", "云杉坦克", TEXT, spans, extra={"url": "u"})


def test_cutting_keeps_things_and_links(titled):
    spans = [span for part in into_sentences(titled, commas=True) for span in part.spans]
    assert [(span.thing, span.links) for span in spans] == [(1, [Link("搭载", 0)]), (0, [])]


def test_doccano_ids_are_unique_in_the_file(titled, tmp_path, read_json):
    write_corpus(tmp_path / "a", [titled, titled], "doccano")
    ids = [entity["id"] for record in read_json(tmp_path / "a") for entity in record["entities"]]
    assert len(ids) == len(set(ids)) == 6 and read_corpus(tmp_path / "a")[0] == titled


def test_the_interface_offers_what_the_tasks_use_and_json_min_says_what_it_lost(titled, tmp_path):
    write_corpus(tmp_path / "a.json", [titled])
    [task] = json.loads((tmp_path / "a.json").read_bytes())
    results = task["annotations"][0]["result"]
    view = ElementTree.fromstring(label_studio_config(["实体", "重量"], ["搭载"]))
    offered = {tag: {item.get("value") for item in view.iter(tag)} for tag in ("Label", "Relation")}
    values = [result["value"] for result in results if "value" in result]
    assert {value["labels"][0] for value in values} == offered["Label"]
    assert {result["labels"][0] for result in results if "labels" in result} < offered["Relation"]

    (tmp_path / "min.json").write_text(json.dumps([task["data"] | {"id": 1, "label": values}]))
    counts = Counter()
    [document] = read_corpus(tmp_path / "min.json", counts=counts)
    assert document.text == TEXT and [(span.start, span.thing) for span in document.spans] == [(4, None), (15, None)]
    assert "no relations" in next(iter(counts))


@pytest.mark.parametrize("name", ["label-studio.json", "doccano.jsonl", "brat"])
def test_files_of_the_first_release_with_relations(repository, name):
    [document] = read_corpus(repository / "tests" / "stored" / "relations-1" / name)
    assert (document.title, document.text) == ("云杉坦克", TEXT)
    assert [(s.start, s.thing, s.links) for s in document.spans] == [
        (0, 0, []),
        (4, 1, [Link("搭载", 0)]),
        (7, 2, []),
        (15, 2, []),
    ]


@pytest.mark.parametrize("name", ["news", "articles", "summaries", "sections"])
def test_real_documents(shared_data, read_json, tmp_path, name):
    path, counts = shared_data / "documents" / f"{name}-train.jsonl", Counter()
    corpus = read_corpus(path, counts=counts)
    stored = [(span["thing"], span.get("links", [])) for record in read_json(path) for span in record["spans"]]
    assert [(s.thing, [list(x[:2]) for x in s.links]) for item in corpus for s in item.spans] == stored and not counts
    some = [document for document in corpus[::8] if document.spans]
    for format in ("label-studio", "doccano", "brat"):
        write_corpus(tmp_path / format, some, format)
        assert sorted(map(meaning, read_corpus(tmp_path / format))) == sorted(map(meaning, some))
