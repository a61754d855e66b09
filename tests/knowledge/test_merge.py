"""The forms of `wuku merge` that write a file."""

import csv
import json

import pytest
import rdflib


@pytest.fixture
def extracted(tmp_path):
    paths = []
    for name, subject, weight in (("甲 1", "=歼-99", "9吨"), ("乙", "歼-98", "12吨"), ("丙", "歼98战机", "14吨")):
        span = {"start": 5, "end": 5 + len(weight), "label": "重量", "subject": subject, "confidence": 0.75}
        paths.append(tmp_path / f"{name}.jsonl")
        paths[-1].write_text(json.dumps({"id": "1", "text": f"😀。空重为{weight}。", "spans": [span]}) + "\n")
    return paths


def test_the_command_keeps_conflicts_with_their_evidence(run, read_json, extracted, tmp_path):
    run("wuku", "merge", *extracted, "-o", tmp_path / "a.jsonl")
    run("wuku", "merge", *reversed(extracted), extracted[0], "-o", tmp_path / "b.jsonl")
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()
    record = read_json(tmp_path / "a.jsonl")[1]
    assert record["conflicts"] == ["重量"] and record["documents"] == 2
    value = record["attributes"]["重量"][0]
    assert (value["value"], value["unit"], value["sense"], value["conflicts_with"]) == (12000, "kg", "空", [14000])
    place = {"sentence": "空重为12吨。", "start": 5, "end": 8, "sentence_start": 2, "confidence": 0.75}
    [evidence] = value["evidence"]
    assert evidence.items() >= ({"file": str(extracted[1]), "document": "1", "subject": "歼-98"} | place).items()


def test_tables_and_graphs(run, extracted, tmp_path):
    sheet = tmp_path / "m.csv"
    run("wuku", "merge", *extracted, "-o", sheet)
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert [(row["subject"], row["value"], row["conflicts_with"]) for row in rows] == [
        ("'=歼-99", "9000", ""),
        ("歼98战机", "12000", "14000"),
        ("歼98战机", "14000", "12000"),
    ]
    run("wuku", "merge", extracted[0], "-o", sheet)
    sheet.write_text(sheet.read_text("utf-8") + "checked\n", "utf-8")
    assert "--overwrite" in run("wuku", "merge", *extracted, "-o", sheet, fails=True)
    run("wuku", "merge", *extracted, "-o", tmp_path / "m.tsv")
    assert "歼-98\t重量\t12吨\t12000\tkg" in (tmp_path / "m.tsv").read_text("utf-8").replace("歼98战机", "歼-98")
    assert "both input and output" in run("wuku", "merge", *extracted, "-o", extracted[0], fails=True)
    run("wuku", "merge", *extracted, "-o", tmp_path / "m.ttl")
    graph = rdflib.Graph().parse(tmp_path / "m.ttl")
    assert rdflib.Literal("leading") in set(graph.objects(None, rdflib.URIRef("urn:wuku:column:status")))
    weights = graph.objects(rdflib.URIRef("urn:wuku:entity:歼98战机"), rdflib.URIRef("urn:wuku:attribute:重量"))
    assert sorted(map(float, weights)) == [12000, 14000]
    run("wuku", "merge", *extracted, "-o", tmp_path / "graph", "--format", "neo4j")
    assert (tmp_path / "graph/nodes.csv").read_text("utf-8").count(",Entity,") == 2


def test_every_form_of_extraction_merges_alike(run, read_json, model, sample, tmp_path):
    results = []
    for name, form in (("d.jsonl", "documents"), ("f.jsonl", "facts"), ("f.csv", "csv")):
        run("wuku", "extract", model, sample, "-o", tmp_path / name, "--format", form)
        run("wuku", "merge", tmp_path / name, "-o", tmp_path / "merged.jsonl")
        results.append((tmp_path / "merged.jsonl").read_text("utf-8").replace(name, ""))
    assert results[0] == results[1] == results[2] and len(read_json(tmp_path / "merged.jsonl")) > 5


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "has no facts"),
        ('{"id": "1", "text": "甲"}', "line 1: is neither a fact"),
        ('\n{"text": "甲", "spans": [{"start": 0, "end": 1, "label": "科"}]}', "line 2: the attribute '科'"),
        ('{"subject": "甲", "attribute": "重量", "text": "1吨", "confidence": "高"}', '"confidence" must be a number'),
        ('{"text": "甲", "spans": [{"start": 0, "end": 1, "label": "重量", "subject": 1}]}', '"subject" must be'),
    ],
)
def test_bad_input_is_named(run, tmp_path, content, problem):
    (tmp_path / "f.jsonl").write_text(content, "utf-8")
    assert problem in run("wuku", "merge", tmp_path / "f.jsonl", "-o", tmp_path / "m.jsonl", fails=True)
    assert not (tmp_path / "m.jsonl").exists()


def test_a_sheet_as_a_spreadsheet_saves_it(run, read_json, tmp_path):
    sheet = "事实\r\nSubject;Attribute;Text;Confidence;Sentence\r\n\r\n歼-98;重量;9吨;0,75;它的空重为9吨。\r\n"
    (tmp_path / "f.csv").write_bytes(sheet.encode("gbk"))
    run("wuku", "merge", tmp_path / "f.csv", "-o", tmp_path / "m.jsonl")
    [value] = read_json(tmp_path / "m.jsonl")[0]["attributes"]["重量"]
    assert (value["value"], value["sense"], value["confidence"]) == (9000, "空", 0.75)


def test_a_table_folder_never_takes_the_senses_of_equipment(run, read_json, extracted, tmp_path):
    run("wuku", "init", tmp_path)
    arguments = "wuku", "merge", *extracted, "-o", tmp_path / "m.jsonl", "--table", tmp_path / "table"
    (tmp_path / "table/knowledge.csv").write_text("role,for,words\nsense,重良,空\n", "utf-8")
    assert "line 2: '重良'" in run(*arguments, fails=True)
    (tmp_path / "table/knowledge.csv").unlink()
    run(*arguments)
    assert "sense" not in read_json(tmp_path / "m.jsonl")[0]["attributes"]["重量"][0]


def test_parquet_merges_as_json_lines_do(run, model, sample, tmp_path, read_json):
    merged = []
    for name in ("f.parquet", "f.jsonl"):
        run("wuku", "extract", model, sample, "-o", tmp_path / name)
        run("wuku", "merge", tmp_path / name, "-o", tmp_path / "m.jsonl")
        merged.append(str(read_json(tmp_path / "m.jsonl")).replace(name, ""))
    assert merged[0] == merged[1] and "国家" in merged[0]
    (tmp_path / "f.parquet").write_bytes((tmp_path / "f.parquet").read_bytes()[:-20])
    assert "f.parquet: is not a whole" in run("wuku", "merge", tmp_path / "f.parquet", "-o", tmp_path / "m", fails=True)
