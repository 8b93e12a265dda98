"""Whether a study can support a model of its annotators, and if not, what it lacks."""

from dataclasses import dataclass

import numpy as np

from howsure.annotators.overlap import agree_beyond_chance, is_checked_by_few, linked_groups
from howsure.data.results import Result
from howsure.data.study import NO_GOLD, Study
from howsure.records import record

# Two people's agreement fixes only the product of their skills; a third, or gold, separates them.
# A lead who is paired with each of the others is no third: every dispute would go to the lead.
_TEAM = 3
# With fewer, even the crowd's overall accuracy is unknown to within 30 points either way.
_ITEMS = 10
# With fewer, an annotator's own record counts for no more than the prior does.
_EACH = 5

_MEANWHILE = "For now, every vote counts the same."
_CAMPS = (
    "The annotators form two camps of about the same size. Each agrees within itself but not with "
    "the other, so they seem to read the task differently, and the votes cannot tell which is "
    f"right. Agreement shows who sides with whom. Audit {_ITEMS} or more random items to decide."
)
_READY = "There are enough judgments to compare, so each annotator's skill is estimated."
_GUESSING = (
    "The annotators do not clearly agree more than chance, so nobody's skill is estimated. "
    "Clarify the guideline, add items if there are few, or audit a random sample."
)


@dataclass(frozen=True)
class Need(Result):
    words: str
    have: int
    need: int


@dataclass(frozen=True)
class WarmUp(Result):
    ready: bool  # to assess the annotators
    progress: float  # 0 to 1
    needs: tuple[Need, ...]  # met or not
    explanation: str
    caveats: tuple[str, ...]
    weighs_votes: bool = False  # enough people overlap for some votes to count more than others
    may_be_guessing: bool = False  # there are enough items to show agreement, and they do not
    beyond_chance: bool = False  # the annotators agree more than guessers would, or gold tests them
    camps: bool = False  # the annotators divide evenly, and only gold can decide between them

    @property
    def shows_shares(self) -> bool:
        """Whether enough votes overlap to say how common each label really is."""
        return self.beyond_chance or self.may_be_guessing


@record
class _Facts:
    """An item is compared if it has a second judgment, or gold."""

    gold_items: int
    compared_items: int
    disputed_items: int
    labels_used: int
    groups: int  # of annotators linked by shared items, leaving out those who share none
    team: int  # the most annotators with enough compared judgments in any one group
    never_compared: int  # annotators
    beyond_chance: bool

    @property
    def team_needed(self) -> int:
        return 1 if self.gold_items >= _ITEMS else _TEAM


def warm_up(study: Study) -> WarmUp:
    """The study must hold only gold that was drawn at random."""
    facts = _facts(study)
    needs = (
        Need(f"annotators who share {_EACH} or more items", facts.team, facts.team_needed),
        Need("items judged more than once", facts.compared_items, _ITEMS),
        Need("different labels", facts.labels_used, 2),
        Need("items with a disagreement", facts.disputed_items, 1),
        Need("agreement beyond chance", int(facts.beyond_chance), 1),
    )
    lack = _lack(study, facts)
    explanation = f"{lack} {_MEANWHILE}" if lack else _READY
    guessing = facts.compared_items >= _ITEMS and facts.labels_used > 1 and not facts.beyond_chance
    ready = not lack and not guessing
    return WarmUp(
        ready=ready,
        progress=_progress(needs),
        needs=needs,
        explanation=_GUESSING if guessing else explanation,
        caveats=_caveats(study, facts) if ready else (),
        weighs_votes=not lack,
        beyond_chance=facts.beyond_chance,
        may_be_guessing=guessing,
    )


def given_camps(warm: WarmUp, study: Study) -> WarmUp:
    """The warm-up of a study that seemed ready, once its annotators prove to form two camps."""
    gold_items = int(np.count_nonzero(study.gold_label != NO_GOLD))
    if gold_items >= _ITEMS:
        return warm
    needs = (*warm.needs, Need("gold labels to decide between the camps", gold_items, _ITEMS))
    words = f"{_CAMPS} {_MEANWHILE}"
    return WarmUp(False, _progress(needs), needs, words, (), beyond_chance=True, camps=True)


def _progress(needs: tuple[Need, ...]) -> float:
    return sum(min(need.have / need.need, 1) for need in needs) / len(needs)


def _lack(study: Study, facts: _Facts) -> str | None:
    """The first thing to mend."""
    alone = facts.team < facts.team_needed
    remedy = f"Have a third person judge the same items, or audit {_ITEMS} of them at random."
    reasons = [
        (
            study.anonymous,
            "The data does not say who gave each judgment, so annotators cannot be compared. "
            "Export it with an annotator column if you can.",
        ),
        (
            alone and study.n_annotators == 1,
            "There is only one annotator, so there is nothing to check their labels against. "
            f"Have two more people judge the same items, or audit {_ITEMS} of them at random.",
        ),
        (
            facts.compared_items == 0,
            "No item was judged more than once, so there is no overlap on which to compare the "
            f"annotators. Give {_ITEMS} or more of the same items to three people.",
        ),
        (
            facts.labels_used < 2,
            "Every judgment has the same label, so a careful annotator looks just like one who "
            "never reads the item. Add items that should get another label.",
        ),
        (
            alone and study.n_annotators == 2,
            f"With two annotators, the data cannot tell who is right when they disagree. {remedy}",
        ),
        (
            facts.compared_items < _ITEMS,
            f"There are too few judgments: it takes {_ITEMS} items judged more than once to "
            f"compare annotators, and this study has {facts.compared_items}.",
        ),
        (
            alone and facts.team == 2,
            "Annotators overlap only in pairs, and within a pair the data cannot tell who is "
            f"right. {remedy}",
        ),
        (
            alone,
            f"Too few annotators have {_EACH} or more judgments on items that others judged too. "
            "Give more of the same items to the same people.",
        ),
        (
            facts.disputed_items == 0,
            "The annotators are unanimous on every item, so nothing tells them apart, and nothing "
            "shows whether they share a mistake. Add harder items, or check a sample.",
        ),
    ]
    return next((reason for holds, reason in reasons if holds), None)


def _caveats(study: Study, facts: _Facts) -> tuple[str, ...]:
    single = np.count_nonzero(study.per_item == 1)
    caveats = [
        (
            facts.team < _TEAM,
            "With fewer than three annotators on the same items, the votes cannot tell who is "
            "right. What is said of each annotator rests on the gold labels.",
        ),
        (
            facts.groups > 1,
            f"The annotators form {facts.groups:,} groups that share no items. Compare people only "
            "within a group: one group may simply have had easier items.",
        ),
        (
            facts.never_compared > 0,
            f"{facts.never_compared:,} of the {study.n_annotators:,} annotators judged only items "
            "that nobody else did, so nothing is known of their skill.",
        ),
        (
            facts.compared_items < study.n_items,
            f"{single:,} of the {study.n_items:,} items had only one judgment. Such a label rests "
            "on that annotator's record on other items.",
        ),
    ]
    return tuple(caveat for holds, caveat in caveats if holds)


def _facts(study: Study) -> _Facts:
    known = study.gold_label != NO_GOLD
    compared = (study.per_item > 1) | known
    disputed = study.most_votes < study.per_item
    disputed[known] |= study.votes[study.gold_label[known], known] == 0
    groups = team = never_compared = 0
    if not study.anonymous:
        each = np.bincount(study.annotator[compared[study.item]], minlength=study.n_annotators)
        group = linked_groups(study)
        groups = int(np.count_nonzero(np.bincount(group) > 1))
        team = int(np.bincount(group[each >= _EACH], minlength=1).max())
        team = min(team, 2) if is_checked_by_few(study) else team
        never_compared = int(np.count_nonzero(each == 0))
    return _Facts(
        gold_items=int(np.count_nonzero(known)),
        compared_items=int(np.count_nonzero(compared)),
        disputed_items=int(np.count_nonzero(disputed)),
        labels_used=sum(count > 0 for count in study.label_counts.values()),
        groups=groups,
        team=team,
        never_compared=never_compared,
        beyond_chance=bool(known.sum() >= _ITEMS) or agree_beyond_chance(study),
    )
