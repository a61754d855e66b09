"""Which names are one thing, and which makers one organisation."""

import pytest


@pytest.mark.parametrize(
    "names",
    [
        ("歼-16", "歼16战机", "殲－16戰鬥機", "歼-16多用途战斗机"),
        ("F-22“猛禽”战斗机", "F-22", "“猛禽”战斗机"),
        ("辽宁号航空母舰", "“辽宁”号航母", "辽宁舰"),
        ("长征三号运载火箭", "长征3号火箭"),
        ("59式中型坦克", "59式坦克"),
    ],
)
def test_spellings_of_a_name_are_joined(groups, names):
    assert groups(*names) == {frozenset(names)}


@pytest.mark.parametrize(
    "names",
    [
        ("歼-16", "歼-16D"),
        ("59式坦克", "59式改坦克", "59式手枪", "59式"),
        ("59式100毫米高射炮", "59式57毫米高射炮"),
        ("53式轻机枪", "53式重机枪"),
        ("尼米兹级航空母舰", "尼米兹号航空母舰", "尼米兹航母"),
        ("052型驱逐舰", "052型“青岛”号驱逐舰", "052型“哈尔滨”号驱逐舰"),
        ("F-22“猛禽”战斗机", "X-99“猛禽”战斗机", "“猛禽”战斗机"),
        ("“挑战者”主战坦克", "“挑战者”Ⅱ主战坦克"),
        ("直-9直升机", "直-9警用型直升机"),
        ("M1坦克", "M1卡宾枪"),
        ("日本90式坦克", "中国90式坦克"),
        ("约克城号航空母舰[CV-10]", "约克城号航空母舰（CV-5）"),
    ],
)
def test_other_things_stay_apart(groups, names):
    assert groups(*names) == {frozenset([name]) for name in names}


def test_a_bare_number_is_settled_by_what_its_document_says(merged):
    statements = [("59式坦克", "乘员", "4人"), ("59式手枪", "口径", "9毫米"), ("59式", "类型", "半自动手枪")]
    records = merged(*statements, ("59式", "长度", "6米"), ("59式", "长度", "0.2米"))
    assert {record["name"]: record["documents"] for record in records} == {
        "59式坦克": 1,
        "59式手枪": 2,
        "59式": 1,
        "59式 #2": 1,
    }


def test_an_alias_joins_one_step_and_never_a_variant_or_a_shared_name(groups):
    found = groups("ZTQ-15", aliases=[("15式轻型坦克", "ZTQ-15")])
    assert found == {frozenset(["15式轻型坦克", "ZTQ-15"])}
    assert len(groups("歼-16D", aliases=[("歼-16", "歼-16D")])) == 2
    assert len(groups("米-28“浩劫”", aliases=[("A-20", "浩劫")])) == 2
    assert len(groups("QX-700", aliases=[("AB-100", "QX-700"), ("CD-200", "QX-700")])) == 3
    chain = [f"{letter}Q-100" for letter in "ABCDEFGH"]
    assert max(map(len, groups(*chain, aliases=list(zip(chain, chain[1:], strict=False))))) == 2


def test_translations_are_joined_by_their_foreign_name(merged):
    names = "“飓风”战斗机", "“哈里肯”战斗机"
    assert len(merged(*((name, "外文名", "Hawker Hurricane") for name in names))) == 1
    assert len(merged(("F-4战斗机", "外文名", "Phantom"), ("FH-1战斗机", "外文名", "Phantom"))) == 2
