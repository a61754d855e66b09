import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.text.normalising import key_of, normalise
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cuts_word
from wuku.text.sentences import split_sentences
from wuku.text.symbols import trimmed

awkward_text = st.text() | st.text("歼-20。！？\n\r ”）ＡⅡ㎞…\u200b𠀀😀級")


@given(awkward_text)
def test_folding_keeps_offsets(text):
    assert len(normalise(text)) == len(text)


def test_spellings_of_a_name_share_a_key():
    assert normalise("ＡＮ／ＡＰＧ－７７雷達「戰鬥」") == "AN/APG-77雷达“战斗”"
    assert {key_of(normalise(name)) for name in ("殲-8Ⅱ", "“歼 8II”", "歼—８ii")} == {"歼8ii"}


@given(awkward_text)
def test_sentences_hold_all_but_white_space(text):
    sentences = [text[start:end] for start, end in split_sentences(text)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() and "\n" not in sentence for sentence in sentences)


def test_a_closing_quotation_mark_stays_with_its_sentence():
    text = "他说：“长7.62米。”然后呢？"
    assert [text[start:end] for start, end in split_sentences(text)] == ["他说：“长7.62米。”", "然后呢？"]


@given(st.lists(st.text("甲乙😀", min_size=1, max_size=3)), st.text("甲乙😀丁", max_size=8), st.data())
def test_the_longest_phrase_wins(words, text, data):
    phrases, at = phrase_set(words), data.draw(st.integers(0, len(text)))
    assert phrases.starting_at(text, at) == max((w for w in words if text.startswith(w, at)), key=len, default="")
    assert phrases.ending_at(text, at) == max((w for w in words if text[:at].endswith(w)), key=len, default="")
    assert all(text[start:end] in words for start, end in phrases.spans(text))


def test_a_match_inside_a_word_is_seen():
    assert cuts_word("发展中国家的海军", 2, 4)
    assert not cuts_word("这是中国研制的", 2, 4)


@pytest.mark.parametrize(
    ("stretch", "kept"),
    [("🔥🔥歼-20✈️", "歼-20"), ("① 运\u200b20\u200b", "运\u200b20"), ("二○○○", "二○○○"), ("40℃", "40℃"), (" ★★", "★★")],
)
def test_ornaments_are_no_part_of_a_span(stretch, kept):
    text = f"甲{stretch}乙"
    assert text[slice(*trimmed(text, 1, len(text) - 1))] == kept
    assert trimmed("甲 \u200b乙", 1, 3) is None
