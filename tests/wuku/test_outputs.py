import csv
import json
import re
import subprocess
import sys
from datetime import date
from decimal import Decimal

import openpyxl
import pandas
import pyarrow.parquet
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from wuku.errors import WukuError, WukuWarning
from wuku.io.wrapping import unwrap
from wuku.outputs import rows
from wuku.outputs.columns import FACT_COLUMNS, fact_row
from wuku.outputs.facts import facts_of
from wuku.outputs.formats import write_facts, write_table
from wuku.outputs.neo4j import write_neo4j
from wuku.outputs.rdf import ntriples_lines, turtle_lines
from wuku.records import Document, Fact, Link, Span

PIECES = [
    "=1+1",
    "＝",
    "#N/A",
    '"',
    "\\",
    "\n",
    "\r",
    "\0",
    "\x1b[2J",
    "_x0041_",
    "> .",
    "%41",
    "-",
    "𠀀",
    "\uffff",
    ",",
]
AWKWARD = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=4).map("".join).filter(str.strip)
TERM, ATTRIBUTE, ENTITY = (rdflib.Namespace(f"urn:wuku:{name}:") for name in ("term", "attribute", "entity"))
FACTS = [
    Fact("甲-1", "发动机", "乙－２", "乙-2", None, 0.9, 7, "甲-1装有乙－２。", 5, 8, 0),
    Fact("乙－２", "长度", "160厘米", 1.6, "m"),
    Fact("甲-1", "射程", "14-120公里", [14, 120], "km"),
    Fact("甲-1", "首飞时间", "1998年3月23日", "1998-03-23"),
    Fact("甲-1", "服役时间", "同年8月"),
    Fact(None, "武器", "丙", "丙", document=7),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("输 出")


def read_csv(path, encoding="utf-8"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


def test_a_fact_is_given_once_with_its_sentence(table):
    text = "甲很大。 甲长2米。甲长200厘米。"
    spans = [Span(0, 1, "甲", "实体", "甲"), Span(7, 9, "2米", "长度", "甲", 0.9, 2, "m")]
    document = Document("d", None, text, [*spans, Span(12, 17, "200厘米", "长度", "甲", 0.8, 2, "m")])
    assert facts_of(document, table) == [Fact("甲", "长度", "2米", 2, "m", 0.9, "d", "甲长2米。", 7, 9, 5)]
    assert [fact.text for fact in facts_of(document, table, finds_facts=False)] == ["甲", "2米", "200厘米"]


@given(st.text("甲。”\n !", min_size=1, max_size=12), st.data())
def test_a_facts_sentence_holds_its_text(table, text, data):
    text = f"{text}乙"
    places = st.sampled_from([index for index, character in enumerate(text) if character.strip()])
    start, last = sorted([data.draw(places), data.draw(places)])
    (fact,) = facts_of(Document(1, None, text, [Span(start, last + 1, text[start : last + 1], "x")]), table, False)
    quoted = fact.sentence[fact.start - fact.sentence_start : fact.end - fact.sentence_start]
    assert quoted == text[start : last + 1] and unwrap(quoted) == fact.text
    assert text.startswith(fact.sentence, fact.sentence_start)


def test_an_endless_sentence_is_cut_around_its_fact(table):
    (fact,) = facts_of(Document(1, None, "甲" * 100_000, [Span(50_000, 50_001, "甲", "x")]), table, False)
    assert (len(fact.sentence), fact.sentence_start) == (1001, 49_500)


@settings(max_examples=20)
@given(st.lists(AWKWARD, min_size=1, max_size=8))
def test_text_stays_text_in_tables(folder, texts):
    for suffix in ("csv", "xlsx", "parquet"):
        write_table(folder / f"t.{suffix}", ["text"], ([text] for text in texts))
    for row, text in zip(read_csv(folder / "t.csv", "utf-8-sig"), texts, strict=True):
        assert row["text"] in (text, f"'{text}") and row["text"][0] not in "=+-@＝\t\r"
    cells = openpyxl.load_workbook(folder / "t.xlsx").active["A"][1:]
    assert [(cell.data_type, unescape(cell.value)) for cell in cells] == [("s", text) for text in texts]
    assert pyarrow.parquet.read_table(folder / "t.parquet")["text"].to_pylist() == texts


def test_numbers_stay_numbers(tmp_path):
    for name in ("f.XLSX", "f.parquet"):
        write_table(tmp_path / name, FACT_COLUMNS, map(fact_row, FACTS))
    sheet = list(openpyxl.load_workbook(tmp_path / "f.XLSX").active.values)
    assert [row[3:7] for row in sheet[2:4]] == [(1.6, "m", 1.6, 1.6), ("14~120", "km", 14, 120)]
    stored = pyarrow.parquet.read_table(tmp_path / "f.parquet").to_pydict()
    assert (stored["high"][:3], stored["start"][0], stored["document"][0]) == ([None, 1.6, 120], 5, "7")
    with pytest.raises(WukuError, match=r"\.parquet"):
        write_table(tmp_path / "f.txt", ["text"], [])


def test_excels_limits_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "EXCEL_ROWS", 3)
    write_table(tmp_path / "t.xlsx", ["n"], [[1], [2], [3], ["甲" + "𠀀" * 20_000]])
    first, second = ([row[0] for row in sheet.values] for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx"))
    assert (first, second) == (["n", 1, 2], ["n", 3, "甲" + "𠀀" * 16_382 + "…"])


def graph_of(facts, table):
    graph = rdflib.Graph().parse(data="".join(ntriples_lines(facts, table)), format="nt")
    assert set(graph) == set(rdflib.Graph().parse(data="".join(turtle_lines(facts, table)), format="turtle"))
    return graph


def test_rdf_links_things_and_types_values(table):
    graph = graph_of(FACTS, table)
    engine = graph.value(ENTITY["甲-1"], ATTRIBUTE["发动机"])
    assert graph.value(engine, ATTRIBUTE["长度"]).value == Decimal("1.6")
    assert graph.value(ENTITY["甲-1"], ATTRIBUTE["首飞时间"]).value == date(1998, 3, 23)
    assert graph.value(ENTITY["甲-1"], ATTRIBUTE["服役时间"]).value == "同年8月"
    assert graph.value(rdflib.URIRef("urn:wuku:document:7"), ATTRIBUTE["武器"]) == ENTITY["丙"]
    statement = graph.value(None, rdflib.RDF.object, engine)
    assert [graph.value(statement, TERM[name]).value for name in ("sentence", "start")] == ["甲-1装有乙－２。", 5]


@settings(max_examples=30)
@given(AWKWARD, AWKWARD)
def test_text_stays_text_in_graphs(folder, table, name, text):
    facts = [Fact(name, name, text, text, sentence=text)]
    graph = graph_of(facts, table)
    assert len(graph) == 8
    assert [str(item) for item in graph.objects(None, TERM["sentence"])] == [text]
    assert all(re.fullmatch(r"[\w%:-]+", subject) for subject in graph.subjects())
    write_neo4j(folder / "graph", facts, table)
    (relationship,) = read_csv(folder / "graph/relationships.csv")
    assert relationship["sentence"] == re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
    assert (folder / "graph/nodes.csv").read_bytes().count(b"\n") == 3


def test_neo4j_has_each_node_once_and_no_loose_end(tmp_path, table):
    write_neo4j(tmp_path / "graph", iter(FACTS * 2), table)
    listed = read_csv(tmp_path / "graph/nodes.csv")
    nodes = {node[":ID"]: (node[":LABEL"], node["name"], node["high:double"]) for node in listed}
    relationships = read_csv(tmp_path / "graph/relationships.csv")
    links = [(nodes[row[":START_ID"]], row[":TYPE"], nodes[row[":END_ID"]]) for row in relationships]
    assert (len(listed), len(nodes), len(links)) == (8, 8, 12)
    assert links[0][2] == links[1][0] == ("Entity", "乙-2", "")
    assert links[2][1:] == ("射程", ("Value", "14~120", "120"))
    assert links[5] == (("Document", "7", ""), "武器", ("Entity", "丙", ""))


def test_a_repeated_fact_comes_from_its_most_confident_span(table):
    spans = [Span(0, 2, "2米", "长度", "甲", 0.6, 2, "m"), Span(3, 5, "中国", "国家", "甲", 0.7, "中国")]
    spans += [
        Span(6, 8, "两米", "长度", "甲", 0.9, 2, "m"),
        Span(9, 12, "两米多", "长度", "甲", 0.5, 2, "m", qualifier="多"),
    ]
    facts = facts_of(Document(1, None, "2米，中国，两米，两米多", spans), table)
    assert [(fact.text, fact.confidence) for fact in facts] == [("两米", 0.9), ("中国", 0.7), ("两米多", 0.5)]


def test_a_relation_is_an_edge_between_entities(tmp_path, table):
    links = [Link("搭载", 1, "甲-1战斗机", 0.8), Link("前型", 2, "乙-2导弹", 0.9)]
    spans = [Span(0, 3, "乙-2", "实体", "乙-2导弹", links=links), Span(4, 6, "3米", "长度", "乙-2导弹", 0.9, 3, "m")]
    facts = facts_of(Document(1, None, "乙-2长3米", spans), table)
    assert [fact[:4] for fact in facts][0] == ("甲-1战斗机", "搭载", "乙-2", "乙-2导弹") and len(facts) == 2
    graph = graph_of(facts, table)
    assert graph.value(graph.value(ENTITY["甲-1战斗机"], ATTRIBUTE["搭载"]), ATTRIBUTE["长度"]).value == 3
    write_neo4j(tmp_path, facts, table)
    carries, length = read_csv(tmp_path / "relationships.csv")
    assert carries[":END_ID"] == length[":START_ID"]


@pytest.mark.parametrize("form", ["facts", "csv", "tsv", "xlsx", "parquet", "neo4j", "turtle"])
def test_every_format_holds_the_qualifier_the_page_and_the_documents_fields(tmp_path, table, form):
    extra = {"url": "http://a.example/1", "date": "2020-05-01", "text": "另一栏", "份数": 3, "a:b": ["x"]}
    facts = [FACTS[0], Fact("甲", "长度", "2米多", 2, "m", qualifier="多", page=4, title="快讯", extra=extra)]
    write_facts(path := tmp_path / f"out.{form}", iter(facts), form, table)
    if form == "turtle":
        graph = rdflib.Graph().parse(path)
        pairs = graph.predicate_objects(graph.value(None, TERM["page"], rdflib.Literal(4)))
        row = {name.rpartition(":")[2]: item.toPython() for name, item in pairs}
    elif form == "facts":
        row = json.loads(path.read_text("utf-8").splitlines()[1])
    else:
        readers = {"tsv": pandas.read_table, "xlsx": pandas.read_excel, "parquet": pandas.read_parquet}
        frame = readers.get(form, pandas.read_csv)(path / "relationships.csv" if form == "neo4j" else path)
        row = frame.rename(columns=lambda name: name.partition(":")[0]).iloc[1]
    names = ("text", "qualifier", "page", "title", "url", "date", "document_text", "份数")
    assert [row[name] for name in names] == ["2米多", "多", 4, "快讯", "http://a.example/1", "2020-05-01", "另一栏", 3]


FULL_DISK = """
import resource, sys, uuid
from pathlib import Path
from wuku.outputs.formats import write_table

for limit, count in ((20_000, 2000), (3000, 3), (1500, 30), (10, 0)):  # in a sheet, in the archive, at a sheet's end
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, -1))
    try:
        write_table(Path(sys.argv[1]), ["id"], ([uuid.uuid4().hex] for _ in range(count)))
    except OSError as error:
        print(error)
"""


def test_a_full_disk_under_excel_gives_one_message(tmp_path):
    command = [sys.executable, "-B", "-c", FULL_DISK, tmp_path / "a.xlsx"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert (done.stderr, list(tmp_path.iterdir())) == ("", [])
    assert done.stdout.splitlines() == [f"[Errno 27] File too large: '{tmp_path / 'a.xlsx'}'"] * 4


def test_live_rows_do_not_wait_for_later_facts(table, capsys):
    def facts():
        yield FACTS[1]
        assert "160厘米" in capsys.readouterr().out
        yield FACTS[2]._replace(extra={"url": "/1"})

    with pytest.warns(WukuWarning, match="no column for 'url'"):
        write_facts(None, facts(), "csv", table, live=True)


def test_tsv_has_a_line_for_each_row(tmp_path):
    write_table(tmp_path / "a.tsv", ["a", "b"], [["甲\n乙\t丙", 1]])
    assert (tmp_path / "a.tsv").read_text("utf-8-sig") == "a\tb\n甲 乙 丙\t1\n"
