"""What a column's name suggests: a price, a price per unit, an identifier or a postcode."""

import re
import unicodedata

from linreg_lab.reading.cells import is_currency_name

_PRICE = re.compile(
    r"\w*(prices?|prce?|preis|prijs|pris|hinta)|prix|precios?|preco|prezzo|preu|cena|ceny|cijena|"
    r"fiyat[iı]?|koopsom|harga|цена|цены|стоимость|ціна|τιμη|(ال)?سعر|قیمت|מחיר|ราคา"
)
# Matched as written: without their accents, these are other words, such as the Swedish år.
_PRICE_AS_WRITTEN = re.compile(r"\b(ár|giá|preț|preţ)\b|价|價|価|가격|매매가|거래금액|कीमत|मूल्य")
_NOT_PRICE = re.compile(r"评价|評價|評価")
_VALUE = re.compile(r"\w*(value|wert)|medv|medhouseval|valor|valeur|valore|rent|\w*miete|租金")
_SOME_MONEY = re.compile(r"cost|amount|\w*amt|金额")
_PER_UNIT = re.compile(
    r"\b(per|pro|por|par|za|за|sqft|sqm|psf|m2|qm)\b|/(?!套)|单价|單價|単価|均价|每|"
    r"\bunit ?price|meter(preis|pris)"
)
_UNIT_PRICE = re.compile(r"[$€£¥] ?/|\bpp(sf|sm|sqft)\b|^priceper", re.IGNORECASE)
_DERIVED = re.compile(r"\b(log\d*|ln|rank|index|ratio|change|diff|adj|adjusted)\b|指数")
_INDEX = re.compile(r"\b(index|indices|idx|hpi|cpi|deflator|inflation)\b|指数")
_CHANGE = re.compile(r"reduction|drop|discount|cut")
_MONEY = re.compile(r"tax(es)?|fees?|insurance|commission|deposit|loan|duty|z?estimated?")
_TOTAL = re.compile(r"(grand |monthly )?(total[e]?|gesamt|sum)")
_SIZE = re.compile(
    r"\w*area|size|sq|sf|sqft|sqm|feet|ft|m2|qm|gla|living|surface|superficie|\w*flae?che|"
    r"\w*oppervlakte|powierzchnia|площадь|\w*面[积積]\w*"
)
_RATE = re.compile(r"rate|per|pro|por|par")
_SOLD = re.compile(r"\b(sold|sale|final|closing|close|avg|average|mean|median)\b|成交")
_ASKED = re.compile(r"\b(list|listing|listed|ask|asking|original|old|previous|min|max)\b|挂牌")
_LABEL = re.compile(r"\b(category|range|band|class|type|currency|date|level|group|tier)\b")
_IDENTIFIER = re.compile(
    r"(.* )?(id|uid|pid|uuid|key|no|nr|number|index|idx|row|mls|ref|pin|apn)|id .*|unnamed.*|"
    r"parcel(no|id)?|.*(编号|序号|編號)"
)
_POSTCODE = re.compile(
    r".*\b(zip|zipcode|postcode|postal|plz|pincode|cep|code)\b.*|.*(邮编|邮政编码)"
)
_ADDRESS = re.compile(r"add?r|street|direcc|enderec|indirizzo|адрес|地址|住所|주소|parcel")
_BRACKETS = re.compile(r"[(\[（].*?[)\]）]")


def words(name: str) -> list[str]:
    """`SalePrice ($)` as ["sale", "price"], without accents."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced)).casefold()
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))


def is_price(name: str) -> bool:
    unspaced = _PRICE_AS_WRITTEN.search(_NOT_PRICE.sub("", name.casefold()))
    return bool(unspaced) or any(map(_PRICE.fullmatch, words(name)))


def is_per_unit(name: str) -> bool:
    return any(map(_PER_UNIT.search, (" ".join(words(name)), name)))


def is_unit_price(name: str) -> bool:
    return bool(_UNIT_PRICE.search(name)) or (is_price(name) and is_per_unit(name))


def is_money(name: str) -> bool:
    """Say whether a name speaks of money, by whole words.

    A total may be of anything, so it must stand alone.
    """
    is_total = _TOTAL.fullmatch(" ".join(words(_BRACKETS.sub("", name))))
    is_named = is_total or has_currency(name) or any(map(_MONEY.fullmatch, words(name)))
    return bool(is_named) or plainness(name) is not None


def has_currency(name: str) -> bool:
    return any(is_currency_name(word) for word in [*words(name), *re.findall(r"\W", name)])


def is_size(name: str) -> bool:
    """An area, and no sum of money per area."""
    is_rate = "/" in name or any(map(_RATE.fullmatch, words(name)))
    is_sum = is_price(name) or has_currency(name) or any(map(_MONEY.fullmatch, words(name)))
    sizes = list(map(_SIZE.fullmatch, words(name)))
    is_named = any(sizes) if is_vague(name) else sizes[-1]  # rent_area, but not area_rent
    return bool(is_named) and not (is_rate or is_sum)


def is_label(name: str) -> bool:
    return bool(_LABEL.search(" ".join(words(name))))


def is_vague(name: str) -> bool:
    """A sum of money, but not necessarily the house's price."""
    return not is_price(name) and not any(map(_VALUE.fullmatch, words(name)))


def plainness(name: str) -> tuple[int, ...] | None:
    """Lower is a plainer name for a price; None is no such name. Units in brackets cost nothing."""
    is_change = any(map(_CHANGE.fullmatch, words(name)))
    if is_change or (is_vague(name) and not any(map(_SOME_MONEY.fullmatch, words(name)))):
        return None
    bare = words(_BRACKETS.sub("", name))
    length = sum((len(word) + 1) // 2 if word >= "⺀" else 1 for word in bare)
    length += len(bare) == 1 and bare[0].endswith("price") and bare[0] != "price"  # saleprice
    is_derived = bool(_DERIVED.search(" ".join(bare)))
    is_asked, is_sold = (bool(kind.search(" ".join(bare))) for kind in (_ASKED, _SOLD))
    return (
        is_vague(name),
        is_derived,
        is_per_unit(name),
        not is_price(name),
        is_asked,
        not is_sold,
        length,
    )


def is_index(name: str) -> bool:
    """A measure of the whole market, which is known before any one house is sold."""
    return bool(_INDEX.search(" ".join(words(name))))


def is_identifier(name: str) -> bool:
    return name in ("#", "№") or bool(_IDENTIFIER.fullmatch(" ".join(words(name))))


def is_address(name: str) -> bool:
    return bool(_ADDRESS.search(" ".join(words(name))))


def is_postcode(name: str) -> bool:
    return bool(_POSTCODE.fullmatch(" ".join(words(name))))


def mentions(name: str, other: str) -> bool:
    """Whether `other` stands in `name` as whole words."""
    inner = " ".join(words(_BRACKETS.sub("", other)))
    unspaced = inner >= "⺀"
    outer = " ".join(words(name))
    return bool(inner) and (inner in outer if unspaced else f" {inner} " in f" {outer} ")
