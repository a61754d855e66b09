from types import SimpleNamespace

import pytest

from annotate.cues import Cue
from annotate.readers import Readers
from annotate.resolver import Resolver
from annotate.rules.interface import Passage, Proposal
from wuku.records import Entry

ENTRY = Entry("1", "甲", [("长", "5米"), ("宽", "5米")], ["一二三四五六"])


@pytest.fixture(scope="module")
def readers(table):
    return Readers(table)


@pytest.fixture(scope="module")
def passage(readers):
    return Passage(ENTRY, readers)


def resolve(readers, *groups):
    rules = [SimpleNamespace(propose=lambda passage, settled, group=group: group) for group in groups]
    return Resolver(readers, rules).label(ENTRY)


@pytest.mark.parametrize(
    ("stated", "cues", "expected"),
    [
        ([], [], "长度"),  # the first
        ([1], [], "宽度"),
        ([0, 1], [], None),
        ([0, 1], [("宽", 1, 0)], "宽度"),
        ([1], [("全长", 0, 0)], "长度"),  # a cue that touches it, over the infobox
        ([1], [("全长", 0, 9)], "宽度"),  # the infobox, over a far cue
        ([], [("全长", 0, 9), ("翼展", 1, 6)], "宽度"),
    ],
)
def test_siblings_are_settled_by_cue_infobox_and_order(readers, passage, stated, cues, expected):
    rows = [pair.attribute for pair in passage.pairs]
    cues = [Cue(word, rows[index], distance=distance) for word, index, distance in cues]
    annotation = resolve(readers, [Proposal(0, 2, rows, "", [passage.pairs[index] for index in stated], cues)])
    assert [span.label for span in annotation.spans] == [expected] * bool(expected)
    assert annotation.doubts == [(0, 2, ("长度", "宽度"))] * (not expected)


def test_the_higher_rule_wins_an_overlap_unless_it_lets_go(readers, passage):
    rows = [passage.pairs[0].attribute]
    higher = [Proposal(0, 2, rows), Proposal(2, 4, (), "not ours"), Proposal(4, 6, rows, sure=False, holds=False)]
    annotation = resolve(readers, higher, [Proposal(start, start + 1, rows) for start in (1, 3, 5)])
    assert [span.text for span in annotation.spans] == ["一二", "六"]
    assert annotation.rejections == ["not ours"]
