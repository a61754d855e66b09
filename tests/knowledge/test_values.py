"""Joining and weighing values."""

import pytest


@pytest.mark.parametrize(
    ("attribute", "texts", "values", "conflicting"),
    [
        ("重量", ["15吨", "15020千克", "1.5万公斤"], {15020: 3}, []),
        ("速度", ["时速[55公里]", "55千米/小时"], {55: 2}, []),
        ("首飞时间", ["1989年", "1989年11月11日", "80年代末"], {"1989-11-11": 3}, []),
        (
            "首飞时间",
            ["1989年", "1989年3月2日", "1989年11月11日"],
            {"1989": 1, "1989-03-02": 1, "1989-11-11": 1},
            ["1989-03-02", "1989-11-11"],
        ),
        ("建造时间", ["1962到1984年", "1963年"], {"1962/1984": 1, "1963": 1}, []),
        ("研制时间", ["[1980年]开始研制", "[1986年]定型"], {"1980": 1, "1986": 1}, []),
        ("研制时间", ["[1980年]定型", "[1986年]完成设计"], {"1980": 1, "1986": 1}, ["1980", "1986"]),
        ("重量", ["空重[9吨]", "最大起飞重量[20吨]"], {9000: 1, 20000: 1}, []),
        ("重量", ["空重[9吨]", "自重[12吨]"], {9000: 1, 12000: 1}, [9000, 12000]),
        ("射程", ["10-40公里", "35公里"], {(10, 40): 1, 35: 1}, []),
        ("国家", ["前蘇聯", "苏", "法国"], {"苏联": 2, "法国": 1}, []),
        ("研制单位", ["沈飞", "沈阳飞机公司", "成都飞机公司"], {"沈阳飞机公司": 2, "成都飞机公司": 1}, []),
        ("发动机", ["AL-31发动机", "AL-31F发动机"], {"AL-31发动机": 1, "AL-31F发动机": 1}, []),
    ],
)
def test_values(merged, attribute, texts, values, conflicting):
    [record] = merged(*(("歼-99", attribute, text) for text in texts))
    found = record["attributes"][attribute]
    keys = [tuple(item["value"]) if isinstance(item["value"], list) else item["value"] for item in found]
    assert dict(zip(keys, (len(item["evidence"]) for item in found), strict=True)) == values
    assert sorted(item["value"] for item in found if "conflicts_with" in item) == conflicting


def test_two_values_in_one_document_are_no_conflict(merged):
    [record] = merged(("歼-99", "长度", "15米", "长度", "17米"))
    assert len(record["attributes"]["长度"]) == 2 and not record["conflicts"]
