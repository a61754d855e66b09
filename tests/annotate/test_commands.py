import json
import random
import runpy
import shutil
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from annotate.augmentation import swap_values
from annotate.duplicates import SPLITS
from wuku.corpora.tsv import read_tsv
from wuku.io.jsonl import read_entries, write_records
from wuku.io.sheets import read_rows
from wuku.records import Document, Doubt, Entry, Span
from wuku.table import load_table


def split_of(read_json, folder):
    return {(place["id"], split) for split in SPLITS for place in read_json(folder / f"{split}.sentences.jsonl")}


def test_the_tsv_holds_the_labels_of_annotate_label(run, read_json, dataset, sample, table, tmp_path):
    run("annotate", "label", sample, "-o", tmp_path / "labels.jsonl")
    spans = [(d["id"], s["text"], s["label"]) for d in read_json(tmp_path / "labels.jsonl") for s in d["spans"]]
    names = {attribute.code: attribute.name for attribute in table.attributes}
    documents = [document for split in SPLITS for document in read_tsv(dataset / f"{split}.tsv", names)]
    built = Counter((d.id, s.text, s.label) for d in documents for s in d.spans)
    assert not Counter(spans) - built
    assert {label for _, _, label in built - Counter(spans)} <= {"实体", "国家", "使用国"}  # known from other entries


def test_splits_are_by_entry_whatever_the_order(run, read_json, dataset, sample, tmp_path):
    write_records(tmp_path / "e.jsonl", reversed(list(read_entries(sample))))
    run("annotate", "build-dataset", tmp_path / "e.jsonl", "-o", tmp_path / "d", "--held-out", 0.1)
    pairs = split_of(read_json, dataset)
    assert pairs == split_of(read_json, tmp_path / "d")
    assert len(pairs) == len(dict(pairs)) and set(dict(pairs).values()) == set(SPLITS)


def test_near_duplicates_share_a_split(run, read_json, sample, tmp_path):
    entries = list(read_entries(sample))
    reworded = [Entry(f"{e.id}+", f"另名{e.id}", [], [e.text.replace("。", "了。")]) for e in entries]
    retitled = [Entry(f"{e.id}-", f"{e.title}[义项]", [], [f"第{e.id}条"]) for e in entries]
    write_records(tmp_path / "e.jsonl", entries + reworded + retitled)
    run("annotate", "build-dataset", tmp_path / "e.jsonl", "-o", tmp_path / "d", "--held-out", 0.3)
    splits = dict(split_of(read_json, tmp_path / "d"))
    assert all(splits[e.id] == splits[f"{e.id}+"] == splits[f"{e.id}-"] for e in entries)


def test_what_was_dropped_is_counted_and_the_report_keeps_text_as_text(run, sample, tmp_path):
    hostile = Entry("a", "<b>歼-99", [("<script>", "1"), ("国家", "中国")], ["<img src=x>歼-99是中国研制的。"])
    company = Entry("b", "波音公司", [], ["波音公司很大。"])
    write_records(tmp_path / "e.jsonl", [hostile, company, Entry("c", "空", [], []), *list(read_entries(sample))[:5]])
    printed = run("annotate", "build-dataset", tmp_path / "e.jsonl", "-o", tmp_path / "d")
    assert "1  entries: no text" in printed and "1  entries: outside the table's domain" in printed
    report = (tmp_path / "d/report.html").read_text("utf-8")
    assert "&lt;script&gt;" in report and "&lt;img src=x&gt;" in report and "infobox 国家=中国" in report
    assert not any(tag in report for tag in ("<script", "<img", "<b>"))


def test_the_report_puts_weak_attributes_first_and_shows_all_of_them(run, tmp_path):
    text = "很久以前" * 50 + "，{}是中国研制的。"
    entries = [
        Entry(str(n), f"歼-{n}", [("国家", "中国"), ("升限", "9千米"), (f"键{n}", "1")], [text.format(f"歼-{n}")])
        for n in range(100, 170)
    ]
    write_records(tmp_path / "e.jsonl", [*entries, Entry("b", "青石公司", [("董事长", "某")], ["很大。"])])
    run("annotate", "build-dataset", tmp_path / "e.jsonl", "-o", tmp_path / "d", "--no-compose")
    page = BeautifulSoup((tmp_path / "d/report.html").read_text("utf-8"), "html.parser")
    ordered = [heading.span.text for heading in page.select("h3")]
    assert len(ordered) == len(load_table("equipment").attributes) and set(ordered[-2:]) == {"实体", "国家"}
    assert "no spans" in page.select_one("#SX").text and not page.select("#GJ .sign")
    assert "中国" in page.select_one("#GJ + ul").text and "9千米" in page.select_one("#SX ~ * li, #SX ~ ul").text
    assert {key.text.split()[0] for key in page.select(".key")} == {f"键{n}" for n in range(100, 170)}


def test_the_films_walk_through(run, read_json, repository, tmp_path):
    films = repository / "examples/films.jsonl"
    run("annotate", "synonyms", films, "--draft", "-o", tmp_path / "t")
    assert [row.name for row in load_table(tmp_path / "t").of_type("person")] == ["主演", "导演", "编剧"]
    run("annotate", "label", films, "--table", "films", "-o", tmp_path / "labels.jsonl")
    for entry, document in zip(read_json(films), read_json(tmp_path / "labels.jsonl"), strict=True):
        for label in ("导演", "主演"):
            found = [span["text"] for span in document["spans"] if span["label"] == label]
            assert found == dict(entry["infobox"])[label].split("，")


def test_a_name_found_by_its_cue_counts_as_a_match(run, tmp_path):
    write_records(tmp_path / "e.jsonl", [Entry("a", "歼-99", [("绰号", "飞鲨")], ["歼-99，绰号“飞鲨”，是战斗机。"])])
    run("annotate", "build-dataset", tmp_path / "e.jsonl", "-o", tmp_path / "d")
    assert ">100%" in (tmp_path / "d/report.html").read_text("utf-8")


def test_an_edited_dataset_is_not_replaced_unasked(run, dataset, sample, tmp_path):
    folder = shutil.copytree(dataset, tmp_path / "d")
    run("annotate", "build-dataset", sample, "-o", folder, "--rule", "paper")
    (folder / "dev.tsv").write_text("mine")
    assert "dev.tsv: was edited" in run("annotate", "build-dataset", sample, "-o", folder, fails=True)
    assert (folder / "dev.tsv").read_text() == "mine"


def test_swapped_values_keep_spans_and_doubts_in_place():
    sentence = Document(1, None, "长5米，NASA", [Span(1, 3, "5米", "长度")], [Doubt(4, 8, ("实体",))])
    copy = swap_values(sentence, {"长度": ["12.75米"]}, random.Random(0))
    assert [copy.text[part[0] : part[1]] for part in (copy.doubts[0], (copy.spans[0].start, copy.spans[0].end))] == [
        "NASA",
        "12.75米",
    ]


@pytest.mark.parametrize(("options", "weight"), [((), "重量"), (("--draft",), "全重")])
def test_synonyms_proposes_a_table_that_loads(run, tmp_path, options, weight):
    entries = [
        Entry(
            str(n),
            f"X-{n}坦克",
            [("全重" if n % 3 else "车全重", f"{n}吨"), ("涂装", "沙漠黄"), ("页码", f"p{n}")],
            [f"沙漠黄，{n}吨"],
        )
        for n in range(1, 40)
    ]
    write_records(tmp_path / "e.jsonl", entries)
    command = ("annotate", "synonyms", tmp_path / "e.jsonl", "-o", tmp_path / "t", *options)
    assert "with the proposals, 66.7%" in run(*command)
    proposed = load_table(tmp_path / "t")
    assert [proposed.attribute_for(key).name for key in ("车全重", "涂装")] == [weight, "涂装"]
    assert {row["key"]: row["action"] for _, row in read_rows(tmp_path / "t/keys.csv", ["key"])}["页码"] == "skip"
    (tmp_path / "t/attributes.csv").write_text("mine")
    assert "--overwrite" in run(*command, fails=True)


def test_labels_on_the_reference(run, read_json, shared_data, tmp_path):
    files = [shared_data / "equipment" / name for name in ("entries.jsonl", "reference.jsonl")]
    run("annotate", "label", *files, "-o", tmp_path / "labels.jsonl")
    score = runpy.run_path(str(shared_data.parent / "tools/score.py"))["score"]
    result = score([entry for entry in read_json(files[1]) if entry["infobox"]], read_json(tmp_path / "labels.jsonl"))
    assert result["all"]["precision"] >= 0.88 and result["all"]["recall"] >= 0.8, json.dumps(result["all"])
