"""Word, PDF and HTML files, made here."""

from email.message import EmailMessage

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from wuku.errors import WukuError, WukuWarning
from wuku.io import word
from wuku.io.html import main_text
from wuku.io.inputs import read_upload
from wuku.io.layout import Reflowed
from wuku.outputs.facts import facts_of
from wuku.records import Span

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


def pdf(*pages):
    """A page is a list of (x, y, text), set in a font that PDF readers know by name."""
    font = """<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
    /Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/W[1 95 500]
    /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/Ascent 880/Descent -120>>>>]>>"""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        ink = "".join(f"BT /F 12 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n" for x, y, text in page)
        layout = f"/MediaBox[0 0 595 842]/Resources<</Font<</F {font}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page/Parent 2 0 R{layout}>>", f"<</Length {len(ink)}>>stream\n{ink}\nendstream"]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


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


def test_a_pdfs_sentence_runs_over_its_pages_and_a_fact_has_its_page(table):
    first = [
        (250, 810, "内部资料"),
        (72, 140, "概况"),
        (72, 120, LEAD[:16]),
        (72, 100, LEAD[16:31]),
        (290, 40, "- 1 -"),
    ]
    second = [(250, 810, "内部资料"), (72, 740, LEAD[31:]), (72, 700, "全长"), (200, 700, "47米"), (280, 40, "第 2 页")]
    with pytest.warns(WukuWarning, match="no text layer, and are not read: 3"):
        (document,) = read_upload("a.pdf", pdf(first, second, []))
    view = Reflowed(document.text)
    assert view.text.split("\n")[:4] == ["内部资料", "概况", LEAD, "全长：47米"]
    words = ("2009年12月17日", "47米")
    spans = [Span(start := view.text.index(text), start + len(text), text, "长度", "甲") for text in words]
    document.spans = view.in_source(spans)
    assert [(fact.text, fact.page) for fact in facts_of(document, table)] == [(words[0], 1), (words[1], 2)]


def test_a_scan_is_refused_by_name():
    with pytest.raises(WukuError, match="扫描.pdf: has no text layer"):
        read_upload("扫描.pdf", pdf([], []))


def test_the_cells_of_a_pdfs_table_are_told_by_where_they_stand():
    pairs = [(72, 700, "全长"), (151, 700, "47米"), (72, 680, "最大起飞重量"), (151, 680, "220吨"), (72, 660, "对比")]
    grid = [(72, 640, "型号"), (200, 640, "全长"), (300, 640, "翼展"), (72, 620, "乙-2"), (290, 620, "50米")]
    (document,) = read_upload("a.pdf", pdf(pairs + grid))
    assert document.text.split("\n") == ["全长：47米", "最大起飞重量：220吨", "对比", "乙-2", "翼展：50米"]


def test_deep_nesting_is_read_or_refused():
    assert main_text("<font>" * 400 + "<div>" * 200 + LEAD).paragraphs == [LEAD]
    with pytest.raises(WukuError, match="a.html: the page nests"):
        read_upload("a.html", ("<div>" * 3000 + LEAD).encode())
