"""An edit to a table does what it says."""

import shutil

import pytest

from annotate.labeller import Labeller
from annotate.matching.gazetteer_builder import GazetteerBuilder
from annotate.readers import Readers
from wuku.errors import InputError, WukuWarning
from wuku.records import Entry
from wuku.table import find_table, load_table


@pytest.fixture
def edited(tmp_path):
    """Label a text with a bundled table and some added rows."""

    def label(text, title="云杉-3战斗机", infobox=None, *, attributes="", words="", base="equipment", others=()):
        folder = shutil.copytree(find_table(base), tmp_path / str(len(list(tmp_path.iterdir()))))
        for name, rows in (("attributes.csv", attributes), ("words.csv", words)):
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(rows + "\n")
        table, entry = load_table(folder), Entry("1", title, list((infobox or {}).items()), [text])
        gazetteer = GazetteerBuilder(Readers(table)).gazetteer(
            [entry, *(Entry(other, other, [], []) for other in others)]
        )
        return [(span.text, span.label) for span in Labeller(Readers(table), gazetteer).label(entry).spans]

    return label


def test_a_second_person_has_its_own_label(edited):
    text = "该机由宋文青设计，试飞员雷大强完成了首飞，随后钱守一也飞过。"
    found = edited(text, infobox={"设计师": "宋文青", "试飞员": "钱守一"}, attributes="试飞员,SFY,,person,,,试飞员,")
    assert found == [("宋文青", "设计者"), ("雷大强", "试飞员"), ("钱守一", "试飞员")]


@pytest.mark.parametrize(("cues", "infobox"), [("运营", {}), ("", {"运营商": "白鹭卫星公司"})])
def test_a_second_organisation_is_told_by_its_cue_or_the_infobox(edited, cues, infobox):
    text = "它由青石航天公司研制，由白鹭卫星公司运营。"
    found = edited(text, infobox=infobox, attributes=f"运营商,YY,,organisation,,,,{cues}")
    assert found == [("青石航天公司", "研制单位"), ("白鹭卫星公司", "运营商")]


def test_a_second_alias_part_and_country_have_their_own_labels(edited):
    rows = "呼号,HH,,alias,,,无线电呼号,\n传动,CDD,,part,,,,\n试验国,SYG,,country,,,,试验"
    text = "该车又称“山猫”，无线电呼号“北风”，装有ZF-9变速箱，曾在挪威试验。"
    found = edited(text, attributes=rows, words="noun,传动,变速箱")
    assert found == [("山猫", "别名"), ("北风", "呼号"), ("ZF-9变速箱", "传动"), ("挪威", "试验国")]


def test_a_second_name_is_told_by_its_noun_or_prefix(edited):
    found = edited("空警-500和歼-20飞过，YL-8雷达开机。", base="entities")
    assert found == [("空警-500", "战场感知"), ("歼-20", "武器平台"), ("YL-8雷达", "战场感知")]


def test_the_people_of_a_film_are_told_apart(edited):
    text = "《雾港》是由林远山执导，周子墨编剧，林远山、苏小满、艾伦·怀特等主演的爱情片，又名《海雾》，2011年上映。"
    infobox = {"导演": "林远山", "编剧": "周子墨", "主演": "林远山，苏小满"}
    assert edited(text, "雾港", infobox, base="films") == [
        ("雾港", "片名"),
        ("林远山", "导演"),
        ("周子墨", "编剧"),
        ("林远山", "主演"),
        ("苏小满", "主演"),
        ("艾伦·怀特", "主演"),
        ("爱情片", "类型"),
        ("海雾", "别名"),
        ("2011年", "上映时间"),
    ]


def test_a_person_in_two_roles_and_with_no_cue_gets_neither(edited):
    assert edited("影片是林远山的心血。", "雾港", {"导演": "林远山", "编剧": "林远山"}, base="films") == []


@pytest.mark.parametrize("row", ["not a name,名称,电影", "not a name,,电影", "noun,name,电影", "stop,name,电影"])
def test_a_row_stops_a_title_that_is_a_common_word(edited, row):
    arguments = {"text": "马铃薯出现在电影里。", "title": "马铃薯", "base": "crops", "others": ["电影"]}
    assert ("电影", "名称") in edited(**arguments)
    assert edited(**arguments, words=row) == [("马铃薯", "名称")]


@pytest.mark.parametrize(
    ("row", "text", "gone", "kept"),
    [
        ("not after,退役时间,申请", "1990年申请退役，1970年申请服役。", "1990年", "1970年"),
        ("not before,宽度,舱门宽 舱门长", "舱门宽2米，舱门长3米。", "2米", "3米"),
        ("hedge,服役时间,号称", "号称1970年服役，号称1990年退役。", "1970年", "1990年"),
        ("context,首飞时间,飞艇", "1960年首飞，1970年服役。", "1960年", "1970年"),
        ("not a cue,下水时间,下水道", "1960年下水道完好，1970年服役。", "1960年", "1970年"),
        ("not a name,研制单位,青石公司", "由青石公司和白鹭公司研制。", "青石公司", "白鹭公司"),
        ("not before,研制单位,抄袭", "抄袭青石公司设计，由白鹭公司生产。", "青石公司", "白鹭公司"),
        ("not after,别名,联合演习", "代号“北风”联合演习，又称“山猫”。", "北风", "山猫"),
        ("not a name,实体,展览", "AB-12展览上有CD-34。", "AB-12", "CD-34"),
    ],
)
def test_a_row_for_one_attribute_changes_that_one_alone(edited, row, text, gone, kept):
    assert gone in "".join(words for words, _ in edited(text))
    assert [words for words, _ in edited(text, words=row)] == [kept]


@pytest.mark.parametrize(
    ("row", "text", "span"),
    [
        ("filler,长度,足足", "全长足足20米。", ("20米", "长度")),
        ("marker,实体,批次", "有人见过AB-12批次。", ("AB-12批次", "实体")),
        ("owner,国家,宪兵", "这是挪威宪兵。", ("挪威", "国家")),
        ("prefix,name,隼", "有人见过隼7。", ("隼7", "实体")),
    ],
)
def test_a_row_for_an_attribute_or_type_is_read(edited, row, text, span):
    assert span not in edited(text, infobox={"国家": "瑞典"})
    assert span in edited(text, infobox={"国家": "瑞典"}, words=row)


def test_a_row_that_can_have_no_effect_is_reported(edited):
    with pytest.warns(WukuWarning, match=r"line \d+: the row has no effect, since no 'marker' is read for 长度"):
        edited("", words="marker,长度,式")
    with pytest.raises(InputError, match="an opening and a closing mark"):
        edited("", words="quote,实体,《 》")
