"""The `-a NAME=VALUE` arguments of a crawl, checked."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from crawler.names import Shard
from crawler.outcomes import Outcome
from wuku.errors import WukuError

_COMMON = ("output", "shard", "refetch")


@dataclass(frozen=True)
class Options:
    base_url: str
    output: Path
    shard: Shard
    refetch: frozenset[Outcome]
    names: Path | None
    urls: Path | None
    encoding: str | None
    table: str | None
    categories: list[str]
    category_depth: int
    link_depth: int


def read_options(given: Mapping[str, str], accepted: Collection[str], site: str, feeds: Mapping[str, dict]) -> Options:
    """`accepted` names the spider's own arguments, and `feeds` holds what Scrapy made of -o and -O."""
    known = [*accepted, *_COMMON]
    if unknown := sorted(given.keys() - known):
        raise WukuError(f"this spider has no argument {unknown[0]!r}; it takes {', '.join(known)}")
    base_url = given.get("base_url", site).rstrip("/")
    if site and not is_web_address(base_url):
        raise WukuError(f"base_url={base_url} is not a web address such as {site}")
    try:
        refetch = frozenset(Outcome(word.replace("_", " ")) for word in _items(given.get("refetch", "")))
    except ValueError as error:
        raise WukuError(f"refetch={given['refetch']} must list some of not_found, ambiguous, unparsed") from error
    if Outcome.SAVED in refetch:
        raise WukuError("saved entries are never replaced; crawl in a new folder for fresh copies")
    return Options(
        base_url=base_url,
        output=_output(given, feeds),
        shard=Shard.parse(given.get("shard", "1/1")),
        refetch=refetch,
        names=_path(given, "names"),
        urls=_path(given, "urls"),
        encoding=_encoding(given),
        table=given.get("table"),
        categories=_items(given.get("categories", "")),
        category_depth=_depth(given, "category_depth", 1),
        link_depth=_depth(given, "link_depth", 0),
    )


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _path(given: Mapping[str, str], name: str) -> Path | None:
    return Path(given[name]).expanduser() if name in given else None


def _encoding(given: Mapping[str, str]) -> str | None:
    try:
        "".encode(given.get("encoding", "utf-8"))
    except LookupError as error:
        raise WukuError(f"encoding={given['encoding']} is not a known encoding, such as gbk or big5") from error
    return given.get("encoding")


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.replace("，", ",").split(",") if item.strip()]


def _depth(given: Mapping[str, str], name: str, default: int) -> int:
    text = given.get(name, str(default))
    if not text.isdecimal():
        raise WukuError(f"{name}={text} must be a whole number, 0 or more")
    return int(text)


def _output(given: Mapping[str, str], feeds: Mapping[str, dict]) -> Path:
    outputs = [*map(str, feeds), *([given["output"]] if "output" in given else [])]
    # A plain -o FILE.jsonl has nothing but its format; -O adds a mode.
    fit = all(feed in ({"format": "jsonl"}, {"format": "jl"}, {"format": "jsonlines"}) for feed in feeds.values())
    if len(outputs) > 1 or not fit or "stdout:" in outputs:
        raise WukuError("a crawl adds to one JSON lines file and never overwrites it; name it with -a output=FILE")
    return Path(outputs[0] if outputs else "entries.jsonl").expanduser()
