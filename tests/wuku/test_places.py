import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.corpora import read_corpus, write_corpus
from wuku.corpora.places import SentencePlace, places_path
from wuku.corpora.tsv import format_sentence
from wuku.errors import InputError
from wuku.records import Document, Link, Span

CODES = {"实体": "ST", "长度": "CD"}


def sentence(text, *spans):
    return Document(
        "a", "甲型", text, [Span(start, end, text[start:end], *rest[:1], thing=rest[1]) for start, end, *rest in spans]
    )


@pytest.fixture
def tsv(tmp_path):
    """One document whose second sentence was left out, and another with the same id."""
    parts = [
        (sentence("甲型很大。", (0, 2, "实体", 0)), 1, 0, 0),
        (sentence("乙型长5米。", (0, 2, "实体", 1), (3, 5, "长度", 1)), 1, 0, 20),
        (sentence("它长9米。", (2, 4, "长度", 0)), 1, 1, 27),
        (sentence("甲型很大。", (0, 2, "实体", 0)), 2, 0, 40),
    ]
    path = tmp_path / "train.tsv"
    path.write_text("".join(format_sentence(part[0], CODES) for part in parts), "utf-8")
    places_path(path).write_text("".join(SentencePlace.of(*part).format() for part in parts), "utf-8")
    return path


def things(path):
    return [(document.text, [(s.text, s.thing) for s in document.spans]) for document in read_corpus(path)]


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_sentences_are_joined_into_their_documents(tsv):
    assert things(tsv) == [
        ("甲型很大。乙型长5米。\n它长9米。", [("甲型", 0), ("乙型", 1), ("5米", 1), ("9米", 0)]),
        ("甲型很大。", [("甲型", 0)]),
    ]


def test_an_edited_span_keeps_its_owner_and_a_new_one_has_none(tsv):
    edit(tsv, "5\tB-CD\t1\t0\t-\n米\tI-CD", "5\tB-CD\t1\t0\t-\n米\tO")
    edit(tsv, "它\tO", "它\tB-ST")
    assert things(tsv)[0][1] == [("甲型", 0), ("乙型", 1), ("5", 1), ("它", None), ("9米", 0)]


def test_a_sentence_whose_text_was_edited_is_read_alone(tsv):
    edit(tsv, "乙", "丙")
    assert things(tsv)[:2] == [
        ("甲型很大。\n它长9米。", [("甲型", 0), ("9米", 0)]),
        ("丙型长5米。", [("丙型", None), ("5米", None)]),
    ]


@pytest.mark.parametrize("things", ["[[0,2]]", '[[0,2,1,[["搭载"]]]]', "7", '[[0,2,"x"]]'])
def test_damaged_things_are_refused_with_their_line(tsv, things):
    edit(places_path(tsv), "[[2,4,0]]", things)
    with pytest.raises(InputError, match=r"train\.sentences\.jsonl.*3"):
        read_corpus(tsv)


@given(st.lists(st.tuples(st.none() | st.integers(0, 9), st.lists(st.integers(0, 9), max_size=2)), max_size=6))
def test_things_and_links_survive_the_tsv(tmp_path_factory, owners):
    spans = [
        Span(index, index + 1, "甲", "实体", thing=thing, links=[Link("搭载", n) for n in links if thing is not None])
        for index, (thing, links) in enumerate(owners)
    ]
    path, documents = tmp_path_factory.getbasetemp() / "round.tsv", [Document("a", "甲", "甲" * 6, spans)] * 2
    write_corpus(path, documents, "tsv")
    assert read_corpus(path) == documents
