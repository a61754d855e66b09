"""What tells one organisation from another: 三菱重工 is not 三菱电机, though 沈飞 is 沈阳飞机公司.

Names with the same proper name and trades have one handle. Others are linked only if one `stands_for` the other.
"""

from typing import NamedTuple

from wuku.knowledge.profiles import Words, differ


class Maker(NamedTuple):
    """美国波音飞机公司 has the country 美国, the core 波音, the trade 飞机 and the noun 公司."""

    core: str  # its proper name; or else its place; or nothing, as in 国防研究院
    trades: Words
    noun: str
    place: str
    country: str
    is_site: bool  # a yard, works or bureau, rather than a firm
    is_branch: bool  # a part of the firm that it names: 三菱重工长崎造船所
    is_bare: bool  # its trade may have been left out
    optional_trades: Words
    abbreviations: Words  # 沈飞, 洛马
    shorter_cores: Words  # those of names that leave something out and could mean others too: 长崎, 米高扬
    own_cores: Words  # its own name, without its parent's or its town's
    likenesses: Words  # what it shares with other spellings of a foreign name

    @property
    def handle(self) -> str:
        """The @ keeps it apart from the names of things."""
        return "@" + self.core + "".join(sorted(self.trades))

    @property
    def handles(self) -> dict[str, bool]:
        """What it shares with any name that it stands for or that stands for it, and whether that is its own."""
        others = self.abbreviations | self.shorter_cores | self.own_cores
        own = filter(None, (self.core, *self.likenesses))
        return {f"@{core}": False for core in others} | {f"@{core}": True for core in own} | {self.handle: True}

    @property
    def detail(self) -> tuple[int, ...]:
        return len(self.handle), bool(self.noun), bool(self.place), bool(self.country)

    def fits(self, other: "Maker") -> bool:
        """Whether nothing beside their cores and trades tells the two apart."""
        if differ(self.country, other.country) or differ(self.noun, other.noun) or differ(self.place, other.place):
            return False
        if self.core != other.core:
            return True
        return not any(one.is_branch and one.place and not two.place for one, two in ((self, other), (other, self)))

    def stands_for(self, other: "Maker") -> bool:
        """Whether this is a short, misspelt or needlessly long way to name the other."""
        if self.core == other.core:
            return self._omits_trade_of(other)
        if not self.likenesses.isdisjoint(other.likenesses):
            return self.is_respelling_of(other) or len(self.core) > 2 and self._omits_trade_of(other)
        if self.core in other.abbreviations:
            return self.trades <= other.trades and not (self.place or other.is_branch)
        is_short = self.core in other.shorter_cores and self.is_site == other.is_site
        return (is_short or other.core in self.own_cores) and self.trades == other.trades

    def is_respelling_of(self, other: "Maker") -> bool:
        return self.trades == other.trades and not self.likenesses.isdisjoint(other.likenesses)

    def _omits_trade_of(self, other: "Maker") -> bool:
        """波音公司 is 波音飞机公司, but a firm is neither its division nor its yard in some town."""
        is_part = other.is_branch or other.is_site and bool(other.place) and not (self.place or self.trades)
        if is_part and not self.is_branch or self.core == self.place and not self.is_site:
            return False
        omitted = other.trades - self.trades  # several together name a division: 洛克希德导弹与空间公司
        is_open = self.is_bare or bool(self.trades)
        return is_open and self.trades < other.trades and len(omitted) == 1 and omitted <= other.optional_trades

    def may_be(self, other: "Maker") -> bool:
        return self.fits(other) and (self.handle == other.handle or self.stands_for(other) or other.stands_for(self))
