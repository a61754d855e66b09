import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.prelabelling.prelabeller import Prelabeller
from annotate.prelabelling.wordlists import list_files, matching_form, read_word_lists
from wuku.corpora import read_corpus
from wuku.errors import InputError
from wuku.table import load_table

WORDS = {
    "武器平台": ["坦克", "辽宁号", "XQ-58"],
    "战场感知": ["全球鹰"],
    "人名": ["杨根思", "李四"],
    "军事地名": ["关岛", "美"],
}


@pytest.fixture(scope="module")
def types():
    return load_table("entities")


@pytest.fixture(scope="module")
def listed(types):
    return {matching_form(word): types.by_name[name] for name, words in WORDS.items() for word in words}


@pytest.fixture(scope="module")
def labeller(types, listed):
    return Prelabeller(types, listed)


def marked(labeller, types, text):
    codes = {name: code for code, name in types.names_by_code.items()}
    for span in reversed(labeller.label(text)):
        text = f"{text[: span.start]}[{span.text}/{codes[span.label]}]{text[span.end :]}"
    return text


def test_the_table_has_the_twelve_types(types):
    assert len(types.attributes) == 12 and len(types.of_type("name")) == 5


@pytest.mark.parametrize(
    "wanted",
    [
        # 1: numbers
        "装备了[1130近防炮/WPN]和[99式坦克/WPN]",
        "[第38集团军/ORG]和[第八十二空降师/ORG]守卫[591高地/LOC]",
        "出动3辆[坦克/WPN]，乱成一团，开了5枪，第2连续剧",
        # 2: lengths
        "配发[7.62毫米狙击枪/WPN]、[5.56×45mm口径步枪/WPN]和[１２７毫米舰炮/WPN]",
        # 3: adjectives
        "一架[长航时无人机/WPN]与[先进战斗机/WPN]，所有[坦克/WPN]",
        # 4: abbreviations
        "[J-20/WPN]、[J16/WPN]与[殲-10C戰鬥機/WPN]，[xq-67/WPN]和[空警-500/SEN]",
        "[F-16/WPN] [F-22 战斗机/WPN]",
        "见图1，用A4纸运3批，RAJ16",
        # 5: people
        "[李四/PER]来到“[杨根思连/ORG]”和[黄继光班/ORG]，[李四/PER]连夜去见[杨根思/PER]连长",
        # lists and times
        "[2021年3月5日/TIME]，[辽宁号航母/WPN]与[全球鹰无人机/SEN]，[8月1日/TIME]到美丽的[关岛/LOC]",
        "[2020年/TIME][F-35/WPN]与[坦克/WPN][坦克/WPN]，没有名字的战斗机",
    ],
)
def test_the_boundary_rules(labeller, types, wanted):
    text = wanted.replace("[", "")
    for code in types.names_by_code:
        text = text.replace(f"/{code}]", "")
    assert marked(labeller, types, text) == wanted


def test_without_rules_only_lists_and_times_count(types, listed):
    assert (
        marked(Prelabeller(types, listed, rules=False), types, "2020年99式坦克和J-20")
        == "[2020年/TIME]99式[坦克/WPN]和J-20"
    )


@given(
    st.lists(st.sampled_from([*"J歼-1式连第 \n😀\u200bİ，", "坦克", "重型", "毫米", "李四", "3月", "全球鹰", "雷达"]))
)
def test_spans_are_true_and_apart(labeller, pieces):
    text, reached = "".join(pieces), 0
    for span in labeller.label(text):
        assert reached <= span.start < span.end and span.text == text[span.start : span.end] and "\n" not in span.text
        reached = span.end


def test_lists_in_every_layout(types, tmp_path):
    (tmp_path / "Weapon_Platform.txt").write_bytes("# 注释\r\n歼-20\r\n\r\n".encode("gbk"))
    (tmp_path / "a.csv").write_text("我的词表\n名称;类型\n关岛;LOC\n", "utf-8-sig")
    (tmp_path / "b.csv").write_text("李四,person\n", "utf-16")
    (tmp_path / "c.txt").write_text("五角大楼\t机构\n", "utf-8")
    book = openpyxl.Workbook()
    book.active.append(["word"])
    book.active.append(["演习"])
    book.save(tmp_path / "事件.xlsx")
    words = read_word_lists(list_files([str(tmp_path)]), types)
    codes = {"歼-20": "WPN", "关岛": "LOC", "李四": "PER", "五角大楼": "ORG", "演习": "EVT"}
    assert {word: row.code for word, row in words.items()} == codes
    with pytest.raises(InputError, match=r"line 1: '李四' is 人名 in .*b.csv, line 1"):
        read_word_lists(list_files([str(tmp_path), f"ORG={tmp_path / 'b.csv'}"]), types)
    (tmp_path / "d.txt").write_text("某词\n", "utf-8")
    with pytest.raises(InputError, match="d.txt, line 1: 'd' is not one of the types"):
        read_word_lists(list_files([str(tmp_path)]), types)


def test_prelabel_in_a_work_folder(run, tmp_path, monkeypatch):
    run("wuku", "init", tmp_path, "--table", "entities")
    monkeypatch.chdir(tmp_path)
    with open("table/words.csv", "a", encoding="utf-8") as file:
        file.write("noun,武器平台,飞盘\n")
    (tmp_path / "新 闻.txt").write_text("重型飞盘抵达关岛，随后返航。\n", "utf-8")
    (tmp_path / "地名.txt").write_text("关岛\n", "utf-8")
    command = ("annotate", "prelabel", "新 闻.txt", "--words", "地名.txt", "--commas")
    run(*command)
    first, second = read_corpus(tmp_path / "corpus.bio")
    assert [(span.text, span.label) for span in first.spans] == [("重型飞盘", "武器平台"), ("关岛", "军事地名")]
    assert second.text == "随后返航。"
    (tmp_path / "corpus.bio").write_text("mine")
    assert "--overwrite" in run(*command, fails=True)
    assert "both input" in run(*command, "-o", "地名.txt", "--overwrite", fails=True)
    assert "predictions" in run(*command, "-o", "tasks.json")
