"""Word and HTML files, made here."""

from email.message import EmailMessage

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from wuku.errors import WukuError
from wuku.io import word
from wuku.io.html import main_text
from wuku.io.inputs import read_upload

LEAD = "红松-3运输机是白桦航空工业公司研制的大型运输机，于2009年12月17日首飞。"
BODY = [
    f"第{number}次试飞检验了机体结构、起落架和航电系统，各项结果都达到了设计要求，试飞员对操纵品质表示满意。"
    for number in "一二三四五"
]
PAGE = f"""<!DOCTYPE html><html><head><meta charset="gbk"><title>红松-3运输机_某报</title>
<link rel="canonical" href="https://news.example/1"><meta property="article:published_time" content="2020-05-01">
<script>var text = "脚本里的字不是正文";</script></head><body>
<div class="menu"><a href="/">首页</a><a href="/a">军事新闻和国际新闻频道</a></div>
<table><tr><td><article><h1>红松-3运输机</h1><p>{LEAD[:20]}
   {LEAD[20:]}<sup>[1]</sup></p>{"".join(f"<p>{line}</p>" for line in BODY)}<p style="display: none">隐藏的字</p>
<h2>红松-3A</h2><table><tr><th>全长</th><td>47米</td></tr>
<tr><th>推力</th><td><ul><li>10<sup>5</sup>牛</li></ul></td></tr>
</table><dl><dt>乘 员</dt><dd>3人</dd></dl></article></td></tr></table>
<ul><li><a href="/2">另一条新闻：冷杉-22战斗机今天首飞成功</a></li></ul>
<div class="footer">版权所有，未经许可不得转载</div></body></html>"""
PARAGRAPHS = [LEAD, *BODY, "红松-3A", "全长：47米", "推力：10⁵牛", "乘员：3人"]


def test_a_page_gives_its_main_text_with_headings_and_rows():
    assert main_text(PAGE) == ("红松-3运输机", PARAGRAPHS, "https://news.example/1", "2020-05-01")


def test_a_saved_page_is_never_read_as_markup():
    archive = EmailMessage()
    archive.add_related(PAGE, subtype="html", cte="quoted-printable")
    for name, content in {"a.HTM": PAGE.encode("gbk"), "a.txt": PAGE.encode(), "a.mhtml": bytes(archive)}.items():
        (document,) = read_upload(name, content)
        assert (document.text.split("\n"), document.extra["date"]) == (PARAGRAPHS, "2020-05-01")


def test_a_fragment_is_read_whole_and_cells_span_rows():
    rows = "<tr><th>型号<th>国家<th>全长<tr><td>甲-1<td rowspan=2>中国<td>4米<tr><td>乙-2<td>5米"
    lines = main_text(f"<p>短<b>句</b>。<br>又一句。</p><table>{rows}</table>").paragraphs
    assert lines == ["短句。", "又一句。", "甲-1", "国家：中国", "全长：4米", "乙-2", "国家：中国", "全长：5米"]


def test_word_keeps_order_tables_and_revisions(tmp_path, monkeypatch):
    source = docx.Document()
    source.add_heading("红松-3运输机", 1)
    table = source.add_table(3, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "基本数据"
    for cell, text in zip([*table.rows[1].cells, *table.rows[2].cells], ["全长", "47米", "推力", "10"], strict=True):
        cell.text = text
    table.cell(2, 1).paragraphs[0].add_run("5").font.superscript = True
    paragraph = source.add_paragraph("乘员")
    paragraph.add_run("隐藏").font.hidden = True
    for revision in (
        "<w:del {}><w:r><w:delText>2</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>3人</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(revision.format(nsdecls("w"))))
    source.save(tmp_path / "a.docx")
    (document,) = read_upload("a.docx", content := (tmp_path / "a.docx").read_bytes())
    assert document.text.split("\n") == ["红松-3运输机", "基本数据", "全长：47米", "推力：10⁵", "乘员3人"]
    monkeypatch.setattr(word, "MAX_XML_BYTES", 1000)
    with pytest.raises(WukuError, match="a.docx: unpacks to more than"):
        read_upload("a.docx", content)


def test_deep_nesting_is_read_or_refused():
    assert main_text("<font>" * 400 + "<div>" * 200 + LEAD).paragraphs == [LEAD]
    with pytest.raises(WukuError, match="a.html: the page nests"):
        read_upload("a.html", ("<div>" * 3000 + LEAD).encode())


@pytest.mark.parametrize(
    ("html", "stated"),
    [
        ("<title>红松-3_某报</title><h1>某报社</h1><h2>红松-3</h2>", ("红松-3", None, None)),
        ("<title>红松-3 - 某报</title><h1>某报</h1>", ("红松-3", None, None)),
        ("<h2>红松-3</h2><ul><li><a href=/2>别的新闻</a> 2020-01-01</ul>", (None, None, None)),
        (
            "<!-- saved from url=(0022)https://news.example/1 --><h1>甲</h1><p>2020年5月1日 10:20 来源：某报",
            ("甲", "https://news.example/1", "2020-05-01"),
        ),
    ],
)
def test_a_page_has_only_its_own_title_address_and_date(html, stated):
    page = main_text(f"{html}<p>{LEAD}")
    assert (page.title, page.url, page.date) == stated


def test_wrapped_lines_are_joined_but_never_to_a_row(tmp_path):
    value = "三具电磁弹射器，四道阻拦索，两部升降机，以及若干"
    source = docx.Document()
    for cell, text in zip(source.add_table(1, 2).rows[0].cells, ["设施", value], strict=True):
        cell.text = text
    for line in (LEAD[:25], LEAD[25:]):
        source.add_paragraph(line)
    source.save(tmp_path / "a.docx")
    html = f"<table><tr><td>设施<td>{value}</table><p>{LEAD[:25]}<br>{LEAD[25:]}"
    for name, content in {"a.docx": (tmp_path / "a.docx").read_bytes(), "a.html": html.encode()}.items():
        (document,) = read_upload(name, content)
        assert (document.text, document.may_be_wrapped) == (f"设施：{value}\n{LEAD}", False)


def test_a_link_over_rows_is_kept_as_their_heading():
    html = "<p><a href=/1>红松-3</a><table><tr><td>全长<td>47米</table><p><a href=/>首页</a>"
    assert main_text(html).paragraphs == ["红松-3", "全长：47米"]
