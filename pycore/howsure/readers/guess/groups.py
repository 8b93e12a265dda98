"""Headers that say which question a column answers: grids such as tone_A, and surveys' wording."""

import re
from collections import Counter, defaultdict

from howsure.readers import names
from howsure.readers.guess.columns import AGREEMENT, CLEAR_AGREEMENT, Columns, Doubt
from howsure.readers.guess.derived import is_total
from howsure.readers.guess.profile import Profile, is_free_text, remembered
from howsure.readers.guess.scales import agreement_across, by_scale, is_numeric
from howsure.readers.headers import pieces
from howsure.readers.plan import PLAIN_QUESTION, Groups, Names

NEVER_ASKED = ("bookkeeping", "time", "duration", "id")
_MOST_CHECKED = 30  # questions
_BOUNDARY = r"[\s_.:/|(\[-]+|(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[^\W\d_])|(?<=[^\W\d_])(?=\d)"
_ASIDE = r"(?i)\b(consent|i agree to|take part|participate|any (other )?comments?)\b"


@remembered
def grids(table: Profile, columns: Names) -> list[Groups]:
    """Where headers cross two sets of names: the columns under each set, as if it were asked."""
    cuts = {name: _cuts(name) for name in columns if table.sheet.titles.get(name)}
    if not any(re.search(r"(?<!\d)\d(?!\d)|\d0|0\d", name) for name in cuts):  # J11, J12, J21, J22
        cuts |= {n: [*cuts[n], (n[:-1], n[-1])] for n in cuts if re.fullmatch(r"\D+\d\d", n)}
    # The first of its kind may be bare, as tone beside tone2, tone.1 or "tone (2)".
    stems = {left for possible in cuts.values() for left, _ in possible}
    cuts |= {name: [(name, PLAIN_QUESTION)] for name in cuts if name in stems}
    lefts, rights = defaultdict(set), defaultdict(set)
    for left, right in (cut for possible in cuts.values() for cut in possible):
        lefts[left].add(right)
        rights[right].add(left)
    pairs = {}
    for name, possible in cuts.items():
        sizes = {cut: (len(lefts[cut[0]]), len(rights[cut[1]])) for cut in possible}
        if crossing := [cut for cut in possible if min(sizes[cut]) > 1]:
            pairs[name] = max(crossing, key=lambda cut: sizes[cut][0] * sizes[cut][1])
    sides = [dict.fromkeys(side) for side in zip(*pairs.values(), strict=True)]
    if len(pairs) < 4 or len(pairs) < 0.6 * len(sides[0]) * len(sides[1]):
        return []
    if all(names.hint(part) in ("annotator", "person") for part in sides[0]):
        return []  # as expert1, expert2, student1, student2
    return [
        tuple(
            (part, tuple(name for name in pairs if pairs[name][side] == part))
            for part in sides[side]
        )
        for side in (0, 1)
    ]


@remembered
def grid_questions(table: Profile, grid: Groups) -> Columns:
    """Those of a grid's names that may be questions: no totals, and no times or the like."""
    groups = {name: own for name, own in grid if names.hint(name) not in NEVER_ASKED}
    found: Columns = dict.fromkeys(groups)
    if not 1 < len(groups) <= _MOST_CHECKED:
        return found
    agreed = {name: agreement_across(*table.matrix(own)) for name, own in groups.items()}
    for place, (name, own) in enumerate(groups.items()):
        before = [other for other in [*groups.values()][:place] if len(other) == len(own)]
        scale, hint = table.pooled_scale(own), names.hint(name)
        is_reading = is_numeric(scale) and len(scale) > 20 and not (hint or names.is_subject(name))
        if before and is_total(table, own[0], [other[0] for other in before]):
            found[name] = Doubt(False, f'"{name}" adds up the columns before it.')
            if hint == "aggregate":
                del found[name]
        elif is_reading and agreed[name] < AGREEMENT and max(agreed.values()) > CLEAR_AGREEMENT:
            found[name] = Doubt(
                False, f'Annotators hardly agree on "{name}", so it may be no question.'
            )
    return found


@remembered
def misnamed_groups(table: Profile) -> Groups:
    """A grid's columns under a name such as Reason, which annotators agree on as on a question."""
    few = tuple(name for name in table.columns[:300] if table.has_few_labels(name))
    return tuple(
        (question, own)
        for grid in grids(table, few)
        for question, own in grid
        if names.hint(question) in NEVER_ASKED
        and agreement_across(*table.matrix(own)) > CLEAR_AGREEMENT
    )


def _cuts(name: str) -> list[tuple[str, str]]:
    cuts = ((name[: m.start()], name[m.end() :].rstrip(")]")) for m in re.finditer(_BOUNDARY, name))
    return [cut for cut in cuts if all(cut)][:10]


def is_survey(table: Profile, columns: Names) -> bool:
    """Whether the headers are sentences, or a survey tool wrote them."""
    worded = sum(table.sheet.titles.get(name, "").count(" ") > 2 for name in columns)
    return bool(table.sheet.format) or worded > max(3, len(columns) / 2)


@remembered
def survey_groups(table: Profile, columns: Names, is_chosen: bool) -> list[Groups]:
    """A column per item: the columns of each question. Two ways, if the wording allows both."""
    wording = {name: table.sheet.titles.get(name, "") for name in columns}
    if not is_chosen:
        asked = (
            name for name in columns if table[name].n_distinct and not is_free_text(table[name])
        )
        wording = {name: wording[name] for name in asked if not re.search(_ASIDE, wording[name])}
    found = (_blocks(table, _stems(wording, finely), is_chosen) for finely in (False, True))
    return [groups for groups in dict.fromkeys(found) if groups]


def _stems(wording: dict[str, str], finely: bool) -> dict[str, str]:
    """Each column's question: what its header shares with many, as against its item, with few."""
    cut = {name: pieces(text) if " " in text else [] for name, text in wording.items()}
    seen = Counter(piece for own in cut.values() for piece in set(own))
    stems = {}
    for name, own in cut.items():
        counts = [seen[piece] for piece in own] or [1]
        shared = [
            piece
            for piece, before in zip(own, ["", *own], strict=False)
            if seen[piece] > min(counts)
            and (
                seen[piece] == max(counts)
                or min(counts) > 1
                or piece.endswith("?")
                or (finely and not before.endswith(":"))
            )
        ]
        stems[name] = " ".join(shared) or wording[name] * (min(counts) > 1)
    return stems


def _blocks(table: Profile, stems: dict[str, str], is_chosen: bool) -> Groups:
    """The columns that are worded alike, and of the rest those that are answered alike."""
    by_stem = defaultdict(list)
    for name, stem in stems.items():
        by_stem[stem].append(name)
    blocks = [tuple(block) for stem, block in by_stem.items() if stem and block[1:]]
    rest = tuple(name for name in stems if not (stems[name] and by_stem[stems[name]][1:]))
    scales = [own for own in by_scale({name: table.scale(name) for name in rest}) if own[1:]]
    # A few questions about the respondent may share a scale too.
    largest = max(map(len, blocks + scales), default=0)
    scales = [scale for scale in scales if len(scale) > min(3, largest / 2)]
    if is_chosen:
        scales = [rest] * bool(rest)
    elif len(scales) == 1:
        # An item among the others still counts when its few labels happen to be its own.
        between = rest[rest.index(scales[0][0]) : rest.index(scales[0][-1]) + 1]
        few = (n for n in between if table.may_be_answers(n) and len(table.scale(n)) < 3)
        scales = [tuple(name for name in between if name in {*scales[0], *few} or len(table) < 4)]
    return tuple(
        (_called(table, block, stems[block[0]] * (block in blocks)), block)
        for block in blocks + scales
    )


def _called(table: Profile, block: Names, stem: str) -> str:
    titles = [table.sheet.titles.get(name, "") for name in block]
    if stem and len(set(titles)) == len(block) and all(stem in name for name in block):
        return stem
    span = f"{block[0]} to {block[-1]}"
    if " " in span.replace(" to ", ""):
        span = " to ".join(str(table.place[block[end]] + 1) for end in (0, -1))
        span = f"columns {span}"
    return f"{stem} ({span})" if stem else span
