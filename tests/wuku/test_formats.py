import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.corpora.places import SentencePlace, places_path
from wuku.corpora.tsv import format_sentence, read_tsv
from wuku.errors import InputError
from wuku.io.files import read_lines, write_file, write_folder
from wuku.io.jsonl import read_documents, read_entries
from wuku.io.sheets import read_rows, write_rows
from wuku.records import Document, Doubt, Span

CODES = {"实体": "ST", "国家": "GJ"}
LABELS = {code: label for label, code in CODES.items()}
ENTRY = '{"id": "1", "title": "歼-20", "infobox": [["国家", "中国"]], "paragraphs": ["歼-20很大。"]}'


@st.composite
def sentences(draw):
    text = draw(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from(' \t\r"#\ufeffU+'), min_size=1))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)))))
    pairs = [pair for pair in zip(cuts, cuts[1:], strict=False) if draw(st.booleans())]
    spans = [Span(start, end, text[start:end], draw(st.sampled_from(list(CODES)))) for start, end in pairs]
    return Document(1, None, text, spans, [Doubt(0, len(text), ("国家",))] if draw(st.booleans()) else [])


@given(sentences())
def test_tsv_round_trip(tmp_path_factory, sentence):
    path = tmp_path_factory.getbasetemp() / "round.tsv"
    path.write_text(format_sentence(sentence, CODES), "utf-8", newline="")
    assert read_tsv(path, LABELS) == [sentence]


def test_tsv_columns():
    sentence = Document(1, None, "美 F2", [Span(0, 1, "美", "国家"), Span(2, 4, "F2", "实体")])
    assert (
        format_sentence(sentence, CODES) == "美\tB-GJ\t1\t1\t-\n \tO\t0\t0\t-\nF\tB-ST\t1\t0\t-\n2\tI-ST\t0\t1\t-\n\n"
    )


def test_neighbouring_sentences_are_joined_even_after_one_is_deleted(tmp_path):
    path, places = tmp_path / "train.tsv", [("a", 0, "甲。"), ("b", 0, "乙。"), ("b", 2, "丙。"), ("b", 30, "丁。")]
    path.write_text("".join(format_sentence(Document(1, None, text), CODES) for _, _, text in places[1:]), "utf-8")
    places_path(path).write_text("".join(SentencePlace(*place).format() for place in places), "utf-8")
    assert [document.text for document in read_tsv(path, LABELS)] == ["乙。丙。", "丁。"]


@pytest.mark.parametrize("row", ["乙\tO", "乙\tX-ST\t0\t0", "乙丙\tO\t0\t0", "乙\tO\t2\t0"])
def test_a_bad_tsv_row_is_named(tmp_path, row):
    (tmp_path / "a.tsv").write_text(f"甲\tO\t0\t0\n{row}\n", "utf-8")
    with pytest.raises(InputError, match="a.tsv, line 2"):
        read_tsv(tmp_path / "a.tsv", LABELS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_entries_as_users_save_them(tmp_path, encoding):
    (tmp_path / "e.jsonl").write_bytes(f"\r\n{ENTRY}\r\n\r\n".encode(encoding))
    (entry,) = read_entries(tmp_path / "e.jsonl")
    assert (entry.title, entry.infobox, entry.text) == ("歼-20", [("国家", "中国")], "歼-20很大。")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (ENTRY[:30], "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"paragraphs": []}', "title"),
        ('{"title": "a", "paragraphs": "b"}', "list of strings"),
        ('{"title": "a", "paragraphs": [], "infobox": [["k"]]}', "infobox"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, line, problem):
    (tmp_path / "e.jsonl").write_text(f"{ENTRY}\n{line}\n", "utf-8")
    with pytest.raises(InputError, match=f"e.jsonl, line 2: .*{problem}"):
        list(read_entries(tmp_path / "e.jsonl"))


def test_a_shifted_span_is_refused(tmp_path):
    span = '{"start": 1, "end": 3, "label": "国家", "text": "中国"}'
    (tmp_path / "d.jsonl").write_text(f'{{"text": "中国研制", "spans": [{span}]}}', "utf-8")
    with pytest.raises(InputError, match="line 1: the span '中国' is not at 1:3"):
        list(read_documents(tmp_path / "d.jsonl", labelled=True))


def test_a_bad_byte_far_into_a_file_is_named(tmp_path):
    (tmp_path / "t.txt").write_bytes("战斗机\n".encode() * 30_000 + b"\xff\n")
    with pytest.raises(InputError, match="line 30001"):
        list(read_lines(tmp_path / "t.txt"))


def test_a_failed_write_leaves_the_earlier_output(tmp_path):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises(OSError, match="full"), write_file(tmp_path / "a") as file, write_folder(tmp_path) as folder:
        file.write("later")
        (folder / "a").write_text("later")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_rewritten_folder_keeps_the_users_files(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with write_folder(tmp_path) as folder:
        (folder / "a").write_text("ours")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "notes"]


def test_a_cell_is_never_a_formula(tmp_path):
    write_rows(tmp_path / "s.csv", ["key"], [["=1+1"]])
    assert "\n'=1+1" in (tmp_path / "s.csv").read_text("utf-8")
    assert read_rows(tmp_path / "s.csv", ["key"]) == [(2, {"key": "=1+1"})]


def test_a_tsv_saved_by_a_spreadsheet(tmp_path):
    (tmp_path / "a.tsv").write_text('""""\tO\t0\t0\r\n","\tO\t0\t0\r\n\t\t\t\r\n甲\tO\t0\t0\r\n', "utf-16", newline="")
    assert [document.text for document in read_tsv(tmp_path / "a.tsv", LABELS)] == ['",', "甲"]
