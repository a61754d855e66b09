import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.table.schema import TYPES
from wuku.text.normalising import normalise
from wuku.values.lists import split_items
from wuku.values.reader import ValueReader
from wuku.values.types import VALUE_TYPES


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
def test_normalised_values(values, table, label, text, value, unit):
    assert values.normalise(table.by_name[label], normalise(text)) == (value, unit)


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
    st.lists(st.sampled_from([*"0129一二十两百千万〇年月日-至. ,米吨中末初", "年代", "世纪", "1989", "二战", "马赫"]))
)
def test_any_text_parses_without_error(values, table, pieces):
    text = "".join(pieces)
    for start, end, _ in [*values.dates.find(text), *values.quantities.find(text)]:
        assert 0 <= start < end <= len(text)
    assert all(len(values.normalise(row, text)) == 2 for row in table.attributes)


def test_lists_remarks_and_countries(values, table):
    assert split_items(normalise("波音公司（原麦道、休斯）、“洛马”等")) == ["波音公司", "洛马"]
    assert values.parse(table.by_name["国家"], "苏/俄") == ["苏联", "俄罗斯"]
    assert values.parse(table.by_name["国家"], "南美") == []


def test_designations_are_not_values(values):
    assert not list(values.quantities.find("米-8T和T-34M"))
    assert not list(values.dates.find("1910年式榴弹炮"))


@pytest.mark.parametrize(("text", "value"), [("55公里", 55), ("2.2M", None), ("300米", None), ("300米/秒", 1080)])
def test_a_short_length_is_no_speed(table, values, text, value):
    assert values.normalise(table.by_name["速度"], text)[0] == value


def test_every_type_that_a_table_may_name_is_registered():
    assert tuple(VALUE_TYPES) == TYPES
