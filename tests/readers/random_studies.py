"""Synthetic studies in every layout, under unhelpful names and among columns that mislead."""

import random
from collections import Counter, defaultdict

from tests.readers.helpers import lines, table, workbook

SCALES = [
    ("0", "1"),
    tuple("12345"),
    ("-1", "0", "1"),
    ("yes", "no"),
    ("negative", "neutral", "positive"),
    ('a "b"', "c, d", "é", "None"),
]
PEOPLE = [
    ("ana", "ben", "eve", "tom", "lin"),
    ("rater1", "rater2", "rater3", "rater4", "rater5"),
    ("JK", "TL", "MB", "RS", "PW"),
    ("oyelaran", "vask", "thuy", "brannoch", "idris"),
    ("x1", "x2", "x3", "x4", "x5"),
]
NAMES = {
    "item": ("item", "id", "stuk", "ref", "obj"),
    "who": ("annotator", "coder", "wie", "by", "src"),
    "label": ("label", "rating", "oordeel", "y", "out"),
    "counter": ("", "row", "n", "seq"),
    "consensus": ("majority", "final", "MV", "agreed_label", "uitkomst"),
    "total": ("total", "sum", "pts", "totaal"),
    "second id": ("uuid", "hash", "ext", "doc_key"),
    "age": ("age", "yrs", "leeftijd"),
    "gender": ("gender", "g", "geslacht"),
}
QUESTIONS = [("tone", "clarity", "relevance"), ("q1", "q2", "q3"), ("toon", "stijl", "nut")]


class RandomStudy:
    def __init__(self, seed, several_questions):
        self.rng = rng = random.Random(seed)
        self.name = {role: rng.choice(own) for role, own in NAMES.items()}
        self.people = rng.choice(PEOPLE)[: rng.randint(2, 5)]
        form = rng.choice(["s{:03}", "{}", "1{:02}", "doc-{}"])
        self.items = [form.format(n) for n in range(1, rng.randint(12, 60))]
        asked = rng.choice(QUESTIONS)[: rng.randint(2, 3)]
        self.questions = asked if several_questions else (self.name["label"],)
        self.scale, gaps = rng.choice(SCALES), rng.choice([0, 0, 0.1, 0.2])
        skill = {who: rng.uniform(0.55, 0.9) for who in self.people}
        self.answers = {}
        for item in self.items:
            present = [who for who in self.people if rng.random() >= gaps] or self.people
            for question in self.questions:
                right = rng.choice(self.scale)
                for who in present:
                    label = right if rng.random() < skill[who] else rng.choice(self.scale)
                    self.answers[question, item, who] = label
        self.decoys = [role for role in list(NAMES)[3:] if rng.random() < 0.35]
        self._facts = {item: f"{rng.getrandbits(32):08x}" for item in self.items}
        self._facts |= {(who, "age"): rng.randint(20, 60) for who in self.people}
        self._facts |= {(who, "gender"): rng.choice("fm") for who in self.people}

    def _decoys(self, row, item, who):
        """With no `who` the row is an item's, and with no `item` an annotator's."""
        found = {"counter": row}
        if who:
            found |= {role: self._facts[who, role] for role in ("age", "gender")}
        if item:
            votes = [self.answers.get((self.questions[0], item, own)) for own in self.people]
            votes = list(filter(None, votes))
            found |= {"second id": self._facts[item]}
            if len(self.people) > 2:
                found["consensus"] = Counter(votes).most_common(1)[0][0]
            if self.scale[0].lstrip("-").isdigit():
                found["total"] = sum(map(int, votes))
        return {self.name[role]: found[role] for role in self.decoys if role in found}

    def rows(self, records):
        """Each record is an item, an annotator and the row's own cells."""
        counter, rows = self.name["counter"], []
        for number, (item, who, own) in enumerate(records):
            decoys = self._decoys(number, item, who)
            rows.append({name: decoys[name] for name in decoys if name == counter} | own | decoys)
        return [list(rows[0]), *(list(row.values()) for row in rows)]

    def cells(self, item, who):
        return {q: self.answers.get((q, item, who), "") for q in self.questions}

    def pairs(self):
        return list(dict.fromkeys(key[1:] for key in self.answers))


def long_rows(study):
    item, who = study.name["item"], study.name["who"]
    return study.rows((i, w, {item: i, who: w} | study.cells(i, w)) for i, w in study.pairs())


def melted(study):
    header = study.name["item"], study.name["who"], study.rng.choice(["aspect", "wat"]), "value"
    cells = ((i, w, q, label) for (q, i, w), label in study.answers.items())
    return table(study.rows((*own[:2], dict(zip(header, own, strict=True))) for own in cells))


def wide_rows(study):
    def cells(item):
        own = {(q, w): k for w in study.people for q, k in study.cells(item, w).items()}
        named = {f"{q}_{w}" if study.questions[1:] else w: k for (q, w), k in own.items()}
        return {study.name["item"]: item} | named

    return study.rows((item, "", cells(item)) for item in study.items)


def transposed(study):
    def cells(who):
        own = {item: study.cells(item, who)[study.questions[0]] for item in study.items}
        return {study.name["who"]: who} | own

    return table(study.rows(("", who, cells(who)) for who in study.people))


def own_rows(study, who):
    own = ({study.name["item"]: item} | study.cells(item, who) for item in study.items)
    return study.rows((item, "", cells) for item, cells in zip(study.items, own, strict=True))


def records(study):
    header, *rows = long_rows(study)
    return lines(dict(zip([name or "_" for name in header], row, strict=True)) for row in rows)


def nested(study):
    def votes(item):
        whose = [who for i, who in study.pairs() if i == item]
        return [{study.name["who"]: who} | study.cells(item, who) for who in whose]

    key = study.rng.choice(["annotations", "data", "stemmen"])
    own = ((item, "", {study.name["item"]: item, key: votes(item)}) for item in study.items)
    header, *rows = study.rows(own)
    return lines(dict(zip([name or "_" for name in header], row, strict=True)) for row in rows)


def files(study):
    return [table(own_rows(study, who), f"{who}.csv") for who in study.people]


def sheets(study):
    return workbook({who: own_rows(study, who) for who in study.people})


# Each layout's writer, and whether it holds several questions.
LAYOUTS = {
    "long": (lambda study: table(long_rows(study)), False),
    "long with questions": (lambda study: table(long_rows(study), separator=";"), True),
    "melted": (melted, True),
    "records": (records, False),
    "nested": (nested, False),
    "wide": (lambda study: table(wide_rows(study)), False),
    "wide workbook": (lambda study: workbook({"Sheet1": wide_rows(study)}), False),
    "grouped": (lambda study: table(wide_rows(study)), True),
    "transposed": (transposed, False),
    "files": (files, False),
    "sheets": (sheets, True),
}


def written(layout, seed):
    """The files, and the test of whether a reading of them is right."""
    write, several_questions = LAYOUTS[layout]
    study = RandomStudy(f"{layout} {seed}", several_questions)
    wanted = _shape(study.answers.items())
    return write(study), lambda dataset: _shape(_answers(dataset)) == wanted


def _answers(dataset):
    for study in dataset.studies:
        for item, who, label in zip(study.item, study.annotator, study.label, strict=True):
            yield (study.question, item, who), study.labels[label]


def _shape(answers):
    """The labels of each item and of each annotator, whatever any of these is called."""
    found = defaultdict(lambda: (defaultdict(list), defaultdict(list)))
    for (question, item, who), label in answers:
        found[question][0][item].append(label)
        found[question][1][who].append(label)
    return sorted([sorted(map(sorted, side.values())) for side in own] for own in found.values())
