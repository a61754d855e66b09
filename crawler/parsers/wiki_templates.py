"""What Wikipedia's common templates show. A dump holds only their calls."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from crawler.domain import Domain
from crawler.parsers.gaps import GAP, LOST, LOST_NUMBER

FLAG_ICON = '<span class="flagicon"></span>'

_SYMBOLS = {
    **dict.fromkeys(("ndash", "en dash", "endash", "--", "–", "snd", "spnd", "spaced ndash", "dash"), "–"),
    **dict.fromkeys(("mdash", "em dash", "emdash", "—"), "—"),
    **dict.fromkeys(("nbsp", "sp", "space", "spaces", "thinsp"), " "),
    **dict.fromkeys(("br", "break", "-", "clear", "clr", "hr"), "<br>"),
    **dict.fromkeys(("·", "dot", "•", "bull", ".w", "w"), "、"),
    **dict.fromkeys(("flagicon", "flag icon", "flagdeco", "flagicon image", "shipboxflag"), FLAG_ICON),
} | {"times": "×", "×": "×", "minus": "−", "plusminus": "±", "±": "±", "!": "|", "=": "=", "'": "’", "half": " 1/2"}
# Citations, notes, maintenance marks, sort keys and anchors.
_SILENT = re.compile(
    r"cit(e|ation).*|sfn.*|harv.*|efn.*|ref.*|note.*|rp?|fact|cn|dead ?link|webarchive|when|who|which|clarify|anchor"
    r"|ntsh|dtsh|hs|toc|[a-z]{2} icon|wbr|zwsp|0|#tag:ref|.*请求|查证|注|来源.*|需要.*|何时|谁"
)
_LISTS = re.compile(r"ubl|ublist|(unbulleted|bulleted|collapsible|ordered|plain|flat|h) ?list|br separated entries")
_DATES = re.compile(r"(start|end|birth|death|launch|film) ?date( and age)?|dts|date table sorting|date")
_SHIP_PREFIXES = {"uss", "usns", "uscgc", "hms", "hmas", "hmcs", "hmnzs", "sms", "rms", "ins", "js", "jds", "ss", "mv"}
_FORCES = {"navy": "海军", "naval": "海军", "army": "陆军", "air force": "空军", "airforce": "空军"}
_CURRENCIES = {"us$": "US$", "usd": "US$", "gbp": "£", "eur": "€", "euro": "€", "€": "€", "cny": "CN¥", "jpy": "JP¥"}
_RANGE_WORDS = {
    **dict.fromkeys(("-", "–"), "-"),
    **dict.fromkeys(("to", "to(-)", "至", "到"), "至"),
    **dict.fromkeys(("and", "and(-)", "&amp;"), "和"),
    **dict.fromkeys(("x", "×", "by", "*", "xx"), "×"),
} | {"or": "或", "+/-": "±", "±": "±", ",": "、", "/": "/", "~": "~"}
# Templates that show one of their arguments: the first of these that is filled.
_SHOWN = {
    **dict.fromkeys(("nowrap", "nobr", "small", "smaller", "big", "larger", "nobold", "noitalic", "center"), ("1",)),
    **dict.fromkeys(("abbr", "tooltip", "nihongo", "ruby", "b", "em", "strong", "quote", "cquote"), ("1", "text")),
    **dict.fromkeys(("lang", "langx", "color", "colour", "fontcolor"), ("2", "text")),
    **dict.fromkeys(("le", "lj", "link-", "ilh"), ("3", "d", "1")),
    **dict.fromkeys(("transl", "transliteration", "resize"), ("3", "2", "1")),
    **dict.fromkeys(("tsl", "translink"), ("4", "3", "2")),
    "lang-": ("1", "text"),
    "sort": ("2", "1"),
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBER = re.compile(r"[-+−]?\.?\d[\d,.+/–-]*(?:e-?\d+)?")


@dataclass(frozen=True)
class Call:
    """A template's name as written, and its filled arguments as HTML. Unnamed ones are under "1", "2" and so on."""

    written: str
    arguments: dict[str, str]
    domain: Domain

    def __getitem__(self, key: int | str) -> str:
        return self.arguments.get(str(key), "")

    @property
    def unnamed(self) -> list[str]:
        return [self.arguments[key] for key in sorted(filter(str.isdecimal, self.arguments), key=int)]

    def unit(self, code: str) -> str:
        if scaled := re.fullmatch(r"e(\d+)(.+)", code):  # e3km is a thousand kilometres
            return _power_of_ten(scaled[1]) + self.unit(scaled[2])
        return self.domain.template.get(code) or self.domain.unit.get(code, code)

    def country(self, code: str) -> str:
        flags = self.domain.flag
        return flags.get(code) or flags.get(re.sub(r"-\d{4}$", "", code)) or code


def expand(name: str, call: Call) -> str:
    """The HTML that a call shows. An unknown template leaves a mark, which keeps its neighbours apart."""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name in _EXPANDERS:
        return _EXPANDERS[name](call)
    if shown := _SHOWN.get(re.sub("(?<=-).*", "", name)):  # lang-en and link-de are of the families lang- and link-
        return next(filter(None, map(call.__getitem__, shown)), GAP)
    if _SILENT.fullmatch(name):
        return GAP
    if _LISTS.fullmatch(name):
        return "<br>" + "<br>".join(call.unnamed) + "<br>"
    if _DATES.fullmatch(name):
        return _date(call)
    if name in _SHIP_PREFIXES:
        return _ship(name.upper(), call[1], call[2], call[3])
    if name in _FORCES:
        return _flagged(call["name"] or call.country(call[1]) + _FORCES[name])
    if name in _CURRENCIES and call[1]:
        return _CURRENCIES[name] + call[1]
    if re.fullmatch(r"\d/\d+", name):
        return f" {name}"
    if call.written in call.domain.template and call.written not in call.domain.flag:
        return call.domain.template[call.written]
    if call.country(call.written) != call.written or re.fullmatch(r"[A-Z]{3}(-\d{4})?", call.written):
        return _flagged(call["name"] or call.country(call.written))
    return LOST_NUMBER if re.search(r"\d", name + "".join(call.unnamed)) else LOST


def _flagged(name: str) -> str:
    return f"{FLAG_ICON}<a>{name}</a>"


def _power_of_ten(exponent: str) -> str:
    return f"×10<sup>{exponent}</sup>"


def _fraction(call: Call) -> str:
    """The last argument is the denominator: {{frac|4}} is 1/4, and {{frac|2|1|4}} is 2 1/4."""
    match call.unnamed:
        case [denominator]:
            return f" 1/{denominator}"
        case [*whole, numerator, denominator]:
            return f"{''.join(whole)} {numerator}/{denominator}"
    return "/"


def _value(call: Call) -> str:
    """{{val|9.6|0.1|e=3|u=m|up=s}} is 9.6±0.1×10^3米/秒."""
    number, *rest = call.unnamed or [""]
    if rest and rest[0] in _RANGE_WORDS:
        number += "".join(_RANGE_WORDS.get(part, part) for part in rest)
    elif len(rest) == 1:
        number += rest[0] if rest[0].startswith("(") else f"±{rest[0]}"
    elif rest:
        number += f"(+{rest[0].lstrip('+')}/-{rest[1].lstrip('-−')})"
    if call["e"]:
        number = (number + call["end"] + _power_of_ten(call["e"])).removeprefix("×")
    unit, per = call["u"] or call["ul"], call["up"] or call["upl"]
    return call["p"] + number + call.unit(unit) + (f"/{call.unit(per)}" if per else "") + call["s"]


def _conversion(call: Call) -> str:
    """Only the quantity as given: {{convert|5|to|7|m|ft}} is 5至7米, and {{convert|6|ft|2|in|m}} is 6英尺2英寸."""
    text = ""
    for place in range(1, len(call.arguments) + 1, 2):
        number, unit = call[place], call[place + 1]
        if not unit or not _NUMBER.fullmatch(number):
            break
        text += re.sub(r"(?<=\d)\+(?=\d+/)", " ", number) + (_RANGE_WORDS.get(unit) or call.unit(unit))
    return text or LOST_NUMBER


def _date(call: Call) -> str:
    """Year, month and day come as three arguments, or as one text. A form that is not known stands as written."""
    parts = list(filter(None, (call[1], call[2], call[3])))
    if len(parts) > 1 and not parts[0].isdecimal():  # the second argument of {{date}} is a format
        parts = parts[:1]
    written = " ".join(parts)
    words = re.split(r"[-/.,\s]+", written)
    months = [word for word in words if word[:3].lower() in _MONTHS]
    if len(months) == 1:
        year, *day = sorted((word for word in words if word not in months), key=len, reverse=True) or [""]
        words = [year, str(_MONTHS.index(months[0][:3].lower()) + 1), *day]
    is_date = re.fullmatch(r"\d{3,4}( (0?[1-9]|1[0-2])( \d\d?)?)?", " ".join(words), re.ASCII)
    if not is_date or re.fullmatch(r"\d{4}-\d{4}", written):
        return written
    return "".join(f"{int(word)}{unit}" for word, unit in zip(words, "年月日", strict=False))


def _ship(prefix: str, name: str, number: str, form: str) -> str:
    """The last argument chooses among USS Essex (CV-9), CV-9, Essex, Essex (CV-9) and USS Essex."""
    numbered = f"{name} ({number})" if number else name
    forms = {"1": number or name, "2": name, "3": numbered, "6": f"{prefix} {name}"}
    return forms.get(form, f"{prefix} {numbered}").strip()


def _interlanguage_link(call: Call) -> str:
    """Its older form has the language first, and its newer one the local title."""
    return call["lt"] or next((part for part in call.unnamed if not re.fullmatch("[a-z]{2,3}", part)), GAP)


_EXPANDERS: dict[str, Callable[[Call], str]] = {
    **dict.fromkeys(("frac", "sfrac", "fraction"), _fraction),
    **dict.fromkeys(("convert", "cvt"), _conversion),
    **dict.fromkeys(("nts", "number table sorting"), lambda call: call["prefix"] + call[1]),
    **dict.fromkeys(("formatnum", "commas"), lambda call: call[1]),
    **dict.fromkeys(("e", "x10^"), lambda call: _power_of_ten(call[1])),
    **dict.fromkeys(("circa", "c."), lambda call: f"约{call[1]}"),
    **dict.fromkeys(("ill", "illm", "interlanguage link", "interlanguage link multi"), _interlanguage_link),
    **dict.fromkeys(
        ("flag", "flagcountry", "flagu", "flagc"), lambda call: _flagged(call["name"] or call.country(call[1]))
    ),
    **dict.fromkeys(("sclass", "sclass2"), lambda call: f"{call[1]}级{'' if call[3] in ('4', '5') else call[2]}"),
    "ship": lambda call: _ship(call[1], call[2], call[3], call[4]),
    "gaps": lambda call: (
        " ".join(call.unnamed) + (_power_of_ten(call["e"]) if call["e"] else "") + call.unit(call["u"])
    ),
    "val": _value,
    "10^": lambda call: f"10<sup>{call[1]}</sup>",
    "sup": lambda call: f"<sup>{call[1]}</sup>",
    "sub": lambda call: f"<sub>{call[1]}</sub>",
}
