"""What people call their columns and files. A name is a hint, and the cells have the last word."""

import itertools
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from howsure.data.cells import fold
from howsure.readers.translations import in_english


def set_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ID = set_of(
    "id ids idx ix no nr num number name key uid uuid guid index indices unique anon pid login"
)
_NUMBERS = set_of("no nr num number index idx")
_ITEM = set_of("""item task unit instance example sample case subject stimulus doc document
    record article post tweet pair segment object entry datum data hit patient story dialog
    dialogue conversation product""")
_COUNTER = _ID - {"name", "unique", "anon", "login"} | set_of(
    "row ref identifier unnamed pmid doi qid sid sno"
)
_ANNOTATOR = set_of("""annotator rater coder worker judge labeler labeller performer
    observer reviewer grader assessor evaluator contributor turker scorer tagger
    screener appraiser panelist panellist taster annotatedby labeledby labelledby codedby
    ratedby completedby""")
# These name an annotator in one file, and a text's author or a study's subject in another.
_PERSON = set_of("""user username participant respondent person expert reader student
    volunteer who email emailaddress name initials author voter prolific mturk
    createdby ann human doctor radiologist rad pathologist clinician teacher listener
    resident attending physician surgeon nurse marker examiner sub subj ppt resp consumer""")
TITLES = set_of("dr prof")
_MEMBER = (
    _ANNOTATOR
    | _PERSON - set_of("name author email who")
    | set_of("r annot anno obs eval")
    | TITLES
)
_LABEL = set_of("""label labels annotation annotations answer answers rating ratings judgment
    judgement judgments judgements vote votes choice choices value score scores code class category
    response responses decision verdict grade tag result coding winner preference""")
# Things that are asked about an item, and so no people.
_SUBJECT = set_of("""sentiment stance polarity emotion tone toxicity toxic relevance relevant
    diagnosis intent fluency coherence consistency adequacy accuracy clarity quality readability
    grammar correctness helpfulness informativeness naturalness factuality valence arousal
    offensive hate sarcasm irony humor included""")
_TEXT = set_of("""text sentence content body message utterance prompt passage tweet post review
    headline title premise hypothesis context question statement description input output summary
    completion reply translation continuation
    abstract claim tokens caption url image img audio wav video file filename filepath path word""")
_QUESTION = set_of("""question variable aspect dimension criterion criteria attribute measure metric
    schema construct var feature""")
_PART = set_of(
    "system sys model condition cond turn variant method algorithm team provider engine left right"
)
SURE_GOLD = set_of("gold gt truth groundtruth goldstandard ground")
_GOLD = SURE_GOLD | set_of("true correct expected reference")
_SURE_AGGREGATE = set_of("""majority maj consensus adjudicated adjudication aggregate aggregated
    reconciled""")
MEANS = set_of("mean average avg median")
_AGGREGATE = (
    _SURE_AGGREGATE
    | MEANS
    | set_of("""final merged combined resolved agreed agreement disagreement
    diff difference delta match sum total std variance hard soft pred predicted prediction
    suggestion unanimous plurality zscore normalized normalised standardized standardised""")
)
_FILLERS = set_of("all both is full n percent pct after by discussion abs count")  # as in all_agree
_TIME = set_of("timestamp datetime time date")
_DURATION = set_of("""duration seconds secs msec msecs millis milliseconds spent taken elapsed
    latency rt leadtime responsetime""")
COMMENT = set_of("""comment comments memo note notes remark remarks feedback rationale reason
    reasoning explanation justification why""")
_BOOKKEEPING = COMMENT | set_of("""confidence conf certainty status ip sd device browser trust
    clicks plays replays order position trial session assignment attempt error temperature""")
# How a study was run. Unlike other facts, these are never what annotators are asked.
DESIGN = set_of("batch block round version split fold wave week day dataset corpus subset")
_FACT = DESIGN | set_of("""source lang language domain genre year month country outlet length page
    wordcount nwords numwords ntokens textlength topic type kind difficulty section site level set
    theme group region city age gender sex education nationality ethnicity race occupation""")
MODELS = set_of("""gpt chatgpt llm llama claude gemini gemma mistral mixtral qwen deepseek bert
    roberta openai sonnet opus haiku""")
GIVEN_NAMES = set_of("""aaron adam ahmed aisha alex alexander ali alice amy ana andrea andrew anna
    anne antonio ben beth bob carla carlos carol catherine charlie chen cho chris christian claire
    dan daniel dave david diana elena eli elizabeth emily emma eric eva eve fatima felix francesca
    george hannah hans helen henry ian ivan jack james jan jane jason jean jennifer jessica jim joe
    john jorge jose josh juan julia karen kate katie kevin kim laura lea lee leo li lin linda lisa
    liu lucas lucy luis luke marco maria marie martin mary matt matthew mei michael michelle mike
    mohammed nick nina olga oliver omar paul pedro peter priya rachel rahul raj rebecca richard
    robert ryan sam sara sarah simon sofia sophie stefan steve susan thomas tim tom victor wang wei
    william yuki zhang zoe""")
# File and sheet names.
GENERIC = _LABEL | set_of("""annotated instances user state export exported data sheet tabelle
    feuil hoja pasted results output project untitled book table copy of""")
GOLD_FILES = _GOLD | set_of("key audit known control controls solution solutions")
SURE_MERGED = _SURE_AGGREGATE | set_of("merged combined")
AGGREGATE_FILES = SURE_MERGED | set_of("final all master")
_NEWER = set_of("""final new revised updated corrected fixed redo latest edited done recheck retest
    again resent after post correction corrections fixes""")
_OLDER = set_of("""old backup bak archive archived raw draft initial original orig pilot wip
    inprogress before pre""")
AGES = _NEWER | _OLDER
ASIDE_FILES = set_of("""readme instruction instructions codebook guideline guidelines legend notes
    summary config configuration settings log logs manifest package license requirements""")
_TEXTS = (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson")
SUFFIXES = (*_TEXTS, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".zip", ".gz")

_COPY = re.compile(r"( \(\d+\)| - copy| copy( \d+)?)+$", re.IGNORECASE)
_TURKER = re.compile(r"A(?=.*\d)[A-Z0-9]{11,}")
_TOKEN = re.compile(r"[A-Z]+(?![a-zà-ÿ])|[A-Z]?[^\W\dA-Z_]+|\d+")
_QUALITY = r"\w{4,}(ity|ness|ency|acy|ence|ance|heit|keit|idad|encia|ité|ость)|\w+[性度성]"
_ABSTRACT_NOUN = (
    r"\w{3,}(ity|ness|ency|acy|ence|ance|tion|sion|ment|ism|ive|ful|able|ous|heit|keit)"
)


@lru_cache(maxsize=2**15)
def words(name: str) -> tuple[str, ...]:
    """`WorkerId`, `worker_id`, `Worker ID` and `작업자ID` all end in "id", after an annotator."""
    return tuple(word for own in own_words(name) for word in in_english(own))


def own_words(name: str) -> list[str]:
    """In their own language."""
    return [fold(word) for word in _TOKEN.findall(name)]


@lru_cache(maxsize=2**15)
def hint(name: str) -> str | None:
    """The role that a column's name suggests.

    `item`; `id`, of something; `part` of an item's id, as the system that wrote it; `annotator`;
    `person`, who may be one; `member`, one annotator's column; `label`; `subject`, a named
    question; `question`, which says what a row answers; `text`; `gold`; `aggregate`, made from the
    votes; `time`; `duration`; `bookkeeping`; and `fact`, about an item or an annotator.
    """
    parts, inner = tuple(own for own in words(name) if own != "your"), name.rpartition(".")[2]
    if _TURKER.fullmatch(name):  # whose letters spell words only by chance
        return None
    if inner != name and hint(inner) == "annotator":  # as annotations.worker_id
        return "annotator"
    if not _SURE_AGGREGATE.isdisjoint(parts) and len(parts) <= 6:
        return "aggregate"
    if not parts or len(parts) > 4:
        return None
    if len(parts) == 2 and parts[0] == "id" and parts[1] in COMMENT:  # as in id_comentario
        parts = parts[::-1]
    if parts[-1] in MEANS and "is" not in parts and "?" not in name:  # as "Human (mean)"
        return "aggregate"
    whole, first, last = "".join(parts), parts[0], parts[-1]
    core = "".join(part for part in parts if part not in _ID) or whole
    cores = {core, core.removesuffix("id"), core.removesuffix("name")}
    is_count = (
        first in ("n", "num", "number", "no", "total", "cached", "input", "output") and parts[1:]
    )
    cores |= set() if is_count else {core.removesuffix("s")} & _ANNOTATOR
    named = [part for part in parts if not part.isdigit() and len(part) > 1] or [""]
    summary = [part for part in parts if part not in _FILLERS] or [""]
    is_id = last in _COUNTER - {"row", "ref"} or first == "id" or core.removesuffix("id") in _ITEM
    # As created_at and rt_ms, but not tone_MS.
    unit = last if len(parts) > 1 and (name.isupper() or last.upper() not in name) else ""
    is_numbered = any(map(str.isdigit, parts))
    tests = {
        "annotator": cores & _ANNOTATOR
        or (first in _ANNOTATOR and last in _PERSON | {"code"} and not is_numbered),
        "person": cores & _PERSON,
        "item": cores & _ITEM and whole not in _TEXT,
        "duration": {last, whole} & _DURATION
        or unit == "ms"
        or (first in ("duration", "time") and last.startswith(("millis", "minute")))
        or whole in ("secondstolabel", "secondstocreate", "secondstoreview")
        or parts == ("duration", "min"),
        "time": last in _TIME or unit == "at",
        "bookkeeping": {named[-1], whole} & _BOOKKEEPING
        or (first in COMMENT | {"conf", "confidence"} and last not in _TEXT and not is_id)
        or (name.startswith("_") and not is_id)
        or re.search(r"\.this(Rep|Trial)?N$", name)  # PsychoPy's counters
        or (last == "check" and not {"attn", "attention"}.isdisjoint(parts))
        or (len(parts) == 2 and first in _BOOKKEEPING - COMMENT and last in _NUMBERS)
        or (
            is_count and last[-1:] == "s" and {last, last[:-1]} & (_LABEL | _ANNOTATOR | {"token"})
        ),
        "question": cores & _QUESTION and core != "question",
        "gold": core in _GOLD
        or (first in _GOLD and last in _LABEL | _SUBJECT)
        or ({first, last} & SURE_GOLD and first not in ("is", "has") and not is_id),
        "aggregate": (
            {summary[0], summary[-1]} & _AGGREGATE and {*summary} <= _AGGREGATE | _LABEL | _SUBJECT
        )
        or first in ("final", "mean", "avg")
        or (summary != [*parts] and summary in (["agree"], [""]) and len(parts) > 1),
        "label": whole in _LABEL - {"response"}
        or (core in _LABEL and last == "name")
        or (first in _ANNOTATOR and "".join(parts[1:]) in _LABEL),
        "member": len(parts) > 1 and _names_member(parts) and last not in _FACT and not is_id,
        "part": cores & _PART or (named[0] in _PART and len(named) == 1),
        "fact": cores & _FACT
        or last in ("set", "split", "batch")
        or (first in _MEMBER and last in _FACT),
        "id": is_id or whole in _COUNTER or first == "unnamed",
        "subject": whole == "response" or {named[0], named[-1]} & (_LABEL | _SUBJECT),
        "text": named[-1] in _TEXT or core in _TEXT,
    }
    return next((kind for kind, passed in tests.items() if passed), None)


def _names_member(parts: tuple[str, ...]) -> bool:
    """As rater2, coder_tone and "tone (expert 1)"."""
    numbered = [word for word, mark in itertools.pairwise(parts) if len(mark) <= 2]
    return parts[0] in _MEMBER or not (_MEMBER - {"r"}).isdisjoint([*numbered, parts[-1]])


def begins_as_item(name: str) -> bool:
    return not _ITEM.isdisjoint(words(name)[:1])


def ends_as_item(name: str) -> bool:
    """As rating_stimulus, which is no rating, and label_task, which is a label."""
    return not (_ITEM | _PART).isdisjoint(words(name)[-1:])


@lru_cache(maxsize=2**15)
def is_person(name: str) -> bool:
    """Whether a header, a file's name or a value plainly stands for a person or a model."""
    parts = words(name)
    is_known = not (_MEMBER - {"r"} | MODELS | GIVEN_NAMES).isdisjoint(parts)
    is_known |= "".join(parts[:2]) in MODELS  # as DeepSeek
    return (is_known and len(parts) <= 6) or bool(
        re.fullmatch(r"\S+@\S+", name) or _TURKER.fullmatch(name)
    )


def names_model(name: str) -> bool:
    return not MODELS.isdisjoint(words(name))


def is_comment(name: str) -> bool:
    return not COMMENT.isdisjoint(words(name))


def is_degree(name: str) -> bool:
    """Whether a name reads like a quality that things have more or less of, as relevance."""
    return any(re.fullmatch(_QUALITY, word) for word in words(name))


def is_count(name: str) -> bool:
    """As n_yes and votes_3, and unlike n_annotators."""
    first, *rest = words(name) or ("",)
    return (
        first in ("n", "count", "votes")
        and bool(rest)
        and hint(name) not in ("bookkeeping", "aggregate")
    )


def is_full_name(name: str) -> bool:
    """As Sarah Gold, who is no gold."""
    return bool(re.fullmatch("[A-Z][a-z]+ [A-Z][a-z]+", name)) and words(name)[0] in GIVEN_NAMES


def is_initials(name: str) -> bool:
    """As JK, or R2 and W31: people, more often than not."""
    return bool(re.fullmatch(r"[A-Z]\.?[A-Z]\.?|[AEHJPRUWaehjpruw][ _-]?[0-9]+|[0-9]+", name))


@lru_cache(maxsize=2**15)
def is_subject(name: str) -> bool:
    """Whether a name reads like something that is asked."""
    parts = words(name)
    asks = "?" in name or parts[:1] in (("is",), ("has",), ("q",), ("v",), ("var",), ("question",))
    return asks or any(word in _SUBJECT or re.fullmatch(_ABSTRACT_NOUN, word) for word in parts)


@lru_cache(maxsize=2**15)
def key(name: str) -> str:
    """Equal for names that differ in case, spacing or punctuation."""
    return "".join(own_words(name)) or fold(name)


def is_called(name: str, *english: str) -> bool:
    """Whether it is one of these, each written without spaces, in any language that is known."""
    return "".join(words(name)) in english


def is_mark(name: str) -> bool:
    """Over numbers, "Note" is a mark in French and German, and no remark."""
    return bool(re.fullmatch(r"note( finale| globale)?[ _(]*((sur|/)[ _]?\d+\)?)?", fold(name)))


def names_column(name: str) -> bool:
    """`item` names a column, and `item7` a record."""
    return bool(hint(name)) and not any(map(str.isdigit, name)) and "." not in name


def asks_who(title: str) -> bool:
    """Whether a survey's question asks who is answering."""
    parts = set(words(title))
    return len(parts) <= 10 and bool(parts & (_ANNOTATOR | _PERSON - {"who", "human"} | {"id"}))


def matching(wanted: str, questions: Sequence[str]) -> list[str]:
    """The question of this name, or else those whose names contain it."""
    same = [q for q in questions if q == wanted] or [
        q for q in questions if fold(q) == fold(wanted)
    ]
    return same or [question for question in questions if fold(wanted) in fold(question)]


def stem(part: str) -> str:
    """A name without its extension, or what a browser or a file manager adds to a copy."""
    is_file = part.lower().endswith(SUFFIXES)
    return _COPY.sub("", part.rpartition(".")[0] if is_file else part)


def is_aside(path: tuple[str, ...]) -> bool:
    """Whether a file or sheet is named like instructions, settings or a log."""
    return not ASIDE_FILES.isdisjoint(words(stem(path[-1]))) or path[-1].lower().endswith(".txt")


def age(path: Iterable[str]) -> int:
    """Lower for a file or folder that is called old, and higher for one that is called new."""
    return sum((word in _NEWER) - (word in _OLDER) for part in path for word in words(part))
