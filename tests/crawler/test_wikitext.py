import re

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from crawler.domain import Domain
from crawler.parsers.wikipedia import parse_wikipedia
from crawler.parsers.wikitext import parse_wikitext

WIKITEXT = """{{NoteTA|G1=Military|1=zh-cn:乙厂;zh-tw:乙社}}{{Infobox Weapon
| image = A.jpg
| origin = {{USA}}<br />{{flag|英國}}
| length = {{convert|5|to|7|m|ft}}<ref>書</ref>
| manufacturer = {{ubl|[[甲公司|甲]]|{{link-en|乙社|Yi}}}}
| 射程 = 9公里<!-- 待查 -->
| width =
}}
'''甲飛彈'''（{{lang-en|Jia}}）是一種-{zh-tw:飛彈; zh-cn:导弹}-<ref name="a" />。[[File:A.jpg|thumb|圖[[注]]]]
== 歷史 ==
* 於[[1990年]]服役{{fact}}。
;甲二型
加長。
=== 空節 ===
=== 諸元 ===
{| class="wikitable"
|+ 比較
! 型號 !! 射程（km）
|-
| 甲-1 || {{nts|9}}
|-
| style="color:red" | 甲-2 || 12
|}
== 參考文獻 ==
* 某書
[[Category:飛彈]]"""


def value_of(wikitext, domain):
    return dict(parse_wikitext("甲", "{{Infobox weapon|type=步枪|值=" + wikitext + "|口径=9}}", domain).infobox).get(
        "值"
    )


def test_an_article(domain):
    entry = parse_wikitext("甲飛彈", WIKITEXT, domain)
    assert (entry.id, entry.title) == ("wikipedia:甲飞弹", "甲导弹")
    assert dict(entry.infobox) == {"原产地": "美国\n英国", "长度": "5至7米", "生产商": "甲\n乙厂", "射程": "9公里"}
    assert entry.paragraphs == [
        *("甲导弹（Jia）是一种导弹。", "历史", "于1990年服役。", "甲二型", "加长。"),
        *("诸元", "比较", "甲-1", "射程：9km", "甲-2", "射程：12km"),
    ]
    assert [tuple(heading.values()) for heading in entry.extra["headings"]] == [(1, 2), (3, 3), (5, 3), (7, 4), (9, 4)]


def test_articles_are_filtered_by_infobox(domain):
    plant = "{{Infobox plant|科=禾本科}}稻是作物。"
    assert parse_wikitext("稻", plant, domain) is None
    assert parse_wikitext("某人", "某人是设计师。{{美国导弹|state=collapsed}}", domain) is None
    assert parse_wikitext("稻", plant, Domain()).infobox == [("科", "禾本科")]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("7{{ndash}}9公里", "7–9公里"),
        ("7{{snd}}9", "7–9"),
        ("2{{times}}30毫米", "2×30毫米"),
        ("7{{未知}}500米", "7…500米"),
        ("7 {{未知}} 500米", "7 … 500米"),
        ("7{{未知|1|2}}米", "7…米"),
        ("7米{{未知|2001}}", "7米"),
        ("1990<ref>书</ref>1995", "1990…1995"),
        ("1990{{sfn|Li|2001}}年", "1990年"),
        ("3（{{fact}}）4", "3…4"),
        ("3<math>x</math>米", "3…米"),
        ("2×10<sup>4</sup>牛", "2×10^4牛"),
        ("10<sup>2n</sup>", "10^2n"),
        ("10<sup>−3</sup>", "10^-3"),
        ("5{{e|6}}焦", "5×10^6焦"),
        ("38 m<sup>2</sup>", "38 m²"),
        ("38 m{{sup|2}}", "38 m²"),
        ("H<sub>2</sub>O", "H2O"),
        ("5{{frac|3|4}}英寸", "5 3/4英寸"),
        ("{{frac|5|3|4}}英寸", "5 3/4英寸"),
        ("{{sfrac|8}}", "1/8"),
        ("5<sup>3</sup>⁄<sub>4</sub>", "5 3/4"),
        ("{{val|7.2|0.1|ul=km|up=s}}", "7.2±0.1千米/秒"),
        ("{{val|7.2|e=3|u=kg}}", "7.2×10^3千克"),
        ("{{val|7|to|9|u=t}}", "7至9吨"),
        ("{{nts|3600|prefix=约}}吨{{ntsh|1}}", "约3600吨"),
        ("{{formatnum:{{nts|3600}}}}吨", "3600吨"),
        ("{{convert|6|ft|2|in|m|2}}", "6英尺2英寸"),
        ("{{convert|40|sqft|m2|0}}", "40平方英尺"),
        ("{{cvt|2+1/2|in|mm}}", "2 1/2英寸"),
        ("{{US$|1.5}}亿", "US$1.5亿"),
        ("{{Start date|1997|09|07|df=y}}", "1997年9月7日"),
        ("{{start date|1997||}}", "1997年"),
        ("{{dts|1997-09}}", "1997年9月"),
        ("{{dts|1997|Sep|7}}", "1997年9月7日"),
        ("{{dts|7 September 1997}}", "1997年9月7日"),
        ("{{dts|1997-2001}}", "1997-2001"),
        ("{{start date and age|1997年9月}}", "1997年9月"),
        ("{{langx|ru|Т-72}}", "Т-72"),
        ("{{tsl|en|Spruce|云杉}}、{{ill|en|冷杉|Fir}}", "云杉、冷杉"),
        ("{{USS|Spruce|DD-9}}；{{HMS|Fir|F12|6}}；{{ship|ARA|Pino||2}}", "USS Spruce (DD-9)；HMS Fir；Pino"),
        ("{{sclass|云杉|驱逐舰}}", "云杉级驱逐舰"),
        ("{{FRA}}{{flag|Egypt}} {{flagcountry|PER}}{{DEU-1935}}", "法国\n埃及\n秘鲁\n德国"),
        ("{{flagicon|FRA}}法国空军{{flagicon|EGY}}埃及空军", "法国空军\n埃及空军"),
        ("{{navy|UK}}{{QQQ}}", "英国海军\nQQQ"),
        ("-{A|zh-tw:20公釐;zh-cn:20毫米}-炮", "20毫米炮"),
        ("-{H|zh-cn:有源;zh-tw:主動}-主動雷達", "有源雷达"),
        ("-{H|奇異=>zh-cn:通用电气}-奇異", "通用电气"),
        ("-{zh-hant:[[乙|丙]]; zh-hans:[[乙|丁]];}-", "丁"),
        ("F-{{nts|16}}-2", "F-16-2"),
        ("巡弋飛彈，長6公尺；巡飞弹；起飞弹射", "巡航导弹，长6米；巡飞弹；起飞弹射"),
        ("见[[#使用国|使用国]]", None),
    ],
)
def test_what_markup_shows(domain, wikitext, text):
    assert value_of(wikitext, domain) == text


@seed(0)
@given(
    st.integers(1, 9999),
    st.lists(
        st.sampled_from(["{{某}}", "{{某|3}}", "{{fact}}", "<ref>注</ref>", "[[File:A.png]]", "（{{某}}）"]), min_size=1
    ),
    st.integers(1, 9999),
)
def test_what_is_dropped_never_joins_two_numbers(domain, first, dropped, second):
    entry = parse_wikitext("甲", "{{Infobox weapon|type=枪}}" + f"长{first}{''.join(dropped)}{second}米", domain)
    assert re.findall(r"[\d ,.]+", entry.text) == [str(first), str(second)]


def test_a_page_and_its_wikitext_give_the_same_text(pages, domain):
    wikitext = "{{NoteTA|1=zh-cn:鬼怪;zh-tw:幽靈}}{{Infobox weapon|type=飛彈}}"
    wikitext += "幽靈飛彈長4{{frac|1|2}}公尺，售予{{FRA}}{{PER}}。"
    flag = '<span class="flagicon"><img>&#160;</span>'
    body = f"""<div class="noteTA"><div class="noteTA-local">
        <div data-noteta-code="zh-cn:鬼怪;zh-tw:幽靈"></div></div></div>
        <p>幽靈飛彈長4<span class="frac"><span class="num">1</span>⁄<span class="den">2</span></span>公尺，
        售予{flag}<a>法國</a>{flag}<a>秘魯</a>。</p>"""
    page = parse_wikipedia(pages.wikipedia("甲", body), domain).entry
    assert page.text == parse_wikitext("甲", wikitext, domain).text
    assert page.text == "鬼怪导弹长4 1/2米，售予法国、秘鲁。"


@pytest.mark.parametrize(
    ("wikitext", "shown"), [("<s>7</s>8米", "8米"), ("{{0}}5米", "5米"), ("{{gaps|2|400|u=km}}", "2 400千米")]
)
def test_struck_and_padded_numbers(domain, wikitext, shown):
    assert value_of(wikitext, domain) == shown
