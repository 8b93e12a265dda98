"""Whether a question's answers are ratings: by their tool, name, words or order."""

import re
from collections.abc import Iterable, Sequence
from math import inf

import numpy as np

from howsure.data.cells import fold, grade, number
from howsure.data.column import Column
from howsure.readers.guess.scales import agreement
from howsure.readers.names import is_degree, is_mark, set_of, words
from howsure.stats.arrays import n_distinct

_RATED = set_of("rating ratings rated score scores star stars likert mos slider")
_DEGREES = {
    "not at all": 0,
    "not very": 0.5,
    "slightly": 1,
    "a little": 1,
    "weakly": 1,
    "somewhat": 2,
    "partly": 2,
    "partially": 2,
    "tend to": 2,
    "moderately": 3,
    "fairly": 3,
    "rather": 3,
    "": 4,
    "quite": 5,
    "mostly": 5,
    "very": 6,
    "highly": 6,
    "strongly": 7,
    "extremely": 8,
    "completely": 8,
    "totally": 8,
    "definitely": 8,
}
_OPPOSITES = {"bad": "good", "poor": "good", "low": "high"}
_OPPOSITES |= {"difficult": "easy", "hard": "easy", "worse": "better", "false": "true"}
_POLES = {"agree": "disagree", "satisfied": "dissatisfied", "positive": "negative"}
_OPPOSITES |= {low: high for high, low in _POLES.items()}
_POLES |= {low: high for high, low in _POLES.items()}
_MIDDLE = r"neutral|neither\b.*|undecided|average|medium|moderate|fair|ok|okay|acceptable"
_LADDERS = (
    "never|almost never|rarely|seldom|occasionally|sometimes|often|frequently|very often|usually|"
    "almost always|always",
    "terrible|awful|very poor|very bad|bad|poor|below average|fair|average|ok|good|above average|"
    "very good|great|excellent|outstanding|perfect",
    "not at all|a little|slightly|somewhat|moderately|quite a bit|very|very much|a lot|extremely",
    "none|very low|low|medium|moderate|high|very high|critical",
    "absent|none|normal|minimal|mild|moderate|severe|very severe",
    "low|some concerns|high",
    "strong reject|reject|weak reject|borderline reject|borderline|borderline accept|weak accept|"
    "accept|strong accept",
    "reject|major revision|minor revision|accept",
    "strong no hire|no hire|lean no hire|lean hire|hire|strong hire",
    "definitely not|strong no|no|probably not|probably no|maybe|probably|probably yes|yes|"
    "strong yes|definitely",
    "clear fail|fail|borderline|pass|clear pass|good|very good|excellent",
    "fail|pass|merit|distinction",
    "unrelated|unlikely|possible|probable|definite",
    "not related|unlikely|possible|probable|certain",
    "très insuffisant|insuffisant|passable|moyen|assez bien|bien|très bien|excellent",
    "muy malo|malo|regular|bueno|muy bueno|excelente",
    "sehr schlecht|schlecht|mittel|gut|sehr gut",
    "非常不同意|不同意|一般|中立|同意|非常同意",
    "very negative|negative|neutral|positive|very positive",
    "sehr negativ|negativ|eher negativ|neutral|eher positiv|positiv|sehr positiv",
    "very easy|easy|medium|moderate|hard|difficult|very hard|very difficult",
    "stimme überhaupt nicht zu|stimme gar nicht zu|stimme nicht zu|stimme eher nicht "
    "zu|teils/teils|"
    "weder noch|neutral|stimme eher zu|stimme zu|stimme voll zu|stimme voll und ganz zu",
    "totalmente en desacuerdo|muy en desacuerdo|en desacuerdo|ni de acuerdo ni en desacuerdo|"
    "neutral|de acuerdo|muy de acuerdo|totalmente de acuerdo",
)
_OF_DEGREE = set_of("never always medium moderate")
_NUMBERED = r"^-?\d+(\s*[-–:=.)(]\s*| )|\)$"
_BAND = (
    r"(?:(?P<under>[<≤]=?|under|less than|up to)|[>≥]=?|over|more than)? ?(?P<low>\d+(?:\.\d+)?)%?"
    r"(?: ?(?:-|to) ?(?P<high>\d+(?:\.\d+)?))? ?[%+]{0,2}(?P<unit>(?: ?[a-z]+){0,3})"
)
_NO_OPINION = (
    r"(i )?(do ?n[o']?t know|not applicable|n/a|no opinion|not sure|unsure|unknown|no answer|skip"
    r"|(can ?not|can't|unable to) (tell|say|judge|decide|rate|answer|assess|determine)"
    r"|prefer not to \w+)"
)
_SAMPLE = 50_000  # answers
_MOST_RATIO = 0.9  # of disagreement on the scale to disagreement in name, each over chance
_HINTING_RATIO = 0.6
_AS_BY_CHANCE = 0.8  # disagreement in name


def is_named_rating(names: Iterable[str]) -> bool:
    return all(is_mark(name) or not _RATED.isdisjoint(words(name)) for name in names)


def is_middle(label: str) -> bool:
    return bool(re.fullmatch(_MIDDLE, fold(label)))


def is_no_opinion(label: str) -> bool:
    return bool(re.fullmatch(_NO_OPINION, fold(label).strip("0123456789 -:=.()")))


def worded_order(labels: Sequence[str], is_ordered: bool = False) -> tuple[str, ...]:
    """The labels from lowest to highest, if they are one of the usual worded scales."""
    if not 3 <= len(labels) <= 16:
        return ()
    plain = [" ".join(re.sub(_NUMBERED, "", fold(own)).replace("_", " ").split()) for own in labels]
    ladders = ([*own.split("|")] for own in _LADDERS)
    places: Sequence[float | None] = next(
        ([own.index(word) for word in plain] for own in ladders if {*plain} <= {*own}), []
    )
    # Three words without a degree, as good, fair and bad, are as often classes.
    has_degree = is_ordered or any(" " in word or word in _OF_DEGREE for word in plain)
    if len(places) == 3 and not has_degree:
        places = []
    places = (
        places
        or _by_letters(plain)
        or _by_degree(plain)
        or _by_bands(labels)
        or _by_anchors(labels)
    )
    if None in places or len(set(places)) < len(labels):
        return ()
    return tuple(label for _, label in sorted(zip(places, labels, strict=True)))


def mirrored(order: tuple[str, ...]) -> tuple[str, ...]:
    """With the points that nobody chose, where the scale is one that has two equal sides."""
    sides = [label for label in order if not is_middle(label)]
    poles = [re.search(rf"(?i)\b({'|'.join(_POLES)})\b", label) for label in sides]
    if not all(poles) or any(grade(label) is not None for label in order):
        return order
    if len(sides) == len(order) and len({fold(pole[0]) for pole in poles if pole}) < 2:
        return order
    points = {fold(label): label for label in (*map(_opposite, filter(None, poles)), *order)}
    whole = worded_order([*points.values()])
    is_inner = order in (whole[: len(order)], whole[-len(order) :])
    return whole if is_inner or (len(sides) < len(order) and len(sides) > 4 and whole) else order


def _opposite(pole: re.Match[str]) -> str:
    word = _POLES[fold(pole[0])]
    word = word.upper() if pole[0].isupper() else word.title() if pole[0].istitle() else word
    return pole.string.replace(pole[0], word)


def _by_degree(labels: Sequence[str]) -> list[float | None]:
    """As "strongly disagree" to "strongly agree": one quality or its opposite, to some degree."""
    found = {}
    for label in labels:
        if not is_middle(label):
            degree = max(
                (d for d in _DEGREES if re.search(rf"^{d} | {d}$", label)), key=len, default=""
            )
            found[label] = _DEGREES[degree], label.removeprefix(degree).removesuffix(degree).strip()
    stems = {stem for _, stem in found.values()}
    quality = min({_OPPOSITES.get(stem, stem) for stem in stems}, key=len, default="")
    negated = {f"{prefix}{quality}" for prefix in ("dis", "un", "in", "im", "ir", "not ", "non-")}
    opposite = {stem for stem in stems if stem in negated or _OPPOSITES.get(stem) == quality}
    if stems - opposite - {quality} or {degree for degree, _ in found.values()} == {_DEGREES[""]}:
        return []
    side = {
        label: (-1 if stem in opposite else 1) * degree for label, (degree, stem) in found.items()
    }
    return [side.get(label, 0.25 if opposite else 2.5) for label in labels]


def _by_letters(labels: Sequence[str]) -> list[float]:
    """As C, B-, B+ and A. Without a sign, letters are as often the names of options."""
    found = [re.fullmatch(r"([a-f]) ?(?:([+*])|([-−–]))?", label) for label in labels]
    places = [-ord(own[1]) + (bool(own[2]) - bool(own[3])) / 3 for own in found if own]
    are_grades = all(found) and {len(label) > 1 for label in labels} == {True, False}
    # Two letters may be sides, where B+ is the furthest from A+.
    return places if are_grades and len({label[0] for label in labels}) > 2 else []


def _by_bands(labels: Sequence[str]) -> list[float]:
    """As "under 18", "18-39" and "40+": ranges that follow one another."""
    found = [re.fullmatch(_BAND, fold(label)) for label in labels]
    bands = [
        (-inf if own["under"] else float(own["low"]), float(own["high"] or own["low"]))
        for own in found
        if own
    ]
    ends = [end for band in sorted(bands) for end in band]
    are_ranges = sum(bool(own and own["high"]) for own in found) >= (len(labels) - 1) // 2
    units = {
        re.sub(r"(or|and) \w+$|s\b| ", "", own["unit"].strip())
        for own in found
        if own and (own["unit"] or own["high"])
    }
    joints = [low - high <= 1 for high, low in zip(ends[1::2], ends[2::2], strict=False)]
    are_joined = ends == sorted(ends) and sum(joints) >= len(joints) / 2
    is_scale = all(found) and len(units) < 2 and are_ranges and are_joined
    return [float(sorted(bands).index(band)) for band in bands] if is_scale else []


def _by_anchors(labels: Sequence[str]) -> list[float | None]:
    """As "1 - not at all", "2", "3", "4 - very": words at the ends only."""
    places = [number(re.split(r"\s*[-–:=)(]\s*\D|\s", label)[0]) for label in labels]
    worded = sum(number(label) is None for label in labels)
    return places if 2 <= worded <= 3 and worded < len(labels) else []


def shows_order(answers: Column, items: Column) -> bool:
    """Whether people who differ on whole numbers tend, beyond chance, to differ by little."""
    ratio, margin, _ = _disagreement(answers, items)
    return ratio < min(_MOST_RATIO, 1 - margin)


def may_be_ordered(question: str, answers: Column, items: Column, who: Column) -> bool:
    """Whether the name or the data show an order, or the data cannot rule out one they hint at."""
    ratio, margin, in_name = _disagreement(answers, items, who)
    if is_degree(question):
        return ratio > 0  # where nobody differs, the level changes nothing
    if in_name > _AS_BY_CHANCE:  # ratings that seldom match can hint at little
        return ratio < _MOST_RATIO + margin
    hinting = _HINTING_RATIO * (answers.n_distinct > 3)  # of three, most slips are near by chance
    return 0 < ratio < min(_MOST_RATIO, max(hinting, 1 - margin))


def _disagreement(
    answers: Column, items: Column, who: Column | None = None
) -> tuple[float, float, float]:
    """The ratio of that on the scale to that in name, its margin, and that in name."""
    kept = items.codes % (len(items) // _SAMPLE + 1) == 0
    values = np.array([number(cell) for cell in answers.values], dtype=np.float64)[answers.codes]
    kept &= ~np.isnan(values)
    item, values = items.codes[kept], values[kept]
    in_name, on_scale = (1 - agreement(item, values, numeric) for numeric in (False, True))
    if who is not None and on_scale > _MOST_RATIO * in_name:  # a harsh rater can hide the order
        person = who.codes[kept]
        usual = np.bincount(person, values) / np.bincount(person).clip(1)
        on_scale = min(on_scale, 1 - agreement(item, values - usual[person], True))
    seen = np.zeros(len(items.values))
    seen[item] = values
    disputed = n_distinct(item[values != seen[item]])
    # Squared distances vary by about 0.8 of their mean, which gives a one-sided test at 5%.
    return on_scale / max(in_name, 1e-9), 1.64 * 0.8 / max(disputed, 1e-9) ** 0.5, in_name
