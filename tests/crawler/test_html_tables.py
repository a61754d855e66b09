"""Headings and tables in the text of an article."""

import pytest

from crawler.parsers.baike import parse_baike
from crawler.parsers.wikipedia import parse_wikipedia


def table(*rows):
    """A cell that starts with ! is a header, and one that starts with < is written out."""

    def cell(text):
        return text if text.startswith("<") else f"<th>{text[1:]}</th>" if text.startswith("!") else f"<td>{text}</td>"

    return "".join(f"<tr>{''.join(map(cell, row.split('|')))}</tr>" for row in rows)


def outline(entry):
    levels = {heading["paragraph"]: heading["level"] for heading in entry.extra.get("headings", [])}
    return " ".join("#" * levels.get(place, 0) + line for place, line in enumerate(entry.paragraphs))


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (["!项目|!数据", "车长|6.3米", "武器|机炮<br>机枪", "装甲|—"], "车长：6.3米 武器：机炮；机枪"),
        (
            ['<td colspan="4">参考数据</td>', "车长|6米|车宽|3米", "乘员|3人|全重|9吨"],
            "参考数据 车长：6米 车宽：3米 乘员：3人 全重：9吨",
        ),
        (
            ["型号|杉-1|杉-2", "全重（吨）|9|11", '乘员|<td colspan="2">3人</td>'],
            "###杉-1 全重：9吨 乘员：3人 ###杉-2 全重：11吨 乘员：3人",
        ),
        (
            ["|甲型|乙型", "射程，千米|9|", "弹径|70毫米|80毫米"],
            "###甲型 射程：9千米 弹径：70毫米 ###乙型 弹径：80毫米",
        ),
        (
            ["序号|舷号|舰名|船厂", '1|101|云杉号|<td rowspan="2">青石厂</td>', "2|102|冷杉号"],
            "###云杉号 舷号：101 船厂：青石厂 ###冷杉号 舷号：102 船厂：青石厂",
        ),
        (
            ['<th rowspan="2">型号</th>|<th colspan="2">射程</th>', "!最小|!最大", "杉-1|1千米|9千米"],
            "###杉-1 射程 最小：1千米 射程 最大：9千米",
        ),
        (['<td colspan="9999999" rowspan="x">云杉</td>', "长度|6米"], "云杉 长度：6米"),
    ],
)
def test_tables_of_each_shape_on_each_site(pages, domain, rows, text):
    html = f'<table log-set-param="table_view">{table(*rows)}</table>'
    classic = '<dd class="lemmaWgt-lemmaTitle-title"><h1>甲</h1></dd><div class="para-title"><h2 class="title-text">'
    current = '<h1 class="J-lemma-title">甲</h1><div class="J-lemma-content"><div data-tag="header"><h2>'
    entries = [
        parse_wikipedia(pages.wikipedia("甲", f"<h2>诸元</h2>{html}"), domain).entry,
        parse_baike(f'{classic}<span class="title-prefix">甲</span>诸元</h2></div>{html}', domain).entry,
        parse_baike(f"{current}诸元</h2><span>播报</span></div>{html}</div>", domain).entry,
    ]
    assert [outline(entry) for entry in entries] == [f"##诸元 {text}"] * 3


def test_navigation_and_empty_sections_are_left_out(pages, domain):
    body = f"""<p>导言。</p><div class="toc"><h2>目录</h2><ul><li>型号</li></ul></div>
        <h2>型号</h2><h3>图</h3><ul class="gallery"><li>图注</li></ul><h3>甲二型</h3>
        <table class="multicol"><tr><td><ul><li>加长</li></ul></td><td><ul><li>加宽</li></ul></td></tr></table>
        <table class="navbox">{table("坦克|乙")}</table><h2>参见</h2><h3>同类</h3><p>丙</p>"""
    assert outline(parse_wikipedia(pages.wikipedia("甲", body), domain).entry) == "导言。 ##型号 ###甲二型 加长 加宽"
