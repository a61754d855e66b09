import json
import re

import pytest

from crawler.imports.pages import read_page
from crawler.outcomes import Miss, Outcome
from crawler.parsers.baike import parse_baike
from crawler.parsers.page import Sense
from crawler.parsers.wikipedia import parse_wikipedia


def test_every_saved_page_is_clean(shared, domain):
    paths = sorted(shared.glob("pages/*/*.html"))
    entries = {path.stem.split("（")[0]: read_page(path, domain) for path in paths}
    assert len(entries) == 65
    assert [title for title, entry in entries.items() if entry.title != title] == []
    assert [title for title, entry in entries.items() if not entry.infobox] == ["DM51手榴弹"]
    for entry in entries.values():
        text = entry.text + "".join(key + value for key, value in entry.infobox)
        assert entry.paragraphs
        assert len(set(entry.infobox)) == len(entry.infobox)
        assert not re.search(r"\[\d+(-\d+)?\]|\[编辑\]|\[来源请求\]|mw-parser-output|displaystyle|\xa0", text), (
            entry.title
        )
    assert len(entries["上海大学"].infobox) == 24  # 26 terms, two of them repeated in full
    assert dict(entries["上海大学"].infobox)["属性"].count("\n") == 7
    assert len(entries["蜘蛛"].infobox) == 10  # only in the page's script


def test_classic_layout(domain):
    entry = parse_baike(
        """<dd class="lemmaWgt-lemmaTitle-title"><h1>甲型坦克</h1><a class="edit-lemma">编辑</a></dd>
        <div class="para">甲型坦克<sup class="sup--normal">
        [1]</sup><a class="sup-anchor">&nbsp;</a>
        是<a>坦克</a>，容积9米<sup>3</sup>。<div class="lemma-picture"><span class="description">图注</span></div></div>
        <dl><dt class="basicInfo-item name">武&nbsp;&nbsp;&nbsp;&nbsp;器</dt><dd class="basicInfo-item value">炮
        <a class="toggle toExpand">展开</a><div><dl class="overlap"><dt class="basicInfo-item name">武器</dt>
        <dd class="basicInfo-item value">炮<br>机枪<a class="toggle toCollapse">收起</a></dd></dl></div></dd></dl>
        <table log-set-param="table_view"><tr><td><div class="para">36吨</div></td>
        <td><div class="para">格中的句子。</div></td></tr></table>""",
        domain,
    ).entry
    assert entry.title == "甲型坦克"
    assert entry.infobox == [("武器", "炮\n机枪")]
    assert entry.paragraphs == ["甲型坦克是坦克，容积9米³。", "36吨：格中的句子。"]


def test_current_layout_with_its_infobox_only_in_the_script(domain):
    runs = [{"tag": "innerlink", "text": "乙", "lemmaId": 9}, {"tag": "ref", "text": "[1]"}]
    card = {"left": [{"title": "前型", "delimiter": "", "data": [{"text": runs}, {"text": [{"text": "丙"}]}]}]}
    lemmas = [{"lemmaId": number, "lemmaTitle": "A", "lemmaDesc": f"义项{number}"} for number in (1, 2)]
    data = {"lemmaId": 1, "card": card, "navigation": {"lemmas": lemmas}}
    page = parse_baike(
        f"""<script>window.PAGE_DATA= {json.dumps(data)};</script><h1 class="t_x J-lemma-title">A</h1>
        <div class="J-basic-info"><dl></dl></div><div class="J-lemma-content"><div data-tag="paragraph"><span>正文</span
        ><sup data-tag="ref">1</sup>。<div class="pic_x">图注</div></div></div>""",
        domain,
    )
    assert (page.entry.id, page.entry.infobox, page.entry.paragraphs) == ("baike:A/1", [("前型", "乙\n丙")], ["正文。"])
    assert page.links == [("前型", "/item/%E4%B9%99/9")]
    assert page.other_senses == [Sense("义项2", "/item/A/2")]


@pytest.mark.parametrize("parse", [parse_baike, parse_wikipedia])
@pytest.mark.parametrize("html", ["", "<h1>甲</h1><p>正文</p>", '<h1 id="firstHeading" class="J-lemma-title">甲</h1>'])
def test_an_unknown_layout_is_never_an_entry(parse, html, domain):
    with pytest.raises(Miss) as caught:
        parse(html, domain)
    assert caught.value.outcome is Outcome.UNPARSED


def test_wikipedia_with_sections_and_every_shape_of_row(pages, domain):
    body = """<section><table class="infobox"><tr><th colspan="2">甲艦</th></tr><tr><td colspan="2">圖注</td></tr>
        <tr><td>長度</td><td>90米<sup class="reference">[1]</sup><span style="display:none">0090</span></td></tr>
        <tr><th>用戶</th><td><a>英國</a> <span class="flagicon"></span><a>法國</a></td></tr>
        <tr><th>裝甲</th><td><table><tr><td>甲板</td><td>5毫米</td></tr><tr><td>舷側</td><td>9毫米</td></tr></table></td></tr>
        <tr><th colspan="2">武器</th></tr><tr><td colspan="2"><ul><li>主炮</li><li>魚雷</li></ul></td></tr></table>
        <p>甲艦是<style>.x{}</style>軍艦。</p><figure><figcaption>圖注</figcaption></figure></section>
        <section><div class="mw-heading mw-heading2"><h2>歷史</h2><span class="mw-editsection">[编辑]</span></div>
        <ul><li>下水。</li></ul></section>
        <section><div class="mw-heading mw-heading2"><h2>外部連結</h2></div><ul><li>官網</li></ul></section>"""
    entry = parse_wikipedia(pages.wikipedia("甲艦", body), domain).entry
    assert entry.infobox == [
        ("长度", "90米"),
        ("用户", "英国\n法国"),
        ("装甲", "甲板 5毫米\n舷侧 9毫米"),
        ("武器", "主炮\n鱼雷"),
    ]
    assert entry.paragraphs == ["甲舰是军舰。", "历史", "下水。"]
    assert entry.extra["headings"] == [{"paragraph": 1, "level": 2}]
