"""PDF files, made here."""

import random

import pytest

from wuku.errors import WukuError, WukuWarning
from wuku.io.inputs import read_upload
from wuku.io.layout import Reflowed
from wuku.outputs.facts import facts_of
from wuku.records import Span

LEAD = "红松-3运输机是白桦航空工业公司研制的大型运输机，于2009年12月17日首飞。"
FIRST = "红松运输机是白桦航空工业公司研制的一种大型运输机，已经在去年冬天首飞成功。"
SECOND = "冷杉战斗机是青石飞机设计局研制的一种单座战斗机，计划在明年春天交付部队。"
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def shown(x, y, text):
    return f"BT /F 12 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET"


def column(x, top, text, width):
    return [(x, top - 16 * row, text[start : start + width]) for row, start in enumerate(range(0, len(text), width))]


def lines(*pages):
    return read_upload("a.pdf", pdf(*pages))[0].text.split("\n")


def pdf(*pages):
    """A page is a list of (x, y, text), set in a font that PDF readers know by name, or of raw operators."""
    font = """<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
    /Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/W[1 95 500]
    /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/Ascent 880/Descent -120>>>>]>>"""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        ink = "\n".join(item if isinstance(item, str) else shown(*item) for item in page)
        layout = f"/MediaBox[0 0 595 842]/Resources<</Font<</F {font}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page/Parent 2 0 R{layout}>>", f"<</Length {len(ink)}>>stream\n{ink}\nendstream"]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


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


@pytest.mark.parametrize("page", [[], [PICTURE, (400, 20, "某扫描软件 创建")], [PICTURE, (200, 400, "www.a.example")]])
def test_a_scan_is_refused_by_name(page):
    with pytest.raises(WukuError, match="扫描.pdf: has no text layer"):
        read_upload("扫描.pdf", pdf(page, page))


def test_the_cells_of_a_pdfs_table_are_told_by_where_they_stand():
    pairs = [(72, 700, "全长"), (151, 700, "47米"), (72, 680, "最大起飞重量"), (151, 680, "220吨"), (72, 660, "对比")]
    grid = [(72, 640, "型号"), (200, 640, "全长"), (300, 640, "翼展"), (72, 620, "乙-2"), (290, 620, "50米")]
    (document,) = read_upload("a.pdf", pdf(pairs + grid))
    assert document.text.split("\n") == ["全长：47米", "最大起飞重量：220吨", "对比", "乙-2", "翼展：50米"]


def test_columns_are_read_in_turn_however_they_were_drawn():
    left, right = column(72, 700, FIRST, 13), column(300, 700, SECOND, 13)
    across = [line for pair in zip(left, right, strict=True) for line in pair]
    assert lines(left + right) == lines(across) == [FIRST, SECOND]


@pytest.mark.parametrize("drop", [0, 8])
def test_cells_have_several_lines_and_a_table_runs_over_pages(drop):
    def row(top, name, maker, length):
        return [*column(72, top, name, 4), *column(150, top, maker, 4), (250, top - drop, length)]

    header = [(72, 300, "概况"), (72, 270, "型号"), (150, 270, "研制单位"), (250, 270, "全长（米）")]
    first = [(250, 800, "内部资料"), *header, *row(240, "红松大型运输机", "白桦航空公司", "47"), (290, 40, "1")]
    second = [*row(700, "冷杉单座战斗机", "青石设计局", "19"), (250, 800, "内部资料"), (290, 40, "2")]
    (document,) = read_upload("a.pdf", pdf(first, second))
    assert document.text[: document.page_starts[1]].split()[2:] == [
        "红松大型运输机",
        "研制单位：白桦航空公司",
        "全长：47米",
    ]
    assert document.text[document.page_starts[1] :].split() == ["冷杉单座战斗机", "研制单位：青石设计局", "全长：19米"]


def test_a_row_that_comes_again_is_no_running_header():
    pages = [
        [(72, 760, "国家：中国"), (72, 744, "类型：运输机"), (72, 728, f"全长：{length}米")] for length in (47, 53)
    ]
    assert lines(*pages).count("国家：中国") == 2


def test_the_outer_rows_of_a_roomy_table_are_no_header_or_footer():
    rows = [
        "国家：法国",
        "类型：运输机",
        *(f"批次：第{number}批" for number in range(20)),
        "乘员：2人",
        "航程：900公里",
    ]
    page = [(250, 810, "内部资料"), *((72, 760 - 28 * index, row) for index, row in enumerate(rows)), (290, 40, "1")]
    assert lines(page, page) == ["内部资料", *rows, *rows]


def test_two_numbers_in_one_cell_do_not_run_together():
    assert lines([(72, 700, "排水量"), (200, 700, "7000"), (200, 684, "9000")]) == ["排水量：7000；9000"]


def test_spread_letters_marks_and_keys_are_no_cells():
    spread = ["5 Tc", (72, 700, "它长47米，很大。"), "0 Tc"]
    rows = [(72, 680, "1."), (110, 680, "尺寸"), (72, 660, "全"), (108, 660, "长"), (200, 660, "47米")]
    assert lines(spread + rows) == ["它长47米，很大。", "1. 尺寸", "全长：47米"]


def test_characters_that_were_drawn_late_take_their_places():
    line = [(72, 700, "绰号"), (108, 700, "红松"), (144, 700, "的运输机。"), (96, 700, "「"), (132, 700, "」")]
    assert lines(line) == ["绰号「红松」的运输机。"]


def test_lone_characters_are_read_in_a_font_that_has_no_shape_for_them():
    assert lines(["0 w", *((72 + 12 * index, 700, character) for index, character in enumerate(FIRST[:9]))]) == [
        FIRST[:9]
    ]


def test_a_turned_page_is_read_and_a_watermark_is_not():
    turned = ["q 0 1 -1 0 595 0 cm", *column(72, 500, FIRST, 13), "Q"]
    with pytest.warns(WukuWarning, match="watermark.*请勿外传"):
        assert lines([*turned, "q .7 .7 -.7 .7 200 200 cm", (0, 0, "请勿外传"), "Q"]) == [FIRST]


def test_a_font_that_does_not_say_its_characters_is_no_text_layer():
    with pytest.raises(WukuError, match="no text layer that can be read"):
        read_upload(
            "a.pdf",
            pdf(column(72, 700, FIRST, 13)).replace(b"UniGB-UCS2-H", b"Identity-H").replace(b"GB1", b"Identity"),
        )


@pytest.mark.parametrize("seed", range(30))
def test_each_word_is_on_its_own_page_wherever_it_stands(seed):
    chance = random.Random(seed)
    words = ["全长", "47米", "很大，", "它首飞了。", "F-16", "1.", "长", "-"]

    def page(mark):
        texts = [*chance.choices(words, k=25), mark]
        return [(chance.randrange(50, 400, 35), chance.randrange(500, 600, 8), text) for text in texts]

    (document,) = read_upload("a.pdf", pdf(page("甲") + [(50, 200, "第一页。")], [(50, 700, "第二页。")] + page("乙")))
    for number, mark in enumerate("甲乙", 1):
        assert mark in document.text and document.page_of(document.text.index(mark)) == number
