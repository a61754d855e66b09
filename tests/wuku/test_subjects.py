import re

import pytest

from wuku.linking.subjects import SubjectFinder
from wuku.records import Span
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader

MARK = re.compile(r"<(.+?)\|(.+?)\|(.*?)>")  # <text|label|subject>, where T is the title


@pytest.mark.parametrize(
    ("title", "marked"),
    [
        ("歼-16[战机]", "<歼16|实体|T>于<2011年|首飞时间|T>首飞。该机由<沈飞|研制单位|T>研制。"),
        ("歼-11", "<歼-11|实体|T>仿自<苏联|国家|苏-27>的<苏-27|实体|苏-27>，<1998年|首飞时间|T>首飞。"),
        ("歼-11", "<歼-11B|实体|歼-11B>于<2003年|首飞时间|歼-11B>首飞。\n<1998年|服役时间|T>服役。"),
        ("密苏里号战列舰", "<密苏里号|实体|T>是<美国|国家|T>建造的<衣阿华级|实体|衣阿华级>。"),
        ("长门级战列舰", "<长门级|实体|T>有两艘。<长门号|实体|长门号>于<1920年|服役时间|长门号>服役。"),
        ("徐州号护卫舰", "<徐州号|实体|T>，<054A型护卫舰|实体|054A型护卫舰>，<2006年|下水时间|T>下水。"),
        ("苏-35", "<苏-35|实体|T>又称<超侧卫|别名|T>。<超侧卫|实体|T>长<21.9米|长度|T>。"),
        (None, "<F-16|实体|F-16>长<15米|长度|F-16>，而<F-15|实体|F-15>长<19米|长度|F-15>。该机重<13吨|重量|F-15>。"),
        (None, "<美国|国家|F-16战斗机>研制的<F-16战斗机|实体|F-16战斗机>于<1974年|首飞时间|F-16战斗机>首飞。"),
        (
            None,
            "<米格-29|实体|米格-29>（<MiG-29|外文名|米格-29>）取代了<米格-23|实体|米格-23>（<鞭挞者|别名|米格-23>）。",
        ),
        (None, "于<1974年|首飞时间|>首飞。"),
        (None, "该机仿自<苏-27|实体|苏-27>，<1998年|首飞时间|>首飞。"),
        (None, "<2013年|首飞时间|运-20>，<运-20|实体|运-20>首飞。<2017年|服役时间|歼-20>，<歼-20|实体|歼-20>服役。"),
        (None, "<运-20|实体|运-20>首飞于<2013年|首飞时间|运-20>，<歼-20|实体|歼-20>更早。"),
        ("T-4教练机", "它很轻。<1985年|首飞时间|T>，<XT-4|实体|XT-4>首飞。"),
        (None, "新华社北京1月5日电 <运-20|实体|运-20>长<47米|长度|运-20>。"),
        *(
            ("运-8", f"<运-8|实体|T>很老。\n{heading}<C-17|实体|C-17>长<53米|长度|C-17>。")
            for heading in ("2.", "2、", "(2)", "②", "[2]", "【军事快讯】#", "🔥🔥🔥🔥🔥")
        ),
    ],
)
def test_each_value_goes_to_its_equipment(table, title, marked):
    text, spans, expected = MARK.sub(r"\1", marked), [], []
    for mark in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: mark.start()]))
        spans.append(Span(start, start + len(mark[1]), mark[1], mark[2]))
        expected.append(title if mark[3] == "T" else mark[3] or None)
    SubjectFinder(table, ValueReader(table)).assign(title, normalise(text), spans)
    assert [span.subject for span in spans] == expected


def test_an_articles_body_gives_only_what_its_sentence_supports(table):
    lead = (
        "<F-14|实体|T>是<美国|国家|T>研制的双座战机，"
        + "性能很好，" * 9
        + "<1974年|服役时间|T>服役。\n"
        + "同代的有"
        + "、".join(f"<X-{number}|实体|X-{number}>" for number in range(1, 7))
        + "。"
    )
    body = (
        "\n<伊朗|国家|>空军也用它。<1976年|服役时间|>服役。<F-14|实体|T>原定于<2015年|退役时间|>退役。"
        "<F-14|实体|T>在<2006年|退役时间|T>退役。\n翼展：<19.55米|宽度|T>\n格鲁曼（<Grumman|外文名|>）很有名。"
    )
    test_each_value_goes_to_its_equipment(table, "F-14战斗机", lead + body)
