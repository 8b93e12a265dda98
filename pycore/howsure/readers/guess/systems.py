"""Headers that name the systems whose outputs were judged, as bart_fluency and t5_fluency."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from howsure.data.cells import fold
from howsure.readers import names
from howsure.readers.guess.profile import Profile, remembered
from howsure.readers.guess.scales import by_scale
from howsure.readers.plan import Names
from howsure.readers.unfold import SYSTEM, split_by_system

_KNOWN = names.MODELS | names.set_of("""system sys model baseline ours proposed bart mbart pegasus
    falcon vicuna alpaca flan deepl google nllb marian tacotron fastspeech vits whisper sdxl dalle
    midjourney""")
_NO_SYSTEMS = ("label", "subject", "text")
_PARTS_OF_AN_ITEM = {"text", "item", "fact", "input"}  # as a headline and its article
_PIECE = re.compile(r"[^\W_]+")
_MOST_PIECES = 8  # of a header; more make a survey's sentence
_MOST_COLUMNS = 300


@remembered
def systems_in(table: Profile) -> Names:
    """What sets apart headers that are otherwise equal, if it is named like systems or each has a
    text of its own."""
    if table.outer:
        return systems_in(table.outer)
    if SYSTEM in table.sheet or len(table.columns) > _MOST_COLUMNS:
        return ()
    texts = [n for n in table if table.is_prose(n) and not names.is_comment(n)]
    if not (texts[1:] or any(map(_is_known, table))):
        return ()
    columns = defaultdict[tuple[str, str], dict[str, str]](dict)
    for name in table:
        is_list = table[name].values[-1].startswith("[")
        # Beside systems, the "reference" or the "gold" is one more of them.
        is_answered = is_list or name in table.answer_like() or table.hint(name) == "gold"
        if is_answered and name not in texts:
            for before, middle, after in _spans(name):
                columns[before, after][name] = middle
    found = [
        systems
        for alike in columns.values()
        if len(alike) > 1
        for pool in by_scale({name: table.scale(name) for name in alike})
        if pool[1:] and _are_systems(systems := tuple(alike[name] for name in pool), texts)
    ]
    # "Model A" and not just "A", but "bart" and not "bart_fluency".
    spread = {own: len(split_by_system(table, own)) for own in found}
    return max(found, key=lambda own: (spread[own], -len(own), len("".join(own))), default=())


def _spans(header: str) -> Iterator[tuple[str, str, str]]:
    """Each run of whole words, between what stands before and after it."""
    pieces = list(_PIECE.finditer(header))
    if len(pieces) > _MOST_PIECES:
        return
    for first, last in combinations(range(len(pieces) + 1), 2):
        start, end = pieces[first].start(), pieces[last - 1].end()
        if (middle := header[start:end]).count("(") == middle.count(")"):
            yield header[:start], middle, header[end:]


def _is_known(name: str) -> bool:
    return not _KNOWN.isdisjoint(names.words(name)) or bool(re.search(r"(?i)\bt5\b", name))


def _telling(systems: Names) -> Names:
    """Without the words that all share, as in model_correct, unless just a mark would be left."""
    each = [names.words(own) for own in systems]
    rests = tuple(" ".join(w for w in own if not all(w in them for them in each)) for own in each)
    return rests if all(re.search(r"(?<!\d)[^\W\d]{3}", own) for own in rests) else systems


def _are_systems(systems: Names, texts: list[str]) -> bool:
    asked = sum(names.is_subject(own) or names.hint(own) in _NO_SYSTEMS for own in systems)
    hints = {*map(names.hint, systems)}
    if asked > len(systems) / 2 or "label" in hints:  # beside a label, models' columns predict it
        return False
    if len({fold(own) for own in systems}) < len(systems):
        return False
    if sum(map(_is_known, _telling(systems))) >= max(2, len(systems) / 2):
        return True
    if hints & _PARTS_OF_AN_ITEM:
        return False
    # A mere number or letter is a place on the sheet, where systems may have been shuffled.
    are_places = len({re.sub(r"\d+|\b\w\b|_\w$", "", own) for own in systems}) == 1
    shown = split_by_system(texts, systems).values()
    have_outputs = {
        own for own, rest in shown if not rest or names.hint(rest) in ("text", "subject")
    }
    are_people = all(map(names.is_person, systems)) and not any(map(_is_known, systems))
    return len(have_outputs) == len(systems) and not (are_places or are_people)
