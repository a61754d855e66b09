"""Awkward text, huge entries, and runs that are cut short."""

import os
import signal
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.annotation import read_pairs
from annotate.corpus import Corpus
from annotate.cue_learning import CueLearner
from annotate.paper import PaperLabeller
from annotate.readers import Readers
from annotate.sentences import pack_sentences
from annotate.synonyms import SynonymMiner
from wuku.corpora.tsv import read_tsv
from wuku.io.jsonl import read_entries, write_records
from wuku.io.limits import MAX_INFOBOX, MAX_TEXT, MAX_TITLE
from wuku.records import Document, Entry
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader

CHARACTERS = '0129一二十百千万亿〇两零.,-~/×·()（）[]“”"、，。：; \n\u200b\x00🚀𠮷İß㎜½'
WORDS = """年 月 日 号 级 式 型 是 为 由 的 和 至 中 初 末 后 第 所 厂 1999 80 世纪 年代 二战 同年 米 毫米 吨 km
每小时 马赫 英尺 架 A Abc 歼-20 戰鬥機 坦克 重型 发动机 中国 美 波音 公司 又称 英文 设计 设计师 首飞 长"""
PIECES = [*CHARACTERS, *WORDS.split()]
KEYS = ["国家", "长度", "速度", "首飞", "研制单位", "设计者", "发射地点", "外文名", "别名", "类型", "发动机", "", "："]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
infoboxes = st.lists(st.tuples(st.sampled_from(KEYS), texts), max_size=4)
entries = st.builds(Entry, st.just("1"), texts.filter(str.strip), infoboxes, st.lists(texts, max_size=3))


@pytest.fixture(scope="module")
def corpus(sample):
    return Corpus([sample], "equipment", "context")


@pytest.fixture(scope="module")
def learner(table):
    return CueLearner(Readers(table))


def check(annotation):
    position = 0
    for span in annotation.spans:
        assert position <= span.start < span.end and span.text == annotation.entry.text[span.start : span.end]
        position = span.end
    assert all(0 <= doubt.start <= doubt.end <= len(annotation.text) for doubt in annotation.doubts)
    texts = []
    for sentence in pack_sentences(Document("", None, annotation.source, annotation.spans, annotation.doubts)):
        assert annotation.source.startswith(sentence.text, sentence.start)
        texts += [sentence.text[span.start : span.end] for span in sentence.spans]
    assert texts == [span.text for span in annotation.spans]


@settings(max_examples=200)
@given(entries)
def test_any_entry_is_labelled_with_true_offsets(corpus, learner, table, entry):
    check(corpus.labeller.label(entry))
    check(PaperLabeller(corpus.readers).label(entry))
    corpus.gazetteer_builder.gazetteer([entry])
    learner.tally([entry])
    assert len(SynonymMiner(table, [entry]).propose(1)[0]) <= len(entry.infobox)


@pytest.fixture(scope="module")
def values(table):
    return ValueReader(table)


@settings(max_examples=300)
@given(texts)
def test_any_value_is_read_or_passed_over(values, text):
    for start, end, period in values.dates.find(normalise(text)):
        assert start < end and (period is None or period.contains(period))
    for start, end, quantity in values.quantities.find(normalise(text)):
        assert start < end and 0 <= quantity.low <= quantity.high < float("inf")


@pytest.mark.parametrize("piece", ["1", "(", "“", "一", "Abc ", "Abc-", "设计师·"])
def test_a_long_run_without_a_full_stop(corpus, piece):
    run = piece * (100_000 // len(piece)) + "1"
    annotation = corpus.labeller.label(
        Entry("1", run[:MAX_TITLE], [(key, run) for key in KEYS], [run + "，于1999年首飞"])
    )
    check(annotation)
    assert annotation.spans[-1].text == "1999年"


def test_only_so_much_of_a_huge_infobox_is_compared(table):
    entry = Entry("1", "甲", [("首飞", "1999年、" * 9999)] + [("长度", "5米")] * 9999 + [("国家", "中国")], [])
    counts = Counter(fact.key for fact in read_pairs(entry, Readers(table)) for _ in fact.items)
    assert set(counts) == {"首飞", "长度", "国家"} and max(counts.values()) < 200


@pytest.mark.parametrize("command", ["label", "build-dataset", "synonyms"])
@pytest.mark.parametrize(
    ("entry", "part"),
    [
        (Entry("2", "a" * (MAX_TITLE + 1), [], []), "title"),
        (Entry("2", "a", [("a", "a" * MAX_INFOBOX)], []), "infobox"),
        (Entry("2", "a", [], ["a" * MAX_TEXT, ""]), "text"),
    ],
)
def test_an_oversized_entry_is_refused(run, tmp_path, command, entry, part):
    write_records(tmp_path / "e.jsonl", [Entry("1", "a", [], ["a"]), entry])
    printed = run("annotate", command, tmp_path / "e.jsonl", "-o", tmp_path / "out", fails=True)
    assert f"e.jsonl, line 2: the {part} is longer" in printed and os.listdir(tmp_path) == ["e.jsonl"]


def test_edited_labels_are_not_replaced_unasked(run, sample, tmp_path):
    command = ("annotate", "label", sample, "--rule", "paper", "-o", tmp_path / "labels.jsonl")
    run(*command)
    run(*command)
    (tmp_path / "labels.jsonl").write_text("mine")
    assert "--overwrite" in run(*command, fails=True)
    assert (tmp_path / "labels.jsonl").read_text() == "mine"
    run(*command, "--overwrite")


def test_augmentation_copies_no_held_out_sentence(run, sample, table, tmp_path):
    shared = "据公开的资料记载，其最大潜深300米。"
    entries = list(read_entries(sample))[:30]
    for entry in entries:
        entry.paragraphs.append(shared)
    write_records(tmp_path / "e.jsonl", entries)
    names, homes = {row.code: row.name for row in table.attributes}, set()
    for seed in range(4):
        run("annotate", "build-dataset", tmp_path / "e.jsonl", "-o", tmp_path / "d", "--held-out", 0.4, "--seed", seed)
        train, augment = (read_tsv(tmp_path / f"d/{split}.tsv", names) for split in ("train", "augment"))
        in_train = any(shared in document.text for document in train)
        assert any(shared[:8] in document.text for document in augment) == in_train
        homes.add(in_train)
    assert False in homes


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")
@pytest.mark.parametrize("victim", ["getppid", "getpid"])
def test_a_killed_process_leaves_no_worker_behind(victim):
    code = (
        "import os, wuku.parallel as p; p.usable_cores = lambda: 2;"
        f"list(p.map_forked(lambda item: item or os.kill(os.{victim}(), 9), range(10), 2))"
    )
    # The pipes close only once every worker has gone.
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert result.returncode == -signal.SIGKILL if victim == "getppid" else "was killed" in result.stderr
