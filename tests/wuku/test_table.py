import re
import tokenize

import pytest

from wuku.errors import InputError
from wuku.table import Table, load_table

TABLE = "name,code,type,unit,keys\n重量,ZL,quantity,kg,全重 空重\n国家,GJ,country,,产国\n"


def test_the_equipment_table_has_the_reference_labels(table, shared_data):
    rows = re.findall(r"^\| (\S+) \| ([A-Z]+) \|", (shared_data / "equipment/LABELS.md").read_text("utf-8"), re.M)
    assert len(rows) == 25
    assert all(table.by_name[name].code == code and table.by_name[name].english for name, code in rows)


def test_keys_are_found_however_they_are_written(table):
    assert {table.attribute_for(key).name for key in ("全枪重：", "戰鬥全重", "空\xa0\xa0重")} == {"重量"}
    assert table.attribute_for("气动布局") is None


def test_a_compiled_table_is_the_same(table):
    assert Table.from_json(table.to_json()).to_json() == table.to_json()


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    messy = (
        "我的属性表;;;;\n\n" + TABLE.replace(",", ";").replace("name;code", "Name;CODE").replace(" ", "、") + ";;;;\n"
    )
    loaded = []
    for data in (TABLE.encode(), messy.replace("\n", "\r\n").encode("gbk")):
        (tmp_path / "attributes.csv").write_bytes(data)
        loaded.append(load_table(tmp_path).to_json())
    assert loaded[0] == loaded[1]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("载重,ZZ,quantity,kg,空重", "'空重' is on line 2 too, under both 重量 and 载重"),
        ("载\t重,ZZ,quantity,kg,", "control character"),
        ("载重,ZL,quantity,kg,", "'ZL' is on line 2 too"),
        ("载重,ZZ,number,kg,", "type 'number'"),
        ("载重,ZZ,quantity,,", "needs a unit"),
        ("载重,ZZ,quantity,担,", "unit '担'"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, row, problem):
    (tmp_path / "attributes.csv").write_text(TABLE + row, "utf-8")
    with pytest.raises(InputError, match=f"line 4: .*{problem}"):
        load_table(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("words.xlsx", "PK", "words.xlsx: is not read; save it as CSV, named words.csv"),
        ("Units.csv.txt", "unit,spellings", "named units.csv"),
        ("attributes.csv", "PK\x03\x04\x00\x00\x01\x02" * 9, "not a text file"),
        ("attributes.csv", "", "no header row"),
        ("attributes.csv", TABLE.replace("keys", "keys,befor"), "'befor'; it must be spelt 'before'"),
        ("units.csv", "unit,spellings\n0 kg,担", "line 2: the unit '0 kg'"),
        ("units.csv", "unit,spellings\n,担", "line 2: '' is not a unit"),
        ("countries.csv", "name,spellings\n,某国", "line 2: the country has no name"),
    ],
)
def test_an_odd_file_in_a_table_is_named(tmp_path, name, content, problem):
    (tmp_path / "attributes.csv").write_text(TABLE, "utf-8")
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(InputError, match=problem):
        load_table(tmp_path)


def test_a_table_saved_as_a_workbook_is_named(tmp_path):
    (tmp_path / "attributes.xlsx").write_bytes(b"PK")
    with pytest.raises(InputError, match="save it as CSV, named attributes.csv"):
        load_table(tmp_path)


def test_code_holds_no_equipment_words(table, repository):
    """Comments and docstrings may give examples; no other string may name an attribute, cue or type noun."""
    words = {word for row in table.attributes for word in (row.name, *row.before, *row.after)}
    words = {word for word in words | set(table.words_for("noun", *table.attributes)) if len(word) > 1}
    words.remove("国家")  # also the plain word for a country, in any domain
    for path in (path for package in ("wuku", "annotate", "train") for path in (repository / package).rglob("*.py")):
        with path.open("rb") as file:
            strings = [token.string for token in tokenize.tokenize(file.readline) if token.type == tokenize.STRING]
        code = "".join(string for string in strings if not string.startswith('"""'))
        assert not {word for word in words if word in code}, path


def test_init_keeps_an_edited_table(run, tmp_path, monkeypatch):
    run("wuku", "init", tmp_path)
    (tmp_path / "table/attributes.csv").write_text(TABLE, "utf-8")
    (tmp_path / "table/words.csv").write_text("role,for,words\n", "utf-8")
    run("wuku", "init", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert list(load_table().by_name) == ["重量", "国家"]
    assert "crawler.settings" in (tmp_path / "scrapy.cfg").read_text()
