"""What people call their columns and files."""

import re
from functools import lru_cache

from howsure.data.cells import fold


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ID = _set("id ids idx no nr num number name key uid uuid 번호")
_ITEM = _set("""item task unit instance example sample case subject stimulus doc document record
    article post tweet pair segment object entry datum data hit patient 문항 항목
    dokument artikel documento 样本""")
_COUNTER = _set("id idx no nr num number key uid uuid index row ref identifier 번호 unnamed")
_ANNOTATOR = _set("""annotator rater coder worker judge labeler labeller performer observer reviewer
    grader assessor evaluator contributor turker scorer tagger annotatedby labeledby labelledby
    codedby ratedby completedby kodierer codierer annotateur codeur anotador codificador 평가자
    작업자 주석자 코더 beurteiler bewerter évaluateur evaluador avaliador 标注者 разметчик""")
# These name an annotator in one file, and a text's author or a study's subject in another.
_PERSON = _set("""user username participant respondent person expert reader student volunteer who
    email emailaddress name initials author voter prolific prolificpid createdby ann model""")
_WHO = _set("email code initials username")
_LABEL = _set("""label labels annotation annotations answer answers rating ratings judgment
    judgement judgments judgements vote votes choice choices value score code class category
    response decision verdict grade tag result coding 라벨 레이블 평가""")
_SUBJECT = _set("sentiment stance polarity emotion tone toxicity relevance diagnosis intent")
_TEXT = _set("""text sentence content body message utterance prompt passage tweet post review
    headline title premise hypothesis context question response statement description input
    tokens caption url image img audio video file filename path word 텍스트 문장""")
_QUESTION = _set("""question variable aspect dimension criterion criteria attribute measure metric
    schema construct var feature""")
SURE_GOLD = _set("gold gt truth groundtruth goldstandard ground")
_GOLD = SURE_GOLD | _set("true correct expected reference")
_AGGREGATE = _set("""majority consensus final adjudicated adjudication merged combined aggregate
    aggregated resolved reconciled agreed agreement agree disagree disagreement diff match mean
    average avg median sum total std variance hard soft pred predicted prediction
    suggestion unanimous mehrheit konsens übereinstimmung majorité mayoría consenso 최종 합의""")
_FILLERS = _set("all both is full n percent pct after by discussion")  # as in all_agree
_BOOKKEEPING = _set("""time timestamp date datetime duration seconds secs comment comments note
    notes remark remarks feedback confidence conf certainty rationale reason explanation
    justification status ip spent taken elapsed latency gain wanted assignedto timems
    sd why zeitstempel bemerkung bemerkungen anmerkung kommentar commentaire comentario 비고""")
_GROUP = _set("""source batch round attempt version split lang language domain genre group year
    month week day condition dataset corpus subset fold wave country outlet length age gender
    page sex wordcount nwords numwords ntokens textlength""")
_PROPERTY = _set("topic type kind difficulty section site level set theme")
# File and sheet names.
GENERIC = _LABEL | _set("""annotated instances user state export exported data sheet tabelle
    feuil hoja pasted results output project untitled book table copy of""")
GOLD_FILES = _GOLD | _set("key audit known control controls solution solutions")
AGGREGATE_FILES = _set("final merged combined consensus adjudicated majority aggregated all master")
ASIDE_FILES = _set("""readme instruction instructions codebook guideline guidelines legend notes
    summary config configuration settings log logs manifest package license requirements""")
_TEXTS = (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson")
SUFFIXES = (*_TEXTS, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".zip", ".gz")

_COPY = re.compile(r"( \(\d+\)| - copy| copy( \d+)?)+$", re.IGNORECASE)
_TOKEN = re.compile(r"[A-Z]+(?![a-zà-ÿ])|[A-Z]?[^\W\dA-Z_]+|\d+")


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`WorkerId`, `worker_id` and `Worker ID` are all ("worker", "id")."""
    return tuple(map(fold, _TOKEN.findall(name)))


@lru_cache(maxsize=4096)
def role(name: str) -> str | None:
    """What a column's name suggests. The cells have the last word.

    `item`, `id` (of something), `annotator`, `person` (perhaps an annotator), `member` (one
    annotator's column, as `rater2`), `label`, `subject` (a named question), `text`, `question`,
    `gold`, `aggregate`, `bookkeeping`, `group`, or `property` (of the item, or a question).
    """
    parts = words(name)
    if not parts or len(parts) > 4:
        return None
    whole, last = "".join(parts), parts[-1]
    core = "".join(part for part in parts if part not in _ID) or whole
    cores = {core, core.removesuffix("id"), core.removesuffix("name")}
    named = [part for part in parts if not part.isdigit()] or [""]
    summary = [part for part in parts if part not in _FILLERS] or [""]
    is_id = last in _ID - {"name"} or parts[0] == "id" or core.removesuffix("id") in _ITEM
    # As created_at and rt_ms, but not tone_MS.
    is_time = parts[1:] in (("at",), ("ms",)) and (name.isupper() or last.upper() not in name)
    tests = {
        "annotator": cores & _ANNOTATOR or (parts[0] in _ANNOTATOR and last in _WHO),
        "person": cores & _PERSON,
        "item": cores & _ITEM and (whole not in _TEXT),
        "bookkeeping": {last, whole} & _BOOKKEEPING or is_time,
        "question": cores & _QUESTION and not is_id and whole != "question",
        "gold": core in _GOLD
        or (parts[0] in _GOLD and last in _LABEL | _SUBJECT)
        or ({parts[0], last} & SURE_GOLD and parts[0] not in ("is", "has") and not is_id),
        "aggregate": summary[0] in _AGGREGATE and {*summary} <= _AGGREGATE | _LABEL | _SUBJECT,
        "label": whole in _LABEL - {"response"}
        or (core in _LABEL and last == "name")
        or (parts[0] in _ANNOTATOR and "".join(parts[1:]) in _LABEL),
        "member": named[0] in _ANNOTATOR | {"ann", "r", "expert"}
        and len(parts) > 1
        and last not in ("age", "gender", "country", "group"),
        "group": cores & _GROUP,
        "property": cores & _PROPERTY,
        "id": is_id or whole in _COUNTER or parts[0] == "unnamed",
        "subject": whole == "response" or {named[0], named[-1]} & (_LABEL - _TEXT | _SUBJECT),
        "text": named[-1] in _TEXT,
    }
    return next((kind for kind, passed in tests.items() if passed), None)


def key(name: str) -> str:
    """Equal for names that differ in case, spacing or punctuation."""
    return "".join(words(name)) or fold(name)


def is_initials(name: str) -> bool:
    return len(name) == 2 and name.isalpha() and name.isupper()


def names_column(name: str) -> bool:
    """`item` names a column, and `item7` a record."""
    return bool(role(name)) and not any(map(str.isdigit, name)) and "." not in name


def names_person(title: str) -> bool:
    """Whether a survey's question asks who is answering."""
    parts = set(words(title))
    return len(parts) <= 10 and bool(parts & (_ANNOTATOR | _PERSON - {"model", "who"} | {"id"}))


def may_name_question(name: str) -> bool:
    return role(name) == "question" or key(name) in ("question", "questionid", "task", "category")


def stem(part: str) -> str:
    """A name without its extension, or what a browser or a file manager adds to a copy."""
    is_file = part.lower().endswith(SUFFIXES)
    return _COPY.sub("", part.rpartition(".")[0] if is_file else part)


def is_aside(path: tuple[str, ...]) -> bool:
    """Whether a file or sheet is named like instructions, settings or a log."""
    return not ASIDE_FILES.isdisjoint(words(stem(path[-1]))) or path[-1].lower().endswith(".txt")
