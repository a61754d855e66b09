import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.cue_learning import CueLearner
from annotate.labeller import Labeller
from annotate.matching.gazetteer import Gazetteer
from annotate.matching.gazetteer_builder import GazetteerBuilder
from annotate.paper import PaperLabeller
from annotate.readers import Readers
from wuku.io.jsonl import read_entries
from wuku.records import Entry
from wuku.table import find_table, load_table


@pytest.fixture(scope="module")
def labeller(table, sample):
    return Labeller(Readers(table), GazetteerBuilder(Readers(table)).gazetteer(read_entries(sample)))


def labels(labeller, text, title="某型装备", **infobox):
    return [(s.text, s.label) for s in labeller.label(Entry("1", title, list(infobox.items()), [text])).spans]


@pytest.mark.parametrize(
    "name",
    [
        "1130近防炮",  # a number joined to equipment
        "85式7.62毫米狙击步枪",  # a calibre joined to a weapon
        "7.62毫米SVD狙击步枪",
        "BZK-005长航时无人机",  # a modifier joined to a weapon
        "J-20",  # an abbreviation joined to a number
        "歼16",
        "F-22“猛禽”战斗机",
        "“德·拉·潘尼”级",
        "054A型（江凯II级）导弹护卫舰",
        "Ｆ－１６戰鬥機",
    ],
)
def test_a_name_is_taken_whole(labeller, name):
    assert labels(labeller, f"有人谈到了{name}的外形。") == [(name, "实体")]


@pytest.mark.parametrize("name", ["7.62毫米狙击步枪", "长航时无人机"])
def test_a_calibre_or_modifier_joins_a_title_that_is_only_a_type_noun(labeller, name):
    assert labels(labeller, f"有人谈到了{name}的外形。", name[-4:].removeprefix("时")) == [(name, "实体")]


def test_place_and_formation_rules_act_only_where_the_table_has_them(labeller, tmp_path):
    text = "第38军命令杨根思连守住591高地。"
    folder = shutil.copytree(find_table("equipment"), tmp_path / "table")
    with (folder / "attributes.csv").open("a", encoding="utf-8") as file:
        file.write("地点,PL,,place,,,,\n部队,BD,,formation,,,,\n")
    with (folder / "words.csv").open("a", encoding="utf-8") as file:
        file.write("noun,place,高地\nnoun,formation,军 连\n")
    found = labels(Labeller(Readers(load_table(folder)), Gazetteer()), text)
    assert found == [("第38军", "部队"), ("杨根思连", "部队"), ("591高地", "地点")]
    assert labels(labeller, text) == []


def test_variants_of_the_title(labeller):
    found = labels(labeller, "雪鸮-3战斗机很新，雪鸮3也叫得响，该机是战斗机中的新秀。", "雪鸮-3[中国战机]")
    assert found == [("雪鸮-3战斗机", "实体"), ("雪鸮3", "实体")]


def test_aliases_in_brackets(labeller):
    found = labels(labeller, "苏-27（英文：Su-27 Flanker，北约代号：“侧卫”），又称蓝天卫士/T-10。", "苏-27")
    assert found[1:] == [("Su-27 Flanker", "外文名"), ("侧卫", "别名"), ("蓝天卫士", "别名"), ("T-10", "别名")]


def test_a_buyer_is_not_the_country(labeller):
    assert labels(labeller, "该机由法国研制，后来出口到美国。", 国家="法国、美国") == [("法国", "国家")]


def test_one_year_under_two_attributes_is_settled_by_its_cue(labeller):
    found = labels(labeller, "1975年下水，1975年服役，1975年访问了港口。", 下水时间="1975年", 服役时间="1975年")
    assert found == [("1975年", "下水时间"), ("1975年", "服役时间")]


def test_quantities_follow_cues_lists_and_the_infobox(labeller):
    text = "排水量1565吨，满载1960吨，全长103米（338英尺），水线长99米，可跑到80km/h。"
    found = labels(labeller, text, 最大速度="80公里/小时")
    assert found == [("1565吨", "排水量"), ("1960吨", "排水量"), ("103米", "长度"), ("80km/h", "速度")]


def test_makers_designers_parts_and_kinds(labeller):
    text = "该机是美国波音公司和中国航天科技集团研制的一种重型运输机，由凯利·约翰逊设计，装两台AL-31F涡扇发动机。"
    assert labels(labeller, text) == [
        ("美国", "国家"),
        ("波音公司", "研制单位"),
        ("中国航天科技集团", "研制单位"),
        ("重型运输机", "类型"),
        ("凯利·约翰逊", "设计者"),
        ("AL-31F涡扇发动机", "发动机"),
    ]


def test_a_cue_is_learned_and_labels_what_the_infobox_lacks(table, labeller):
    entries = [Entry(str(n), f"舰{n}", [("退役时间", f"199{n}年")], [f"该舰199{n}年告别大海。"]) for n in range(4)]
    gazetteer, tally = Gazetteer(), CueLearner(Readers(table)).tally(entries)
    bare = Entry("9", "舰9", [], ["该舰1980年告别大海。"])
    (span,) = Labeller(Readers(table), gazetteer, tally.learn()).label(bare).spans
    assert (span.text, span.label, span.evidence) == ("1980年", "退役时间", "learned cue 告别")
    assert labeller.label(bare).spans == []


def test_the_papers_rule_needs_the_title_and_an_exact_value(table):
    text = "歼-10是中国的战机，重8.8吨。它由中国研制。歼-10很有名。"
    assert labels(PaperLabeller(Readers(table)), text, "歼-10", 国家="中国", 空重="8800千克") == [
        ("歼-10", "实体"),
        ("中国", "国家"),
    ]


PIECES = [
    *'是的由号级式型“”"（）/-· \n。，1F歼所厂',
    "美国",
    "公司",
    "战斗机",
    "1990年",
    "服役",
    "又称",
    "7毫米",
    "设计",
    "𠀀",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.lists(st.sampled_from(PIECES), min_size=1, max_size=4))
def test_spans_are_ordered_slices_with_evidence(labeller, pieces, title):
    text, reached = "".join(pieces), 0
    for span in labeller.label(Entry("1", "".join(title), [("设计师", "".join(title))], [text])).spans:
        assert reached <= span.start < span.end <= len(text)
        assert span.text == text[span.start : span.end] and span.evidence
        reached = span.end


def test_another_domain_needs_only_another_table():
    infobox = {"科": "茄科", "批准日期": "2015.2.10", "拉丁学名": "Solanum tuberosum"}
    text = "马铃薯（学名：Solanum tuberosum），别名土豆，属茄科。2015年2月10日批准。F-16也不相干。"
    assert labels(Labeller(Readers(load_table("crops")), Gazetteer()), text, "马铃薯", **infobox) == [
        ("马铃薯", "名称"),
        ("Solanum tuberosum", "学名"),
        ("土豆", "别名"),
        ("茄科", "科"),
        ("2015年2月10日", "批准时间"),
    ]


def test_operators_are_not_the_origin(labeller):
    text = "该机由法国研制，装备法国空军，并出口到印度、埃及等国。巴西也订购了它。"
    assert labels(labeller, text, 国家="法国") == [
        *[("法国", "国家")] * 2,
        *((country, "使用国") for country in ("印度", "埃及", "巴西")),
    ]


def test_in_news_a_force_may_be_origin_or_operator(labeller):
    annotation = labeller.label(Entry("1", "", [], ["日军F-35战斗机坠毁。这座岛是英国的一部分。"]))
    assert [span.text for span in annotation.spans] == ["F-35战斗机"]
    assert annotation.doubts[0] == (0, 1, ("国家", "使用国"))


def test_hull_numbers_and_prices(labeller):
    assert labels(labeller, "青石号（DDG-71）和白鹭号（舷号：530）单价约9亿美元，总造价18亿美元。") == [
        ("青石号", "实体"),
        ("DDG-71", "舷号"),
        ("白鹭号", "实体"),
        ("530", "舷号"),
        ("9亿美元", "造价"),
    ]


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("某型舰", "原定2015年退役。", []),
        ("某型鱼雷", "该雷1984年首次发射。", []),
        ("某型卫星", "它于1984年发射。", [("1984年", "发射时间")]),
        ("歼16", "歼16青石飞机公司研制。", [("歼16", "实体"), ("青石飞机公司", "研制单位")]),
        ("某型机", "它是一种现代化多功能喷气教练机。", [("现代化多功能喷气教练机", "类型")]),
        ("某型机", "它是第三代战斗机之一。", [("第三代战斗机", "类型")]),
    ],
)
def test_plans_firings_and_boundaries(labeller, title, text, expected):
    assert labels(labeller, text, title) == expected


def test_the_infobox_pair_behind_a_span_is_kept(labeller):
    annotation = labeller.label(Entry("1", "甲", [("首飞", "1990年")], ["1990年首飞，1995年服役。"]))
    assert {start: pair.key for start, pair in annotation.confirmed.items()} == {0: "首飞"}
    assert annotation.matched == {"首飞时间"}


def test_a_kind_before_a_quoted_title_is_left_in_doubt():
    text = "由甲乙主演的悬疑片《夜半渡口》首映，他还拍过电影《远山》。"
    annotation = Labeller(Readers(load_table("films")), Gazetteer()).label(Entry("1", "夜半渡口", [], [text]))
    assert [text[start:end] for start, end, labels in annotation.doubts if labels == ("类型",)] == ["悬疑片"]
