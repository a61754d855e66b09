import json
from xml.etree import ElementTree

from annotate.review import rank_for_review
from wuku.corpora import read_corpus
from wuku.io.sheets import read_rows
from wuku.records import Document, Entry, Link, Span

FILLERS = [
    "沙漠里的风很大，路也难走。",
    "海边常有浓雾，看不清远处。",
    "山上的雪到夏天才会融化。",
    "河水涨起来就淹没了田地。",
]


def example(title, text, infobox=(), **confidences):
    """The model has found 1990年 under each label given."""
    start = text.find("1990年")
    spans = [Span(start, start + 5, "1990年", label, title, sure) for label, sure in confidences.items()]
    return Entry(title, title, list(infobox), [text]), Document(title, title, text, spans)


def rank(table, *examples, corrected=()):
    return rank_for_review(*zip(*examples, strict=True), table, corrected)


def test_doubt_and_disagreement_come_first_and_length_does_not(table):
    picks = rank(
        table,
        example("甲坦克", "1990年服役。" + FILLERS[0], 服役时间=0.99),
        example("乙坦克", "1990年服役。" + FILLERS[1], 服役时间=0.4),
        example("丙坦克", "1990年服役。" + FILLERS[2], [("服役时间", "1990年")], 退役时间=0.99),
        example("丁坦克", "1990年服役。" + FILLERS[3] * 30, 服役时间=0.4),
    )
    assert [pick.document.title for pick in picks] == ["丙坦克", "乙坦克", "丁坦克", "甲坦克"]
    assert "the infobox gives: 服役时间=1990年" in picks[0].reasons
    assert picks[1].reasons == ["low confidence: 服役时间=1990年"]


def test_an_unsure_owner_or_link_counts(table):
    examples = [
        example(title, "1990年服役。" + filler, [("服役时间", "1990年")], 服役时间=1.0)
        for title, filler in zip(("甲坦克", "乙坦克", "丙坦克", "丁坦克"), FILLERS, strict=True)
    ]
    _, ownerless, anothers, linked = (document.spans for _, document in examples)
    ownerless[0].subject, anothers[0].subject = None, "戊坦克"
    linked.append(Span(8, 10, "河水", "实体", "河水", 1.0, links=[Link("搭载", 0, "丁坦克", 0.6)]))
    picks = {pick.document.title: pick for pick in rank(table, *examples)}
    assert list(picks)[-1] == "甲坦克" and picks["甲坦克"].document.spans[0].thing == 0
    assert picks["乙坦克"].reasons == picks["丙坦克"].reasons == ["unsure owner: 服役时间=1990年"]
    assert picks["丁坦克"].reasons == ["low confidence: 搭载=河水"]


def test_a_rare_attribute_counts(table):
    common = [example(f"T{number}坦克", "1990年服役。", 服役时间=1.0) for number in range(120)]
    first = rank(table, *common, example("甲坦克", "1990年退役。", 退役时间=1.0))[0]
    assert first.reasons == ["rare: 退役时间=1990年"]


def test_duplicates_corrections_and_strangers_are_left_out(table):
    text = "".join(FILLERS)
    examples = [
        example("甲坦克", text),
        example("乙坦克", text + "1990年服役。"),
        example("丙坦克", "只有一句别的话，和前面全不相同。"),
        example("北山公司", "一家很大的企业，生产各种东西。"),
        example("丁坦克", " "),
    ]
    assert [pick.document.title for pick in rank(table, *examples)] == ["乙坦克", "丙坦克"]
    assert [pick.document.title for pick in rank(table, *examples, corrected=[Document(7, None, text)])] == ["丙坦克"]


def test_exports_come_back_corrected_and_are_not_picked_again(run, model, sample, table, tmp_path):
    folder = tmp_path / "校 对"
    run("annotate", "review", model, sample, "-o", folder, "--count", 5)
    picked = [(row["id"], row["title"]) for _, row in read_rows(folder / "reasons.csv", ["id", "title", "reasons"])]
    labels = {label.get("value") for label in ElementTree.parse(folder / "label-studio.xml").iter("Label")}
    assert len(picked) == 5 and labels == {"标题", *table.by_name} - {row.name for row in table.of_type("relation")}

    # Each tool's export, after a person has deleted every span but the title and the first.
    tasks = json.loads((folder / "label-studio.json").read_text("utf-8"))
    for number, task in enumerate(tasks):
        kept = task["predictions"][0]["result"][:2]
        task |= {"id": number, "annotations": [{"result": kept, "was_cancelled": False}], "predictions": [number]}
    (tmp_path / "studio.json").write_text(json.dumps(tasks))
    records = [json.loads(line) for line in (folder / "doccano.jsonl").read_text("utf-8").splitlines()]
    (tmp_path / "all.jsonl").write_text(
        "\n".join(json.dumps(item | {"entities": item["entities"][:2], "relations": []}) for item in records)
    )
    studio, doccano = read_corpus(tmp_path / "studio.json"), read_corpus(tmp_path / "all.jsonl")
    assert studio == doccano and [(item.id, item.title) for item in studio] == picked
    assert {len(item.spans) for item in studio} == {1}

    (folder / "reasons.csv").write_text("my notes")
    assert "--overwrite" in run("annotate", "review", model, sample, "-o", folder, fails=True)
    run("annotate", "review", model, sample, "-o", folder, "--overwrite", "--corrected", tmp_path / "studio.json")
    again = read_corpus(folder / "doccano.jsonl")
    assert again and not {item.id for item in again} & {item.id for item in studio}


def test_news_is_reviewed_by_the_models_own_doubts(run, tmp_path):
    news, extracted = tmp_path / "news.jsonl", tmp_path / "extracted.jsonl"
    documents = [example(None, "1990年服役。" + FILLERS[n], 服役时间=sure)[1] for n, sure in enumerate((0.99, 0.5))]
    extracted.write_text("".join(json.dumps(item.to_json() | {"id": "a"}) + "\n" for item in documents))
    news.write_text("".join(json.dumps({"text": item.text}) + "\n" for item in documents))
    run("annotate", "review", extracted, news, "-o", tmp_path / "review", "--count", 1)
    assert [item.text for item in read_corpus(tmp_path / "review" / "doccano.jsonl")] == [documents[1].text]
