"""Who the annotators are: which are machines, and how their dates are written."""

import re
from collections.abc import Sequence
from dataclasses import replace

from howsure.data.cells import fold, natural, quoted
from howsure.data.column import Column
from howsure.data.judgments import Judgments
from howsure.data.times import DATE_ORDERS, date_orders
from howsure.errors import Unmatched
from howsure.readers.guess.columns import person_in
from howsure.readers.guess.unsure import Unsure
from howsure.readers.names import hint, is_person, key, set_of, words
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.plan import AnnotatorPlan
from howsure.readers.reasons import MACHINE
from howsure.readers.reshape import Part

_MODELS = set_of("""gpt chatgpt llm openai anthropic gemini llama codellama mixtral qwen qwq
    deepseek vicuna smollm olmo glm chatglm internlm nemotron xlmr xlm deberta distilbert flan
    classifier algorithm svm cnn lstm auto xgboost textblob vader detoxify fasttext bertscore bleurt
    unieval geval""")
# These are people's names or everyday words too, so they need a size or a version.
_NAMESAKES = set_of("""claude gemma bert roberta mistral phi kimi grok falcon sonnet opus haiku
    command nova palm solar yi model o prometheus bard""")
_AI = set_of("ai ki ia")  # in English, German and the Romance languages
_VARIANTS = set_of("""mini nano flash pro turbo instruct chat it base large small medium lite
    plus max ultra preview latest sonnet opus haiku nemo thinking reasoner coder uncased cased v
    b""")
_ROLES = set_of("""judge run label labels rating score answer pred prediction annotator rater
    zero few shot cot temp t seed prompt sample o x r k a meta google microsoft mistralai hf
    eval pair pairwise single decision verdict vote class category code coding grade annotation""")
_VOCABULARY = _MODELS | _NAMESAKES | _AI | _VARIANTS | _ROLES
_SURE_SIGNS = set_of("llm gpt chatgpt")  # even among unknown words, as in llm_revised
_SIGNS = _MODELS - {"auto"} | set_of("""shot cot api prediction predictions cls clf bleu rouge
    machine automatic automated software copilot lexicon liwc erater pred preds""")
_PERSONAL = r"[A-Z0-9]{8,}|[A-Z][a-z]+ [A-Z][a-z]+"  # a worker's id, or a full name
_ALSO_PEOPLE = set_of("claude gemma bert roberta kimi nova yi") | _AI
_LATELY_MODELS = set_of("claude gemma kimi")
_ALSO_PROGRAMS = set_of("judge grader evaluator scorer")
_HARDLY_PEOPLE = set_of("sonnet opus haiku grok bard")
_BARE_VERSION = r"o[134]|4o"
_KIND_COLUMNS = set_of("kind type annotatorkind annotatortype ratertype origin annotatororigin")
_SAYS_MACHINE = dict.fromkeys(set_of("isllm isai ismodel ismachine isbot"), ("true", "yes", "1"))
_SAYS_MACHINE["ishuman"] = "false", "no", "0"
_MACHINE_KINDS = set_of("machine llm model ai tool bot automatic")
_HUB_NAME = r"\w/[\w.]+-.*\db\b"  # as tiiuae/falcon-40b
_BRAND = (
    r"(?=.*[a-z])[A-Za-z]*([A-Z]{4}|GPT|LLM|[a-z]Net(?![a-z]))[A-Za-z]*\d*"  # as FinBERT and ResNet
)
_WORD = re.compile(r"[^\W\d_]+")
_TEAM = 100  # a larger crowd has every kind of name
_FEWEST_DATED = 30  # judgments by one person; with fewer, no change is looked for


def is_model(name: str) -> bool:
    """Whether a name is plainly a model's. Claude and Gemma are people until shown otherwise."""
    parts = _WORD.findall(fold(name))
    if not parts or not _VOCABULARY.issuperset(parts):
        return False
    # A long number is a user's, unless it is a date or a size.
    numbers = re.findall(
        r"\d{3,}(?![\db])", re.sub(r"[-_ ](20\d{2,6}|[01]\d{3}|00\d)\b", "", fold(name))
    )
    if "@" in name or numbers:
        return False
    is_versioned = bool(re.search(r"\d[.-]\d|\db\b|(?<![a-z])v\d|^model.?\w$", fold(name)))
    is_versioned |= any(word in _VARIANTS - {"b", "v", "max"} for word in parts[1:])
    is_versioned &= parts[:1] != ["o"] or len(parts) > 1
    return not _MODELS.isdisjoint(parts) or (is_versioned and not _NAMESAKES.isdisjoint(parts))


def annotator_plan(
    judgments: Judgments, parts: Sequence[Part], options: ReadOptions
) -> AnnotatorPlan:
    return AnnotatorPlan(
        machines=_machines(judgments, parts, options),
        pool_machines=options.get("pool_machines") == "yes",
        independent=options.get("independent") == "yes",
        group=_group(judgments, options.get("annotator_group_column") or ""),
        date_order=options.get("date_order") or _date_order(judgments),
    )


def without_machines(judgments: Judgments, plan: AnnotatorPlan) -> Judgments:
    """What people's answers mean must not turn on what a model wrote."""
    theirs = plan.apart(judgments)
    if not theirs.any():
        return judgments
    return replace(
        judgments, left_out=judgments.left_out.otherwise(Column.marking(theirs, MACHINE))
    )


def _machines(judgments: Judgments, parts: Sequence[Part], options: ReadOptions) -> dict[str, str]:
    """By name, how each is known to be one."""
    known = [name for name in judgments.annotator.values if name]
    told, people = (_named(known, options, option) for option in ("machines", "people"))
    if list(options.get("machines") or ()) == [NONE]:
        return {}
    humans = {words(name) for name in known if "human" in name.casefold()}
    plain = (name for name in known if is_model(name) or (humans and _as_human(name) in humans))
    found = dict.fromkeys(plain, "by its name")
    for column in (own for name, own in judgments.attributes.items() if key(name) in _KIND_COLUMNS):
        kinds = {name: fold(column[name]) for name in known if name in column}
        found = {
            name: why for name, why in found.items() if kinds.get(name) not in ("person", "human")
        }
        found |= {name: "by the file" for name in kinds if kinds[name] in _MACHINE_KINDS}
    for title, own in judgments.attributes.items():
        if answers := _SAYS_MACHINE.get(key(title)):
            found |= {n: "by the file" for n in known if n in own and fold(own[n]) in answers}
    marked = (part.sheet.machine.values for part in parts if part.sheet.machine)
    found |= {name: "by the tool" for names in marked for name in names if name}
    found |= dict.fromkeys(told, "as you said")
    others = [name for name in known if name not in found and name not in people]
    if unsure := _may_be_models(others, list(found)):
        why = f"{quoted(unsure)} may be a model, or a person."
        raise Unsure(why, [{"machines": [*told, *unsure]}, {"people": [*people, *unsure]}])
    return {name: found[name] for name in sorted(found, key=natural) if name not in people}


def _as_human(name: str) -> tuple[str, ...] | None:
    """The words of human_label for ai_label. Beside such a twin, the other is no person."""
    twin = tuple("human" if word in _MACHINE_KINDS else word for word in words(name))
    return twin if twin != words(name) else None


def _may_be_models(people: Sequence[str], models: Sequence[str]) -> list[str]:
    """Claude is a person beside Anna, but hardly beside Rater 1, or beside GPT-4 and Gemini. Nor
    is AI, unless beside JK, nor a judge beside someone called "human"."""

    def style(name: str) -> tuple[bool, bool]:
        is_numbered = bool(person_in(name)[1:]) or any(map(str.isdigit, name))
        return is_numbered, len(name) == 2 and name.isupper()

    if len(people) > _TEAM:
        return []
    suspects = [
        name
        for name in people
        if (own := {word for word in words(name) if not word.isdigit()}) <= _VOCABULARY
        and own & (_NAMESAKES - {"o"} | _AI)
    ]
    signed = {name for name in suspects if words(name)[1:] and {"ki", "ia"} & {*words(name)}}
    suspects = [name for name in suspects if name not in signed]  # as rater_KI, with initials
    roles = {name for name in people if {"annotator", "person"} & {*map(hint, words(name))}}
    usual = {style(name) for name in people if name not in (*suspects, *roles)}
    brands = {name for name in people if re.fullmatch(_BRAND, name)}
    brands = brands if any(map(is_person, {*people} - brands)) else set()  # or all are written so
    personal = _PERSONAL + "|[A-Z]{3}" * all(len(own) < 4 and own.isupper() for own in people)
    makes = {word for name in models for word in words(name)[:1]}
    has_humans = any("human" in words(name) for name in people)
    return [
        name
        for name in people
        if (name in suspects and style(name) not in usual)
        or (name in suspects and models and _ALSO_PEOPLE.isdisjoint(words(name)))
        or (len(makes) > 1 and key(name) in _LATELY_MODELS - makes)
        or (name in suspects and (name == "BERT" or _HARDLY_PEOPLE & {*words(name)}))
        or (re.fullmatch(_BARE_VERSION, name) and "o2" not in people)  # or they are observers
        or name in brands
        or key(name) == "perspective"
        or re.search(_HUB_NAME, fold(name))
        or _SURE_SIGNS & {*words(name)}
        or (_SIGNS & {*words(name), key(name)} and not re.fullmatch(personal, name))
        or (has_humans and _ALSO_PROGRAMS & {*words(name)} and "human" not in words(name))
    ]


def _named(known: Sequence[str], options: ReadOptions, option: str) -> list[str]:
    found = []
    for wanted in options.get(option) or ():  # type: ignore[attr-defined]
        same = [wanted] if wanted in known else [own for own in known if fold(own) == fold(wanted)]
        if not same and wanted != NONE:
            cause = f'There is no annotator "{wanted}" for --{option}.'
            raise Unmatched(cause, f"There are {quoted(known, 12)}.", option, [wanted])
        found += same
    return found


def _group(judgments: Judgments, wanted: str) -> str:
    found = [name for name in (*judgments.attributes, NONE, "") if fold(name) == fold(wanted)]
    if not found:
        there = f"There are {quoted(judgments.attributes)}." if judgments.attributes else ""
        cause = f'There is no column "{wanted}" with one value for each annotator.'
        advice = there or "Add it to the file, or give a table of annotators as --annotators."
        raise Unmatched(cause, advice, "annotator_group_column", ())
    return found[0]


def _date_order(judgments: Judgments) -> str:
    orders = date_orders(judgments.time)
    if len(orders) == 1:
        return orders[0] if judgments.time.n_distinct else ""
    busiest = max(judgments.annotator.tally().values(), default=0)
    if busiest < _FEWEST_DATED * judgments.question.n_distinct:
        return ""
    example = next(filter(None, judgments.time.values))
    why = f'Dates such as "{example}" may give the day first, or the month.'
    raise Unsure(why, ({"date_order": order} for order in DATE_ORDERS))
