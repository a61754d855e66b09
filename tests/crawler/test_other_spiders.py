from crawler.names import read_names


def category(articles=(), subcategories=(), following=None):
    def items(titles):
        return "".join(f'<li><a href="/wiki/{title}">{title}</a></li>' for title in titles)

    more = f'<a href="/w/index.php?title=Category:X&amp;pagefrom={following}#mw-pages">下一页</a>' if following else ""
    return (
        f'<div id="mw-subcategories"><ul>{items(f"Category:{title}" for title in subcategories)}</ul></div>'
        f'<div id="mw-pages">{more}<ul>{items(articles)}</ul>{more}</div>'
    )


def test_wikipedia_by_name_beside_an_earlier_crawl(crawl, site, pages):
    senses = '<ul><li><a href="/wiki/鹰">鹰</a>，鸟</li><li><a href="/wiki/F-22">F-22</a>，美國戰鬥機</li></ul>'
    note = '<div class="hatnote">另见<a href="/wiki/阵风战斗机">阵风战斗机</a></div><p>一种风。</p>'
    box = '<table class="infobox"><tr><th>次型</th><td><a href="/wiki/FN_SCAR">SCAR</a></td></tr></table>'
    site.routes |= {
        "/item/甲": pages.baike("甲"),
        "/wiki/猛禽": pages.wikipedia("猛禽", senses + '<table id="disambigbox"></table>'),
        "/wiki/F-22": pages.wikipedia("F-22猛禽戰鬥機"),
        "/wiki/阵风": pages.wikipedia("阵风", note),
        "/wiki/阵风战斗机": pages.wikipedia("阵风战斗机"),
        "/wiki/FN_FNC": pages.wikipedia("FN FNC", box),
        "/wiki/FN_SCAR": pages.wikipedia("FN SCAR"),
    }
    crawl("baike", ["甲"])
    assert "CONTACT" in crawl("wikipedia", ["猛禽", "阵风", "FN FNC", "没有"], link_depth=1)
    assert crawl.titles() == ["甲", "F-22猛禽战斗机", "阵风战斗机", "FN FNC", "FN SCAR"]
    assert crawl.outcomes("wikipedia")["没有"] == "not found"


def test_wikipedia_categories_are_walked_to_the_given_depth(crawl, site, pages):
    site.fallback = lambda path: pages.wikipedia(path.removeprefix("/wiki/"))
    site.routes |= {
        "/wiki/Category:坦克": category(["甲", "Template:坦克"], ["轻型", "失踪"], following="B"),
        "/wiki/Category:坦克?pagefrom=B": category(["乙"]),
        "/wiki/Category:轻型": category(["丙", "甲"], ["坦克", "太深"]),
        "/wiki/Category:失踪": (404, {}),
    }
    crawl("wikipedia", categories="分类:坦克", category_depth=1)
    assert crawl.titles() == ["甲", "乙", "丙"]
    assert crawl.outcomes("wikipedia")["/wiki/Category:失踪"] == "not found"
    assert "/wiki/Category:太深" not in site.requests


def test_huanqiu_gives_entries_and_a_list_of_names(crawl, site):
    def listing(slug, name):
        pager = "".join(f'<a href="/weaponlist/tank/list_0_0_0_0_{number}">{number}</a>' for number in (1, 2))
        item = f'<li><span class="pic"><a href="/{slug}"><img></a></span><span class="name">{name}</span></li>'
        return f'<ul>{item}</ul><div class="pages">{pager}</div>'

    def detail(name):
        return (
            f'<span class="name">{name}</span><span class="country"><b><a>中国</a></b></span>'
            '<div class="intron"><p>第一段。</p><p>第二段。</p></div><div class="dataInfo"><ul>'
            "<li><span>战斗全重：</span>36吨</li><li>关注度：(5分)</li></ul></div>"
        )

    site.routes |= {
        "/weaponlist/tank": listing("a", "59式坦克"),
        "/weaponlist/tank/list_0_0_0_0_2": listing("b", "=69式坦克"),
        "/a": detail("59式坦克"),
        "/b": detail("69式坦克"),
    }
    crawl("huanqiu")
    first, second = crawl.entries()
    assert (first["title"], first["category"], second["title"]) == ("59式坦克", "tank", "69式坦克")
    assert first["infobox"] == [["产国", "中国"], ["战斗全重", "36吨"]]
    assert first["paragraphs"] == ["第一段。", "第二段。"]
    assert [name.text for name in read_names(crawl.folder / "crawl/huanqiu-names.csv")] == ["59式坦克", "=69式坦克"]


def test_articles_go_on_when_one_of_their_sites_refuses(crawl, site, make_site, pages):
    closed = make_site()
    closed.fallback = lambda path: (403, {})
    site.routes |= {"/news": pages.article, "/menu": "<html><body><p>首页</p></body></html>"}
    urls = [f"{closed.url}/{number}" for number in range(7)] + [f"{site.url}/news", f"{site.url}/menu"]
    crawl("articles", urls, exit_code=1)
    (entry,) = crawl.entries()
    assert (entry["title"], tuple(entry["paragraphs"])) == ("运输机完成高原测试", pages.article_text)
    assert list(crawl.outcomes("articles").values()) == ["blocked"] * 7 + ["saved", "unparsed"]
    assert len(closed.requests) == 6
    assert "line 2" in crawl("articles", [f"{site.url}/news", "not an address"], exit_code=1)
