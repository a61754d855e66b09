import json
import re

import pytest

from wuku.io.jsonl import write_records
from wuku.knowledge.auditing import Auditor
from wuku.knowledge.claims import ClaimReader
from wuku.records import Document, Entry, Span

TITLE = "X9坦克"


@pytest.fixture(scope="module")
def auditor():
    return Auditor(ClaimReader.of_table("equipment"), 0.9)


def example(marked, infobox, title=TITLE, confidence=0.95):
    """An entry and its document, from text such as 全重[重量:5吨]. A name is its own subject."""
    text, spans = "", []
    for plain, label, value in re.findall(r"([^\[]*)(?:\[(\w+):([^\]]+)\])?", marked):
        text += plain + value
        if label:
            subject = value if label == "实体" else title
            spans.append(Span(len(text) - len(value), len(text), value, label, subject, confidence))
    return Entry(title, title, list(infobox.items()), [text]), Document(title, title, text, spans)


def audit(auditor, *examples):
    return auditor.audit(*zip(*examples, strict=True))


@pytest.mark.parametrize(
    ("marked", "infobox", "kind"),
    [
        ("战斗全重[重量:62.5吨]。", {"战斗全重": "62.5千克"}, "contradicted"),
        ("全重[重量:62.5吨]。", {"战斗全重": "62.5千克"}, "contradicted"),
        ("[首飞时间:1990年3月29日]首飞。", {"首飞": "1990.3.19"}, "contradicted"),
        ("是[国家:德国]研制的。", {"产国": "法国"}, "contradicted"),
        ("[服役时间:1990年]服役。", {"产国": "法国"}, "missing"),
        ("[服役时间:1990年]服役。", {"服役时间": "不详", "首飞时间": "1990年"}, "missing"),
        ("由[研制单位:北山公司]研制。", {"产国": "法国"}, "missing"),
        ("战斗全重[重量:62吨]。", {"战斗全重": "62500千克"}, None),
        ("射程[射程:35公里]。", {"射程": "10-40千米"}, None),
        ("时速[速度:55公里]。", {"最大速度": "55千米/小时"}, None),
        ("[服役时间:80年代末]服役。", {"服役时间": "1989年5月"}, None),
        ("空重[重量:9吨]。", {"最大起飞重量": "20吨"}, None),
        ("[研制时间:1980年]开始研制。", {"研制时间": "1986年"}, None),
        ("是[国家:前苏联]研制的。", {"产国": "俄罗斯"}, None),
        ("是[国家:德国]联合研制的。", {"产国": "法国"}, None),
        ("由[研制单位:沈飞]研制。", {"制造商": "沈阳飞机公司"}, None),
        ("由[研制单位:美国北山公司]研制。", {"厂牌": "北山"}, None),
        ("全长[长度:9米]。", {"尺寸": "900厘米"}, None),
        ("全长[长度:9米]。", {"全长": "9/7米"}, None),
        ("速度超过[速度:640千米/时]。", {"最大速度": "800千米/时"}, None),
        ("预计[服役时间:2030年]服役。", {"产国": "法国"}, None),
        ("它是[国家:苏联][实体:T-9坦克]的仿制品。", {"产国": "中国"}, None),
        ("[服役时间:1990年]服役，[服役时间:1999年]装备外军。", {"服役时间": "1990年"}, None),
    ],
)
def test_a_text_against_its_infobox(auditor, marked, infobox, kind):
    assert [finding.kind for finding in audit(auditor, example(marked, infobox))] == ([kind] if kind else [])


def test_an_unsure_value_is_not_reported(auditor):
    assert not audit(auditor, example("[服役时间:1990年]服役。", {"产国": "法国"}, confidence=0.6))


def test_a_quantity_is_implausible_only_among_its_like(auditor):
    tanks = [example("", {"全重": f"{tons}吨"}, f"T{tons}坦克") for tons in range(10, 70, 5)]
    rifle, slip = example("", {"全重": "4千克"}, "R1步枪"), example("", {"全重": "48千克"})
    [finding] = audit(auditor, *tanks, rifle, slip)
    assert (finding.kind, finding.title, finding.infobox) == ("implausible", TITLE, "全重: 48千克")
    assert "13 values for 坦克" in finding.reason
    assert not audit(auditor, *tanks[:3], slip)


def test_the_tank_of_62_kilograms_is_found(auditor, shared_data):
    from wuku.io.jsonl import read_entries

    tanks = [entry for entry in read_entries(shared_data / "equipment/entries.jsonl") if entry.title.endswith("坦克")]
    findings = auditor.audit(tanks, [Document(entry.id, entry.title, entry.text) for entry in tanks])
    assert any("62.5" in finding.infobox for finding in findings) and len(findings) < len(tanks) / 10


def test_the_command_reuses_an_extraction_of_the_same_text(run, tmp_path):
    entry, document = example("😀。全长[长度:9米]。", {"全长": "7米"})
    entries, extracted, sheet = tmp_path / "词条 1.jsonl", tmp_path / "x.jsonl", tmp_path / "findings.csv"
    write_records(entries, [entry])
    write_records(extracted, [document])
    finding = json.loads(run("wuku", "audit", extracted, entries))
    assert (finding["kind"], finding["infobox"], finding["sentence"]) == ("contradicted", "全长: 7米", "全长9米。")
    assert entry.text[finding["start"] : finding["end"]] == "9米"
    run("wuku", "audit", extracted, entries, "-o", sheet)
    assert "全长: 7米" in sheet.read_text("utf-8")
    sheet.write_text(sheet.read_text("utf-8") + "checked\n", "utf-8")
    assert "--overwrite" in run("wuku", "audit", extracted, entries, "-o", sheet, fails=True)
    assert "both input" in run("wuku", "audit", extracted, entries, "-o", entries, "--overwrite", fails=True)
    entry.paragraphs.append("改过了。")
    write_records(entries, [entry])
    assert "lacks the present text" in run("wuku", "audit", extracted, entries, fails=True)


def test_a_model_and_its_extraction_give_the_same_findings(run, model, sample, tmp_path):
    records = [json.loads(line) for line in sample.read_text("utf-8").splitlines()[:30]]
    entries = tmp_path / "entries.jsonl"
    entries.write_text("".join(json.dumps(record | {"infobox": [["现状", "现役"]]}) + "\n" for record in records))
    run("wuku", "extract", model, entries, "-o", tmp_path / "x.jsonl")
    findings = run("wuku", "audit", model, entries, "--min-confidence", 0)
    assert '"missing"' in findings and findings == run(
        "wuku", "audit", tmp_path / "x.jsonl", entries, "--min-confidence", 0
    )
