"""Larger corpora made from a real one."""

import random
from collections.abc import Iterator, Sequence

from wuku.records import Entry

_TRANSLITERATING = "阿埃奥巴贝波布迪菲弗格哈赫霍凯科库莱兰卢鲁罗洛曼梅莫纳尼诺帕佩普萨塞森塔泰托沃伊"
_ASIDES = ["据报道", "据记载", "据介绍", "据了解", "据统计", "资料称", "一般认为", "另据报道", "报道称", "有记载称"]


def varied_copies(entries: Sequence[Entry], copies: int) -> Iterator[Entry]:
    """The entries, then copies with other digits, letters and transliterations, and a new ending to each sentence."""
    yield from entries
    for copy in range(1, copies):
        generator, swaps = random.Random(copy), {}
        for group in ("345678", "ABCDEFGHJLNPQRSUVWXYZ", _TRANSLITERATING):
            swaps |= str.maketrans(group, "".join(generator.sample(group, len(group))))
        ending = {ord("。"): f"（{_ASIDES[copy % len(_ASIDES)]}{'。' * (copy // len(_ASIDES))}）。"}
        for entry in entries:
            infobox = [(key, value.translate(swaps)) for key, value in entry.infobox]
            paragraphs = [paragraph.translate(swaps | ending) for paragraph in entry.paragraphs]
            yield Entry(f"{entry.id}-{copy}", entry.title.translate(swaps), infobox, paragraphs)
