"""The manual's links lead somewhere, and its commands and options exist."""

import re
from pathlib import Path

import pytest

import annotate.commands
import crawler.commands
import train.commands
import wuku.commands

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted((ROOT / "docs").rglob("*.md"))]
PROGRAMS = {package.__name__: package.commands.main for package in (annotate, crawler, train, wuku)}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


@each_page
def test_commands_and_their_options_exist(page):
    calls = rf"(?:^ {{4}}|`)({'|'.join(PROGRAMS)}) ([a-z-]+)([^`#|\n]*)"
    for program, name, rest in re.findall(calls, page.read_text("utf-8"), re.MULTILINE):
        if not name.startswith("-"):
            parameters = PROGRAMS[program].commands[name].params
            known = {"--help", *(option for item in parameters for option in item.opts + item.secondary_opts)}
            assert set(re.findall(r"(?<= )--?[a-z][a-z0-9-]*", rest)) <= known, f"{program} {name}{rest}"
