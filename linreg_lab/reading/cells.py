"""One cell's text: whether it marks a gap, and whether it is a number as people write them."""

import re
import unicodedata
from dataclasses import dataclass

GAP_WORDS = ("", "NA", "N/A", "n.a.", "NaN", "null", "?", "-", "--", "–", "—", ".", "<NA>", "#N/A")
_GAPS = {word.casefold() for word in GAP_WORDS}
_NUMERIC_GAPS = re.compile(
    r"none|nil|unknown|missing|tb[acd]|[-+]?inf(inity)?|#[\w/]+[!?]", re.IGNORECASE
)

_MAGNITUDE_WORDS = {
    1e3: "k thousand tsd tys тыс тис bin ribu rb nghìn ngàn mil 千",
    1e4: "万 萬 만",
    1e5: "l lac lacs lakh lakhs",
    1e6: "m mn mio mln million millones millón milhão milhões milyon млн triệu tr juta jt 百万",
    1e7: "cr crore crores 千万",
    1e8: "亿 億 억",
    1e9: "b bn billion mrd mld млрд tỷ tỉ miliar milyar",
}
MAGNITUDES = {word: size for size, words in _MAGNITUDE_WORDS.items() for word in words.split()}
# These are also metres, litres and house letters, so they need money or another magnitude nearby.
WEAK_MAGNITUDES = {"m", "l", "L", "b", "B", "tr", "bin"}

_CURRENCY_WORDS = (
    "usd|eur|gbp|chf|cad|aud|nzd|jpy|cny|rmb|hkd|twd|sgd|inr|pkr|pln|czk|huf|sek|nok|dkk|rub|uah|"
    "ars|clp|cop|pen|uyu|egp|ngn|kes|bgn|try|tl|brl|mxn|zar|aed|sar|krw|idr|myr|thb|vnd|php|ils|ron|lei|rs|rp|rm|kr|kč|zł|zl|fr|sfr|"
    "đ|đồng|руб|грн|euros?|dollars?|pounds?|yuan|yen|rupees?"
)
_CURRENCY = re.compile(
    rf"[$¢£¥₠-₿฿元円원]|(?<![^\W\d])({_CURRENCY_WORDS})(?![^\W\d])", re.IGNORECASE
)
_SAME_UNIT = {
    "usd": "$",
    "eur": "€",
    "euro": "€",
    "euros": "€",
    "gbp": "£",
    "pln": "zł",
    "sqm": "m2",
}
_MAGNITUDE = re.compile(r"(百万|千万|[万萬亿億만억]|千(?![米克瓦]))|([^\W\d]+)(?!\w)\.?")
_NUMBER = re.compile(
    r"""(?P<before>[^\d]{0,12}?)
        (?P<digits>(?:\d(?:[\d.,'’\ ]{0,400}\d)?|(?<![^\W\d])[.,]\d+)(?:\.?[eE][-+]?\d+)?)
        (?P<after>(?:[^\d]|(?<=[^\W\d]|\^)[23](?!\w)){0,24})""",
    re.VERBOSE,
)
_READINGS = {
    mark: re.compile(
        rf"(\d*|\d{{1,3}}([{groups}])\d{{3}}(\2\d{{3}})*|\d\d?([{groups}])(\d\d\4)+\d{{3}})"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, groups in {".": ",'’ ", ",": ".'’ "}.items()
}
_OR_MORE = re.compile(r"^(\+|or more|and (more|up|over)|以上)( |$)", re.IGNORECASE)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\ufeff]")


def normalise(text: str) -> str:
    """Full-width digits, odd spaces and minus signs as ASCII, and invisible characters dropped."""
    return _CONTROL.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")


def is_gap(cell: str) -> bool:
    return cell.casefold() in _GAPS


def is_numeric_gap(cell: str) -> bool:
    """Among numbers, `None` and `inf` are gaps too; among words, `None` is a level."""
    return is_gap(cell) or bool(_NUMERIC_GAPS.fullmatch(cell))


def is_currency(unit: str) -> bool:
    return bool(_CURRENCY.search(unit))


def is_currency_name(text: str) -> bool:
    """A currency and nothing else, as "EUR" and "US$" are."""
    is_word = bool(re.fullmatch("[A-Za-z]{2}", text))  # RM and FR are much else besides
    return not is_word and bool(
        _CURRENCY.fullmatch(text) or re.fullmatch(r"[A-Za-z]{1,2}\$S?", text)
    )


def unit_key(unit: str) -> str:
    """Give a key that is the same for every spelling of a unit."""
    key = re.sub(r"[\s.^]", "", unit.casefold())
    return _SAME_UNIT.get(key, key)


def joined(prefix: str, suffix: str) -> str:
    """What stands on both sides of a number, as one unit: "£ per week", but "$/m2"."""
    return prefix + (" " if prefix and re.match("[A-Za-z]", suffix) else "") + suffix


def split_magnitude(suffix: str) -> tuple[str, str]:
    """ "万元" as ("万", "元"), and "km" as ("", "km")."""
    match = _MAGNITUDE.match(suffix)
    if match and (word := match[1] or match[2]).casefold() in MAGNITUDES:
        return word, suffix[match.end() :].strip()
    return "", suffix


@dataclass(frozen=True)
class Written:
    """How a number is written. Cells that differ only in their digits are written alike."""

    start: int
    stop: int
    negative: bool
    prefix: str
    suffix: str
    decimals: str  # the decimal marks under which the digits are well formed
    marked: bool  # it has a point or a comma

    @property
    def unit(self) -> str:
        return joined(self.prefix, self.suffix)

    @property
    def ambiguous(self) -> bool:
        return self.marked and len(self.decimals) == 2


def written(cell: str) -> Written | None:
    """Parse a cell.

    Give none unless the normalised cell is one number, with perhaps a sign and a unit.
    """
    match = _NUMBER.fullmatch(cell)
    if not match:
        return None
    before, digits, after = match["before"], match["digits"], match["after"]
    after = re.sub(r"^[.,][-–]+|^\.(?= |$)", "", after).strip()  # 450.000,- and 12.
    after = re.sub(r"(k\.k|v\.o\.n)\.?$", "", after).strip()  # who pays a Dutch sale's costs
    after = _OR_MORE.sub("", after)  # the top of a count, as in 4+ rooms
    bracketed = "(" in before and ")" in after
    if bracketed:
        before, after = before.replace("(", ""), after.replace(")", "")
    negative = bracketed or after == "-" or "-" in before or "–" in before
    prefix, suffix = before.strip(" +-–'"), "" if after == "-" else after.strip()
    # "Zone 2", "A-4" and "19-Dec" are labels; "$5", "Rs. 5" and "共5次" are amounts.
    is_amount = (is_currency(prefix) and len(prefix) <= 4) or (prefix.isalpha() and prefix >= "⺀")
    is_label = prefix and not is_amount and unit_key(prefix) != "sqft"
    if is_label or suffix.startswith(tuple("-:,.")):
        return None
    decimals = "".join(mark for mark, reading in _READINGS.items() if reading.fullmatch(digits))
    if not decimals:
        return None
    marked = "." in digits or "," in digits
    return Written(*match.span("digits"), negative, prefix, suffix, decimals, marked)
