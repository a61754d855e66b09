import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.table import Table
from wuku.table.schema import TYPES
from wuku.text.normalising import normalise
from wuku.values.lists import split_items
from wuku.values.reader import ValueReader
from wuku.values.types import VALUE_TYPES, type_of


@pytest.fixture(scope="module")
def values(table):
    return ValueReader(table)


@pytest.mark.parametrize(
    ("label", "text", "value", "unit"),
    [
        ("服役时间", "1989年11月11日", "1989-11-11", None),
        ("服役时间", "1989.11", "1989-11", None),
        ("服役时间", "一九八九年十一月", "1989-11", None),
        ("服役时间", "上世纪80年代末", "1987/1989", None),
        ("服役时间", "二十世纪五六十年代", "1950/1969", None),
        ("服役时间", "21世纪20年代初", "2020/2022", None),
        ("服役时间", "１９５８～１９６３年", "1958/1963", None),
        ("服役时间", "1990年3月至5月", "1990-03/1990-05", None),
        ("服役时间", "二战末期", "1944/1945", None),
        ("服役时间", "同年8月", None, None),
        ("服役时间", "1989年13月", None, None),
        ("服役时间", "1989年2月30日", None, None),
        ("重量", "15噸", 15000, "kg"),
        ("重量", "两千五百公斤", 2500, "kg"),
        ("排水量", "1.2万吨", 12000, "t"),
        ("排水量", "4,000余吨", 4000, "t"),
        ("排水量", "1万2千吨", 12000, "t"),
        ("排水量", "58 500吨", 58500, "t"),
        ("排水量", "1-2万吨", [10000, 20000], "t"),
        ("排水量", "8000-1万吨", [8000, 10000], "t"),
        ("速度", "每小时80公里", 80, "km/h"),
        ("速度", "30节", 55.56, "km/h"),
        ("速度", "55公里", 55, "km/h"),
        ("射程", "300米至2千米", [0.3, 2], "km"),
        ("口径", "7.62×51毫米", 7.62, "mm"),
        ("口径", ".45英寸", 11.43, "mm"),
        ("长度", "5英尺6英寸", 1.6764, "m"),
        ("长度", "15吨", None, None),
        ("国家", "前蘇聯", "苏联", None),
        ("国家", "美", "美国", None),
        ("实体", "Ｆ－２２", "F-22", None),
    ],
)
def test_values(values, table, label, text, value, unit):
    assert values.read(table.by_name[label], text)[:2] == (value, unit)


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("15000千克", "15吨", True),
        ("80公里/小时", "80km/h", True),
        ("1.2万吨", "12300吨", True),
        ("0.45英寸", "11.43毫米", True),
        ("18.9米", "18.92米", True),
        ("18.9米", "18.7米", False),
        ("10000吨", "14000吨", False),
        ("15吨", "15米", False),
    ],
)
def test_quantities_agree_across_units_and_rounding(values, first, second, agree):
    assert values.quantities.parse(first)[0].agrees(values.quantities.parse(second)[0]) == agree


@given(st.dates(), st.sampled_from(["{y}年{m}月{d}日", "{y}-{m:02}-{d:02}", "{y}.{m}.{d}"]))
def test_a_day_agrees_with_its_month_year_and_decade_only(values, day, form):
    year = 1900 + day.year % 100
    (exact,) = values.dates.parse(form.format(y=year, m=day.month, d=min(day.day, 28)))
    for same in (f"{year}年{day.month}月", f"{year}年", f"{year // 10}0年代"):
        assert exact.agrees(values.dates.parse(same)[0])
    for other in (f"{year}年{day.month % 12 + 1}月", f"{year + 1}年"):
        assert not exact.agrees(values.dates.parse(other)[0])


@given(
    st.lists(
        st.sampled_from(
            [*"0129一二十两百千万〇年月日-至. ,米吨中末初点半多/±×^", "年代", "世纪", "1989", "二战", "马赫", "每秒"]
        )
    )
)
def test_any_text_parses_without_error(values, table, pieces):
    text, measured = "".join(pieces), [table.by_name[label] for label in ("长度", "速度", "服役时间")]
    for start, end, _ in [*values.dates.find(text), *values.quantities.find(text)]:
        assert 0 <= start < end <= len(text)
    assert all(values.read(row, text, len(text) // 3, len(text) - 1).unit in (None, *row.units) for row in measured)


def test_lists_remarks_and_countries(values, table):
    assert split_items(normalise("波音公司（原麦道、休斯）、“洛马”等")) == ["波音公司", "洛马"]
    assert values.parse(table.by_name["国家"], "苏/俄") == ["苏联", "俄罗斯"]
    assert values.parse(table.by_name["国家"], "南美") == []


def test_designations_are_not_values(values):
    assert not list(values.quantities.find("米-8T和T-34M的零部件有两个部分"))
    assert not list(values.dates.find("1910年式榴弹炮"))


@pytest.mark.parametrize(("text", "value"), [("55公里", 55), ("2.2M", None), ("3000米", None), ("300米/秒", 1080)])
def test_a_short_length_is_no_speed(table, values, text, value):
    assert values.read(table.by_name["速度"], text).value == value


def test_every_type_that_a_table_may_name_is_registered():
    assert tuple(VALUE_TYPES) == TYPES


def in_context(values, attribute, marked):
    """Read the span between ⟦ and ⟧, or else the whole text."""
    before, _, rest = marked.rpartition("⟦")
    span, _, after = rest.partition("⟧")
    return values.read(attribute, before + span + after, len(before), len(before + span))


FORMS = [
    ("排水量", "四万三千二百吨", 43200),
    ("排水量", "二十一点五万吨", 215000),
    ("排水量", "2万0500吨", 20500),
    ("排水量", "一万七八千吨", [17000, 18000]),
    ("排水量", "5千-8千万吨", [50000000, 80000000]),
    ("排水量", "2.5×10⁴吨", 25000),
    ("航程", "2千至4千米", [2, 4]),
    ("航程", "1万8千米", 18),
    ("航程", "1.8万千米", 18000),
    ("航程", "650±50公里", [600, 700]),
    ("航程", "1 000——1 200公里", [1000, 1200]),
    ("航程", "1000海里（1852公里）", 1852),
    ("速度", "2公里每秒", 7200),
    ("速度", "每分钟可飞行15公里", 900),
    ("速度", "秒速3公里", 10800),
    ("速度", "最高时速可达⟦30节⟧", 55.56),
    ("速度", "达到每秒⟦3公里⟧。", 10800),
    ("速度", "⟦3公里⟧/秒", 10800),
    ("速度", "时速100英里", 160.9344),
    ("长度", "1米82", 1.82),
    ("长度", "三米零五", 3.05),
    ("长度", "四米半", 4.5),
    ("长度", "10英尺0英寸", 3.048),
    ("长度", "⟦12米⟧①", 12),
    ("口径", "Mk 45 ⟦127毫米⟧舰炮", 127),
    ("口径", "十二点七毫米", 12.7),
    ("口径", "二〇三毫米", 203),
    ("自持力", "两个半昼夜", 2.5),
    ("产量", "两千三架", 2300),
    ("产量", "两千零三架", 2003),
    ("产量", "唯一⟦一架⟧", 1),
    ("服役时间", "本世纪40年代", "2040/2049"),
    ("服役时间", "19世纪60年代至70年代初", "1860/1872"),
    ("服役时间", "19世纪⟦60年代⟧", "1860/1869"),
    ("服役时间", "20世纪70年代末80年代初", "1977/1982"),
    ("服役时间", "二〇〇〇年代", "2000/2009"),
    ("服役时间", "19世纪下半叶", "1850/1899"),
    ("服役时间", "1998-02年", "1998/2002"),
    ("服役时间", "1930-1945", "1930/1945"),
    ("服役时间", "1950至⟦1953年⟧", "1953"),
    ("服役时间", "1998年3月5至8日", "1998-03-05/1998-03-08"),
    ("服役时间", "1998年11月至次年2月", "1998-11/1999-02"),
    ("服役时间", "2015年第二季度", "2015-04/2015-06"),
    ("服役时间", "昭和16年12月", "1941-12"),
    ("服役时间", "2009年3月6日22:49:57", "2009-03-06"),
]
UNSURE = [
    *(
        ("排水量", text)
        for text in ("几千吨", "1万25吨", "三五万吨", "23,4吨", "2万⟦5000吨⟧", "数⟦十万吨⟧", "5万吨的一半")
    ),
    *(
        ("长度", text)
        for text in ("8。2米", "5½英寸", "1/2英寸", "12.⟦5米⟧", "⟦5英尺⟧6英寸", "⟦两米⟧半", "10米（99英尺）")
    ),
    *(("航程", text) for text in ("300或500公里", "500-300公里", "30节-500公里", "⟦300公里⟧/小时", "20平方公里")),
    *(("口径", text) for text in ("4×30毫米", "12×127毫米", "点三八英寸", "7.62×⟦39毫米⟧")),
    *(("产量", text) for text in ("2+4架", "十3架", "⟦40辆⟧/年", "三分之一架")),
    *(("速度", text) for text in ("900公里/天", "5节/秒", "2.2M", "9.8米/秒²")),
    *(("服役时间", text) for text in ("1998年3、4月", "1998年3月至年底", "本世纪80年代", "20年代", "公元前⟦1046年⟧")),
    *(("服役时间", text) for text in ("1990.3-5", "1995年至1990年", "2015财年", "07/02/1912", "1947年12月l7日")),
]


@pytest.fixture(scope="module", params=["today's table", "the units of 0.2.0"])
def any_values(request, table):
    """A model carries the units that its table had when it was trained."""
    if request.param == "today's table":
        return ValueReader(table)
    stored = Path(__file__).parents[1] / "stored" / "model-2" / "model.json"
    units = Table.from_json(json.loads(stored.read_text("utf-8"))["table"]).units
    units |= {
        unit: table.units[unit] for unit in ("件", "架", "辆", "发/分", "发", "美元")
    }  # it has only the common ones
    return ValueReader(Table(table.attributes, table.words, units, table.countries))


@pytest.mark.parametrize(("label", "text", "value"), FORMS)
def test_forms(any_values, table, label, text, value):
    assert in_context(any_values, table.by_name[label], text).value == value


@pytest.mark.parametrize(("label", "text"), UNSURE)
def test_words_that_are_not_all_accounted_for_give_no_value(any_values, table, label, text):
    assert in_context(any_values, table.by_name[label], text) == (None, None, None)


@pytest.mark.parametrize(
    ("label", "text", "value", "qualifier"),
    [
        ("排水量", "约⟦4万多吨⟧", 40000, "多"),
        ("排水量", "大约为⟦5000吨⟧", 5000, "大约"),
        ("排水量", "近⟦万吨⟧", 10000, "近"),
        ("射程", "可达⟦300公里⟧以上", 300, "以上"),
        ("射程", "超过了⟦300公里⟧", 300, "超过"),
        ("射程", "不会超过⟦300公里⟧", 300, "不超过"),
        ("射程", "不到300公里", 300, "不到"),
        ("长度", "⟦3米⟧多长", 3, "多"),
        ("射速", "每分钟约600发", 600, "约"),
        ("产量", "二十几艘", 20, "几"),
        ("产量", "交付北约⟦30架⟧多用途战斗机", 30, None),
        ("服役时间", "⟦1985年⟧前后", "1985", "前后"),
        ("服役时间", "⟦1985年⟧前苏联", "1985", None),
    ],
)
def test_qualifiers(values, table, label, text, value, qualifier):
    assert in_context(values, table.by_name[label], text)[::2] == (value, qualifier)


@pytest.mark.parametrize(
    ("label", "vague", "exact", "covers", "conflicts"),
    [
        ("排水量", "5万多吨", "5.8万吨", True, False),
        ("排水量", "5万多吨", "6.3万吨", False, True),
        ("排水量", "5万多吨", "49000吨", False, True),
        ("排水量", "5万吨", "5.8万吨", False, True),
        ("排水量", "约5万吨", "5.3万吨", True, False),
        ("排水量", "4-6万吨", "5.3万吨", False, False),
        ("产量", "二十余艘", "27艘", True, False),
        ("产量", "二十余艘", "19艘", False, True),
        ("射程", "超过300公里", "400多公里", True, False),
        ("射程", "不到300公里", "400公里以上", False, True),
        ("服役时间", "1985年左右", "1986年3月", True, False),
        ("服役时间", "1985年以后", "1984年", False, True),
        ("研制单位", "青石公司", "云杉公司", False, False),
    ],
)
def test_comparison_follows_qualifiers_and_precision(values, table, label, vague, exact, covers, conflicts):
    attribute = table.by_name[label]
    kind, one, other = type_of(attribute), values.item(attribute, vague), values.item(attribute, exact)
    assert kind.covers(one, other) == covers
    assert kind.conflicts(one, other) == kind.conflicts(other, one) == conflicts
    assert not covers or (kind.agrees(one, other) and kind.vagueness(other) < kind.vagueness(one))


def test_a_stored_qualifier_and_an_infobox_one_count(values, table):
    attribute = table.by_name["射程"]
    assert values.item(attribute, "300公里", qualifier="以上") == values.items(attribute, "300公里以上(估计)")[0]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1.5亿美元", 150000000, "美元"),
        ("3000万英镑/架", 30000000, "英镑"),
        ("US$1.2 million", 1200000, "美元"),
        ("$2-3 billion", [2000000000, 3000000000], "美元"),
        ("2亿3500万日元", 235000000, "日元"),
        ("8亿元人民币", 800000000, "元"),
        ("新台币⟦20亿元⟧", 2000000000, "新台币"),
        ("越南币⟦20亿元⟧", None, None),
        ("$1.2M", None, None),
        ("¥500", None, None),
    ],
)
def test_a_price_keeps_its_currency(values, table, text, value, unit):
    assert in_context(values, table.by_name["造价"], text)[:2] == (value, unit)


def test_prices_in_two_currencies_neither_agree_nor_conflict(values, table):
    price = table.by_name["造价"]
    dollars, pounds, more = (values.item(price, text) for text in ("1亿美元", "1亿英镑", "2亿美元"))
    kind = type_of(price)
    assert not kind.agrees(dollars, pounds)
    assert not kind.conflicts(dollars, pounds)
    assert kind.conflicts(dollars, more)


def test_the_table_says_what_can_stand_in_a_name(values, table):
    bore, reach = values.quantities.parse("155毫米,30米")
    assert values.stands_in_name(bore)
    assert not values.stands_in_name(reach)
    assert not ValueReader(Table([], {}, table.units, {})).stands_in_name(bore)


def test_the_manual_gives_the_values_that_the_reader_does(values, table):
    manual = (Path(__file__).parents[2] / "docs" / "values.md").read_text("utf-8")
    rows = re.findall(r"^\| ([^|]+) \| (\w+) \| `([^`]+)` \|", manual, re.MULTILINE)
    assert len(rows) > 30
    for words, label, value in rows:
        assert values.read(table.by_name[label], words).value == json.loads(value), words


@pytest.mark.parametrize(
    ("attribute", "words", "value"),
    [
        ("排水量", "2万至3万5千吨", [20000, 35000]),
        ("排水量", "2至3万5千吨", [20000, 35000]),
        ("排水量", "8000至1万2千吨", [8000, 12000]),
        ("服役时间", "上上世纪90年代", None),
    ],
)
def test_a_word_is_not_lent_where_it_does_not_belong(table, attribute, words, value):
    assert ValueReader(table).read(table.by_name[attribute], words).value == value
