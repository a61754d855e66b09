"""The Python API, on a stored model."""

import runpy
import subprocess
import sys

import pandas
import pytest

import wuku
from wuku.io.fields import Columns
from wuku.io.texts import as_documents

TEXT = "歼-20战斗机是中国研制的战斗机，2011年首飞。"


@pytest.fixture(scope="module")
def stored(repository):
    return repository / "tests" / "stored" / "model-2"


@pytest.fixture(scope="module")
def extractor(stored):
    return wuku.load(stored)


@pytest.fixture
def news():
    columns = {
        "标题": [None, "歼-20", 99],
        "正文": [TEXT, None, TEXT],
        "日期": pandas.date_range("2020-05-01", periods=3),
    }
    return pandas.DataFrame(columns | {"value": [1.5, 2, 3]}, index=pandas.Index([10, 20, 30], name="row"))


def test_a_dataframe_gives_a_document_for_each_row(extractor, news):
    first, empty, last = extractor.extract(news)
    assert [(item.id, item.title) for item in (first, empty, last)] == [(10, None), (20, "歼-20"), (30, "99")]
    assert first.facts and first.facts == extractor.facts(first) and not empty.facts
    assert first.facts[0].date == pandas.Timestamp("2020-05-01")
    assert [fact[:3] for fact in first.facts] == first.triples == extractor.extract(TEXT)[0].triples
    for same in (
        news["正文"],
        news["正文"].tolist(),
        news["正文"].astype("string").to_numpy(),
        news[:2].to_dict("records"),
    ):
        assert [item.triples for item in extractor.extract(same)][:2] == [first.triples, []]


def test_facts_come_as_typed_columns_with_their_rows_index(extractor, news, tmp_path):
    facts = extractor.extract_frame(news)
    assert (facts.index.name, set(facts.index)) == ("row", {10, 30})
    assert list(facts.columns[-3:]) == ["标题", "日期", "document_value"] and facts["日期"].dtype == news["日期"].dtype
    assert set(facts.loc[[30], "document_value"]) == {3}
    for frame in (facts, extractor.extract_frame(news[:0]), extractor.extract_frame([{"text": TEXT, "url": "/1"}])):
        assert [str(frame[name].dtype) for name in ("value", "low", "start")] == ["string", "float64", "Int64"]
        frame.to_parquet(tmp_path / "a.parquet")
    assert set(frame["url"]) == {"/1"}


def test_a_dataframe_with_no_known_column_says_what_to_pass(extractor):
    frame = pandas.DataFrame({"文章": [TEXT]})
    with pytest.raises(wuku.WukuError, match="give column= one of its columns: '文章'"):
        extractor.extract(frame)
    assert extractor.extract(frame, column="文章")[0].text == TEXT


def test_a_wrapped_file_gives_the_facts_of_its_text(extractor, tmp_path):
    (tmp_path / "a.txt").write_text(f"{TEXT[:9]}\r\n{TEXT[9:20]}\r\n{TEXT[20:]}", "gbk", newline="")
    (document,) = extractor.extract(wuku.read(tmp_path))
    assert [fact[:6] for fact in document.facts] == [fact[:6] for fact in extractor.extract(TEXT)[0].facts]
    assert all(span.text == document.text[span.start : span.end] for span in document.spans)


def test_a_notebook_shows_spans_and_text_stays_text(extractor):
    (document,) = extractor.extract({"title": "<script>", "text": f"{TEXT}<script>"})
    shown = document._repr_html_()
    assert shown.count("<mark") == len(document.spans) > 0 and "<script" not in shown and "<td>中国" in shown


def test_extraction_imports_no_heavy_package(stored):
    heavy = "torch transformers scrapy jieba pandas pyarrow trafilatura docx pypdfium2 openpyxl"
    code = f"""
import sys, wuku.commands
wuku.commands.main(["extract", {str(stored)!r}, {TEXT!a}], standalone_mode=False)
sys.exit(" ".join(set({heavy!r}.split()) & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == "\n"


def test_extract_never_replaces_a_crawl(run, stored, tmp_path):
    command = ("wuku", "extract", stored, TEXT, "-o", output := tmp_path / "entries.jsonl")
    output.write_text("a crawl")
    assert "--overwrite" in run(*command, fails=True) and output.read_text() == "a crawl"
    run(*command, "--overwrite")
    run(*command)


def test_the_example_runs(repository, stored, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["dataframe.py", str(stored), str(tmp_path / "facts.parquet")])
    runpy.run_path(str(repository / "examples" / "dataframe.py"))
    assert "运-20运输机" in capsys.readouterr().out
    assert list(pandas.read_parquet(tmp_path / "facts.parquet").index.unique()) == ["a", "c"]


def test_things_and_links_survive_wrapping_and_reach_the_graph(run, stored, tmp_path):
    model, text = stored.with_name("model-3"), "轰-9不是运-8。前者由美国研制，后者装有山猫导弹，即运-8飞机。"
    whole, wrapped = wuku.load(model).extract([text, f"{text[:22]}\n{text[22:]}"])
    assert [(span.thing, span.links) for span in wrapped.spans] == [(span.thing, span.links) for span in whole.spans]
    (fact,) = (fact for fact in wrapped.facts if fact.attribute == "搭载")
    assert f"attribute:搭载 entity:{fact.value} ." in run("wuku", "extract", model, wrapped.text, "--format", "turtle")


def test_columns_may_be_numbered_and_hold_arrays(extractor, tmp_path):
    pandas.DataFrame({"paragraphs": [[TEXT]]}).to_parquet(tmp_path / "a.parquet")
    (stored,) = extractor.extract(pandas.read_parquet(tmp_path / "a.parquet"))
    (numbered,) = extractor.extract(pandas.DataFrame([[TEXT]]), column=0)
    assert stored.text == numbered.text == TEXT


def test_a_row_and_a_named_index_are_read_like_a_frame(extractor, news):
    news = news.assign(id=[7, None, 8])
    rows = [news.iloc[2], next(news[2:].itertuples()), news[2:].set_index("标题")]
    for texts in (*rows[::2], rows[:1], rows[1:2]):
        (document,) = extractor.extract(texts)
        assert (document.title, document.text, document.id) == ("99", TEXT, 8)


def test_a_column_of_numbers_and_words_can_be_saved(extractor, tmp_path):
    extractor.extract_frame(pandas.DataFrame({"正文": [TEXT] * 3, "期": [1, "增刊", None]})).to_parquet(tmp_path / "a")
    assert pandas.read_parquet(tmp_path / "a")["期"].drop_duplicates().fillna("").tolist() == ["1", "增刊", ""]


def test_a_mistaken_call_says_what_to_do(extractor, tmp_path):
    levels = pandas.DataFrame([[TEXT]], columns=pandas.MultiIndex.from_tuples([("a", "正文")]))
    for arguments, advice in [((levels,), "droplevel"), ((tmp_path,), "wuku.read"), ((TEXT, 90), "between 0 and 1")]:
        with pytest.raises(wuku.WukuError, match=advice):
            extractor.extract(*arguments)


def test_a_series_whose_label_looks_like_a_column_keeps_all_its_texts():
    texts = {"红松简介": "红松-3全长47米。", "白松": "白松-2全长9米。"}
    assert {item.id: item.text for item in as_documents(pandas.Series(texts), Columns())} == texts
