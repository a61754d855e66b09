"""Random numbers and dates, written in each form and read back."""

import random
from datetime import date, timedelta

import pytest

from wuku.values.reader import ValueReader

ROUNDS = 150
HAN = "零一二三四五六七八九"


@pytest.fixture(scope="module")
def read(table):
    values = ValueReader(table)
    return lambda label, text: values.read(table.by_name[label], text)


def by_digit(number, zero="零"):
    return str(number).translate(str.maketrans("0123456789.", zero + HAN[1:] + "点"))


def spelt(number, is_first=True):
    """As it is said: 三万零五十."""
    for scale, word in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= scale:
            head, rest = divmod(number, scale)
            lead = "" if is_first and (head, word) == (1, "十") else spelt(head, is_first)
            return lead + word + (("零" if rest < scale // 10 else "") + spelt(rest, False) if rest else "")
    return HAN[number]


def full_width(text):
    return "".join(chr(ord(character) + 0xFEE0) if "!" <= character <= "~" else character for character in text)


def written_numbers(rng):
    """(words, value) for each form."""
    whole, small, digit = rng.randrange(1, 10 ** rng.randint(1, 9)), rng.randint(1, 999), rng.randint(1, 8)
    other, cents, thousands = rng.randint(1, 9), rng.randint(1, 99), rng.randint(1000, 9999)
    decimal = f"{small}.{cents:02}"
    for words in (str(whole), f"{whole:,}", f"{whole:,}".replace(",", " "), full_width(f"{whole:,}"), spelt(whole)):
        yield words, whole
    yield spelt(whole).replace("二千", "两千").replace("二百", "两百"), whole
    yield decimal, float(decimal)
    yield f"{spelt(small)}点{by_digit(f'{cents:02}')}", float(decimal)
    yield by_digit(100 * digit + cents, "〇"), 100 * digit + cents
    yield f"{decimal}万", small * 10000 + cents * 100
    yield f"{spelt(small)}点{HAN[other]}万", small * 10000 + other * 1000
    yield f"{small}万{thousands}", small * 10000 + thousands
    yield f"{digit}亿{thousands}万", digit * 10**8 + thousands * 10000
    for words in (f"{small}万{other}千", f"{small}万{other}", f"{spelt(small)}万{HAN[other]}"):
        yield words, small * 10000 + other * 1000
    yield f"{HAN[digit]}千{HAN[other]}", digit * 1000 + other * 100
    word, scale = rng.choice([("", 1), ("十", 10), ("百", 100), ("千", 1000), ("万", 10000), ("百万", 10**6)])
    yield f"{HAN[digit]}{HAN[digit + 1]}{word}", [digit * scale, (digit + 1) * scale]
    joint = rng.choice(["-", "—", "——", "~", "～", "至", "到", " - "])
    yield f"{small}{joint}{small + cents}", [small, small + cents]
    yield f"{small}{joint}{small + cents}万", [small * 10000, (small + cents) * 10000]
    yield f"{thousands}{joint}{other}万", [thousands, other * 10000]
    yield f"{digit}千{joint}{digit + 1}千", [digit * 1000, (digit + 1) * 1000]
    yield f"{thousands}±{cents}", [thousands - cents, thousands + cents]


UNITS = [
    ("排水量", "#吨", 1),
    ("重量", "#公斤", 1),
    ("航程", "#海里", 1.852),
    ("长度", "#英尺", 0.3048),
    ("速度", "每小时#公里", 1),
    ("速度", "#公里每秒", 3600),
    ("初速", "# m/s", 1),
    ("射速", "每秒#发", 60),
]


def test_numbers_are_read_back(read):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        for words, value in written_numbers(rng):
            label, form, factor = rng.choice(UNITS)
            expected = [end * factor for end in value] if isinstance(value, list) else value * factor
            assert read(label, form.replace("#", words)).value == pytest.approx(expected, rel=1e-8), words


def test_a_stray_number_or_unit_leaves_no_value(read):
    rng = random.Random(1)
    for _ in range(ROUNDS // 5):
        for words, _ in written_numbers(rng):
            text = rng.choice(["#吨或7", "7、#吨", "#吨的三成", "#吨/米", "#吨和9吨"]).replace("#", words)
            assert read("排水量", text).value is None, text


def written_dates(rng):
    day = date(1850, 1, 1) + timedelta(rng.randrange(70000))
    y, m, d, later = day.year, day.month, day.day, day.year + rng.randint(1, 9)
    for words in (f"{y}年{m}月{d}日", f"{y}年的{m:02}月{d:02}号", f"{y}.{m}.{d}", f"{y}/{m:02}/{d:02}", str(day)):
        yield words, str(day)
        yield full_width(words), str(day)
    yield f"{by_digit(y, rng.choice('〇零○'))}年{spelt(m)}月{spelt(d)}日", str(day)
    yield f"{y} 年 {m} 月{rng.choice(['', '份', '底', '上旬'])}", f"{y}-{m:02}"
    yield f"{y}{rng.choice(['', '年', '年初', '年年底', '年夏'])}", str(y)
    joint = rng.choice(["-", "—", "～", "至", "到"])
    for words in (
        f"{y}年{joint}{later}年",
        f"{y}{joint}{later}年",
        f"{y}{joint}{later}",
        f"{y}{joint}{later % 100:02}年",
    ):
        yield words, f"{y}/{later}"
    if m < 12:
        yield f"{y}年{m}{rng.choice(['', '月'])}{joint}12月", f"{y}-{m:02}/{y}-12"
    if d > 1:
        yield f"{y}年{m}月1{rng.choice(['', '日'])}{joint}{d}日", f"{y}-{m:02}-01/{day}"
    if 1911 < y < 2011:
        yield f"民国{rng.choice([str, spelt])(y - 1911)}年{m}月", f"{y}-{m:02}"
    century, tens = y // 100 + 1, rng.randrange(20, 90, 10)
    start = y // 100 * 100 + tens
    for words in (f"{start}年代", f"{century}世纪{tens}年代", f"{spelt(century)}世纪{spelt(tens)}年代"):
        yield words, f"{start}/{start + 9}"
    yield f"{century}世纪{tens}{rng.choice(['', '年代'])}{joint}{tens + 10}年代", f"{start}/{start + 19}"


def test_dates_are_read_back(read):
    rng = random.Random(2)
    for _ in range(ROUNDS):
        for words, value in written_dates(rng):
            assert read("服役时间", words).value == value, words
