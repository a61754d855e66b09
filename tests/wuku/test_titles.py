import pytest

from wuku.linking.titles import TitleReader

HEADLINES = ("青石公司推出首架“白桦”无人机", "法运输机横跨沙漠投放弹药", "美造“白桦”武器", "“白桦运输机研制历程”获奖")
NAMES = ("美制“白桦”导弹", "运-77“白桦林上空的雄鹰”", "日向级护卫舰", "青石公司 青-2无人机")


@pytest.mark.parametrize("title", HEADLINES + NAMES)
def test_a_headline_that_is_built_like_a_name_is_still_a_headline(table, title):
    assert TitleReader(table).is_name(title) == (title in NAMES)
