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
        ("F-35", "F-35战斗机", "F-35“闪电II”", "F-35闪电Ⅱ隐身战斗机", "美国F-35战机"),
        ("“烈火-3”弹道导弹", "“烈火”3地地导弹", "烈火III导弹"),
        ("苏-27战斗机", "Su-27"),
        ("“伯克”级Flight III", "伯克级驱逐舰（Flight 3）"),
        ("“阿利·伯克”级导弹驱逐舰", "伯克级驱逐舰", "阿里•伯克级"),
        ("055型驱逐舰南昌舰", "南昌号驱逐舰", "“南昌”号（101）"),
        ("幻影F1战斗机", "“幻影”F-1"),
        ("Q-7A“云雀”巡逻机", "Q-7A“百灵”侦察机"),
        ("“云杉”级战略导弹核潜艇", "云杉级核潜艇"),
        ("QX-130J“超级云雀”运输机", "QX-130J“云雀”运输机"),
        ("“云雀”无人机", "“云雀”无人侦察机"),
        ("F-16C/D战斗机", "F-16 C/D"),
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
        ("幻影F1战斗机", "F-1战斗机"),
        ("“狂风”F3战斗机", "F-3战斗机", "“闪电”F3战斗机"),
        ("T-50教练机", "T-50战斗机"),
        ("“海狼”级核潜艇", "海狼级导弹炮艇"),
        ("“鱼鹰”级猎雷舰", "V-22“鱼鹰”"),
        ("“宙斯盾”系统", "陆基“宙斯盾”系统"),
        ("歼-20战斗机", "歼-20战斗机的发动机"),
        ("F-16", "F-16 Block 70", "F-16 Block 52"),
        ("“弗吉尼亚”级核潜艇", "“弗吉尼亚”级Block III型核潜艇"),
        ("“标枪”反坦克导弹", "“标枪”防空导弹"),
        ("长征九号遥三运载火箭", "长征九号遥四运载火箭", "长征九号"),
        ("QX-80潜艇", "QX-80 Plus潜艇", "QX-80 Block C潜艇", "QX-80 MkII潜艇"),
        ("“云雀”直升机", "F型“云雀”直升机", "“云雀”C/D直升机"),
        ("“云杉”级战略导弹核潜艇", "“白桦”级战略导弹核潜艇"),
        ("云杉型航空母舰", "云杉号航空母舰"),
        ("运-9运输机", "运-9医疗救护机"),
        ("AK-47突击步枪", "AK47[漫画角色]"),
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
        "59式 #2": 1,
        "59式 #3": 1,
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


def test_one_stray_country_splits_nothing_but_infoboxes_tell_namesakes_apart(merged):
    for name in ("歼-99战斗机", "96式坦克", "“云杉”号驱逐舰"):
        said = [(name, "国家", country) for country in ("中国", "中国", "中国", "巴基斯坦")]
        assert len(merged((name, {"产国": "中国"}), *said)) == len(merged(*said)) == 1
    tanks = [("90式坦克", {"产国": country}) for country in ("日本", "中国")]
    records = merged(*tanks, ("90式主战坦克", "国家", "日本", "乘员", "3人"))
    assert {record["attributes"]["国家"][0]["value"]: record["documents"] for record in records} == {
        "日本": 2,
        "中国": 1,
    }


def test_one_stray_type_splits_nothing_and_a_plain_name_finds_the_best_known(merged):
    known = [("Q-35战斗机", "乘员", "1人")] * 4 + [("Q-35", "乘员", "1人")]
    assert len(merged(*known, ("Q-35", "类型", "轰炸机"))) == 1
    assert [record["name"] for record in merged(*known, ("Q-35", "类型", "坦克"))] == ["Q-35 #2", "Q-35战斗机"]


def test_its_class_tells_a_ship_from_an_older_namesake(merged):
    records = merged(("云杉号战列舰", {"乘员": "900人"}), ("“云杉”号", "舰级", "“白桦”级核潜艇"))
    assert [record["documents"] for record in records] == [1, 1]


def test_a_nickname_of_several_variants_is_none_of_them(groups):
    assert len(groups("QX-4B“云雀”侦察机", "QX-4D“云雀”无人机", "“云雀”无人机")) == 3


def test_a_nickname_means_the_base_and_a_much_used_namesake(groups, merged):
    assert frozenset(["AH-64“阿帕奇”直升机", "“阿帕奇”直升机"]) in groups(
        "AH-64“阿帕奇”直升机", "AH-64E“阿帕奇”直升机", "“阿帕奇”直升机"
    )
    records = merged(*[("M16步枪", "乘员", "1人")] * 5, ("M16地雷", "重量", "4千克"), ("M16", "射程", "400米"))
    assert [record["documents"] for record in records] == [1, 6]


def test_one_stray_alias_does_not_join_two_well_known_things(merged):
    known = [(name, "乘员", "1人") for name in ("XQ-100战斗机", "歼-99战斗机") for _ in range(12)]
    assert len(merged(*known, ("歼-99战斗机", "别名", "XQ-100"))) == 2


@pytest.mark.parametrize(
    ("variant", "base", "stranger"),
    [
        ("F-35B", "F-35“闪电II”战斗机", "F-3战斗机"),
        ("苏-30MKI战斗机", "苏-30MK", "苏-30"),
        ("59式改坦克", "59式坦克", "59式手枪"),
        ("“民兵”III导弹", "“民兵”导弹", "“民兵”步枪"),
        ("052型“青岛”号驱逐舰", "052型驱逐舰", "052D型驱逐舰"),
        ("尼米兹号航空母舰", "“尼米兹”级航母", "“福特”级航母"),
    ],
)
def test_a_variant_is_tied_to_its_nearest_base(merged, variant, base, stranger):
    records = {
        record["name"]: record for record in merged(*((name, "乘员", "2人") for name in (variant, base, stranger)))
    }
    assert records[variant]["base"]["name"] == base


def makers_of(merged, names):
    [record] = merged(*(("歼-99", "研制单位", name) for name in names))
    return record["attributes"]["研制单位"]


@pytest.mark.parametrize(
    "names",
    [
        ("洛克希德·马丁公司", "洛马", "美国洛克希德-马丁", "洛·马公司"),
        ("成都飞机工业(集团)有限责任公司", "成飞", "成都飞机制造厂"),
        ("日立重工业株式会社", "日立重工"),
        ("美国波音飞机公司", "波音", "波音公司"),
        ("上海江南造船厂", "江南船厂"),
        ("美国格鲁曼公司", "格鲁门公司"),
        ("住友重工浦贺造船所", "浦贺造船厂"),
        ("苏联马克西莫夫飞机设计局", "前苏联马克莫夫设计局", "马克西莫夫设计局研制"),
        ("青石集团第七二一研究所", "721所"),
        ("日立重工长崎造船所", "长崎市日立造船厂", "日立长崎船厂3艘"),
        ("英国皇家克莱顿兵工厂", "克莱顿武器厂"),
        ("青山白云公司", "青白公司"),
        ("波士顿海军造船厂", "波士顿船厂"),
    ],
)
def test_spellings_of_a_maker_are_joined_under_a_full_one(merged, names):
    assert [(maker["value"], maker["documents"]) for maker in makers_of(merged, names)] == [(names[0], len(names))]


@pytest.mark.parametrize(
    "names",
    [
        ("日立重工", "日立电机", "日立造船厂"),
        ("成都飞机公司", "成都飞机设计研究所", "成都发动机公司"),
        ("通用公司", "通用汽车公司"),
        ("武汉船厂", "武汉青山造船厂"),
        ("南方工业公司", "南方重工业公司"),
        ("长江工业公司", "长江航空公司"),
        ("中国航空工业公司", "以色列航空工业公司"),
        ("中国航天科工集团第二研究院", "中国航天科工集团第三研究院", "中国航天科工集团"),
        ("日立重工长崎造船所", "日立重工神户造船所", "日立公司"),
        ("克莱顿公司", "克莱顿公司导弹分部", "克莱顿飞机与航天公司"),
        ("青石集团721所", "青石集团722所"),
        ("青石长江公司", "青石长河公司"),
        ("洛克希德公司", "洛克希德·马丁公司", "马丁公司"),
    ],
)
def test_other_makers_stay_apart(merged, names):
    assert {maker["value"] for maker in makers_of(merged, names)} == set(names)


def test_the_entry_of_a_maker_is_its_record(merged):
    for name in ("青石重工", "青石飞机公司"):
        maker, plane = sorted(
            merged((name, {"成立时间": "1950年"}), ("歼-99", "研制单位", name)), key=lambda r: r["name"] != name
        )
        assert plane["attributes"]["研制单位"][0]["thing"]["id"] == maker["id"]


def test_the_year_of_launch_tells_ships_of_one_name_apart(merged):
    launches = ("1936年10月", "1960年9月24日", "1961年")
    records = merged(*(("白桦号航空母舰", {"下水时间": launch}) for launch in launches))
    assert sorted(len(record["attributes"]["下水时间"]) for record in records) == [1, 2]


def test_two_groups_of_one_trade_stay_apart(reader):
    assert not reader.makers.parse("中国兵器工业集团").may_be(reader.makers.parse("中国兵器装备集团"))
