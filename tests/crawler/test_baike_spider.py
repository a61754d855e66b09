import json


def test_saved_real_pages_come_through_a_server(crawl, site, shared):
    files = {path.stem.split("（")[0]: path for path in shared.glob("pages/baike-*/*.html")}
    site.routes |= {f"/item/{title}": path.read_bytes() for title, path in files.items()}
    printed = crawl("baike", files)
    assert crawl.titles() == list(files)
    assert all(entry["infobox"] and entry["paragraphs"] for entry in crawl.entries())
    assert "14 of 14 names: 14 saved" in printed
    assert "default one" in crawl.outcomes(column="detail")["侦探"]


def test_starter_list_is_the_default(crawl, site, pages):
    site.fallback = lambda path: pages.baike(path.removeprefix("/item/"))
    crawl("baike")
    assert len(crawl.titles()) > 300
    assert {"歼-20", "F/A-18战斗攻击机"} <= set(crawl.titles())


def test_candidates_redirects_and_senses(crawl, site, pages):
    site.fallback = lambda path: (302, {"Location": "/error.html"})
    site.routes |= {
        "/error.html": "<html>页面不存在</html>",
        "/item/歼-16战斗机": pages.baike("歼-16"),
        "/item/歼16战机": pages.baike("不该读到的条目"),
        "/item/潜龙": (302, {"Location": "/item/%E6%AD%BC-16%E6%88%98%E6%96%97%E6%9C%BA"}),
        "/item/J-16": pages.baike("歼-16"),
        "/item/台风": pages.baike(
            "台风", sense="热带气旋", others=[("关于战斗机的电影", "/item/台风/1"), ("欧洲战斗机", "/item/台风/2")]
        ),
        "/item/台风/2": pages.baike("台风", sense="欧洲战斗机"),
        "/item/海狼": pages.baike_senses(("美国核潜艇", "/item/海狼/1"), ("英国防空导弹", "/item/海狼/2")),
        "/item/海狼/2": pages.baike("海狼", sense="英国防空导弹"),
        "/item/苹果": pages.baike_senses(("水果", "/item/苹果/1"), ("公司", "/item/苹果/2")),
        "/item/A?b#c%": pages.baike("符号"),
    }
    names = ["歼-16战机", "潜龙", "J-16", "台风", "海狼", "海狼（英国防空导弹）", "苹果", "没有", "A?b#c%"]
    crawl("baike", names)
    assert [entry["id"] for entry in crawl.entries()] == [
        "baike:歼-16",
        "baike:台风/欧洲战斗机",
        "baike:海狼/英国防空导弹",
        "baike:符号",
    ]
    missed = {name: outcome for name, outcome in crawl.outcomes().items() if outcome != "saved"}
    assert missed == {"海狼": "ambiguous", "苹果": "ambiguous", "没有": "not found"}
    assert "/item/海狼/1" in crawl.outcomes(column="detail")["海狼"]
    assert len(site.requests) == len(set(site.requests))


def test_infobox_links_are_followed_to_the_given_depth(crawl, site, pages):
    for number in range(4):
        links = [("次型", f'<a href="/item/M{number + 1}/0?from=x">M</a>'), ("国家", '<a href="/item/中国">中国</a>')]
        site.routes[f"/item/M{number}"] = pages.baike(f"M{number}", links)
    crawl("baike", ["M0"])
    assert crawl.titles() == ["M0"]
    crawl("baike", ["M0"], link_depth=2)
    assert crawl.titles() == ["M0", "M1", "M2"]
    assert "/item/中国" not in site.requests


def test_shards_share_out_the_list(crawl, site, pages):
    site.fallback = lambda path: pages.baike(path.removeprefix("/item/"))
    names = [f"型号{number}" for number in range(20)]
    crawl("baike", names, shard="1/2", output="a.jsonl")
    crawl("baike", names, "-o", "b.jsonl", shard="2/2")
    assert crawl.titles("a.jsonl") and crawl.titles("b.jsonl")
    assert sorted(crawl.titles("a.jsonl") + crawl.titles("b.jsonl")) == sorted(names)


def test_bad_arguments_fail_before_any_request_and_spare_the_output(crawl, site):
    line = json.dumps({"id": "1", "title": "旧", "paragraphs": ["旧"]}) + "\n"
    (crawl.folder / "entries.jsonl").write_text(line)
    assert "-a output=FILE" in crawl("baike", ["甲"], "-O", "entries.jsonl", exit_code=1)
    assert "no argument 'nmaes'" in crawl("baike", nmaes="x", exit_code=1)
    assert "names.txt: holds no names" in crawl("baike", [" ", ""], exit_code=1)
    assert (crawl.folder / "entries.jsonl").read_text() == line
    assert site.requests == []
