"""Ability, accuracy and difficulty, all with the labels held at one model's probabilities.

That is the undiscounted model: cautious probabilities would make everyone look worse.
Accuracy cannot rank people: where 95% of items have one label, always giving it is 95% accurate.
So ability and the verdicts both come from informedness, which is 0 for a guesser of any habit.
"""

from collections.abc import Iterable

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.glad import Glad, ability_at
from howsure.labels.models.information import is_confounded, variances
from howsure.labels.models.votes import blind_guess, with_random_gold
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, regroup, total
from howsure.stats.intervals import wilson
from howsure.stats.special import Z95, expit, logit

_GAP = 2.5  # half gaps between the two readings: a little past the higher, an estimate too
_FEWEST_CHECKED = 30  # of one annotator's judgments
_TELLING = 100  # items
_PRIOR_VOTES = 2.0
_PRIOR_SD = 2.0  # of the log odds of being right: all that is known of a stranger


@record
class Skills:
    """Each (annotators,)."""

    informedness: Floats  # the share of the time that one knows the answer, and does not guess
    informedness_low: Floats
    informedness_high: Floats
    ability: Floats  # the same on GLAD's scale, where 0 is chance
    ability_low: Floats
    ability_high: Floats
    accuracy: Floats  # expected share right over all the study's items
    accuracy_low: Floats
    accuracy_high: Floats
    inflation: Floats  # of a variance, over what it would be with the true labels in hand

    @property
    def ability_se(self) -> Floats:
        return (self.ability_high - self.ability_low) / (2 * Z95)


def skills(
    glad: Glad,
    tables: Iterable[Floats],
    rights: tuple[Floats, Floats],
    compared: Bools,
    unseen: float,
) -> Skills:
    """`tables` are the probabilities of each part. `rights` say how likely each judgment is to be
    right: as reported, and by those tables.

    Only the `compared` judgments count. `unseen` is the share of labels that may be wrong unseen.
    """
    study = glad.study
    gained, room, variance = np.sum(
        [_against_guessing(*own, compared) for own in zip(study.parts(), tables, strict=True)],
        axis=0,
    )
    handicap = glad.handicap()
    n = total(study.annotator, compared, study.n_annotators)
    worth = np.minimum(_worth(glad, compared), n)
    inflation = (n + _PRIOR_VOTES) / (worth + _PRIOR_VOTES)

    shares = np.array([total(study.annotator, r * compared, len(n)) for r in rights]) / n.clip(1)
    shares /= shares + (1 - shares).clip(0) * np.exp(-handicap)
    # The first runs low where mistakes are independent, and the second high where they are not.
    share, spread = shares.mean(axis=0), shares.std(axis=0)
    accuracy = (share * n + _PRIOR_VOTES * share @ n / n.sum()) / (n + _PRIOR_VOTES)
    least = shares.min(axis=0)
    low, high = wilson(least, worth)
    low = (least - np.hypot(least - low, unseen)).clip(0)
    may_be_perfect = is_confounded(worth, n)
    high = (least + np.hypot(high - least, _GAP * spread) + may_be_perfect).clip(max=1)
    low, high = _holding_gold(study, low, high)

    informed = (gained + gained.sum() / room.sum()) / (room + 1)
    se = np.sqrt((variance + 1) * inflation) / (room + 1)
    chance = 0.5 if study.choices else 1 / glad.labels
    right = (chance + (1 - chance) * informed).clip(chance / (n + 2), 1 - 0.5 / (n + 2))
    se = np.hypot(se * (1 - chance), spread / 2) / (right * (1 - right))
    margin = Z95 / np.hypot(1 / se, 1 / _PRIOR_SD)
    ends = expit(logit(right) + handicap + np.outer([0, -1, 1], margin))
    stretched = chance + (ends[2] - chance) * _if_slips(study, gained.sum() / room.sum())
    ends[2] = np.maximum(ends[2], np.minimum(stretched + may_be_perfect, 1 - 0.5 / (n + 2)))
    scaled = (ends - chance) / (1 - chance), ability_at(ends, glad.sd, 1 / chance)
    return Skills(*np.vstack([*scaled, accuracy.clip(low, high), low, high, inflation]))


def _holding_gold(study: Study, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Random gold measures accuracy with no model. Where it lies outside, the interval follows."""
    if not study.gold:
        return low, high
    gold = with_random_gold(study).gold_label[study.item]
    n, hits = (total(study.annotator, own, len(low)) for own in (gold >= 0, gold == study.label))
    share = np.where(n >= _FEWEST_CHECKED, hits / n.clip(1), np.nan)
    # Halfway to the ends of its own interval, since the model's still counts for something.
    lower, upper = ((share + end) / 2 for end in wilson(np.nan_to_num(share), n.clip(1)))
    return np.where(share < low, lower, low), np.where(share > high, upper, high)


def _if_slips(study: Study, informed: float) -> float:
    """How many times higher everyone's informedness may be, where one label is much commoner.

    Two votes cannot tell rare items that are often missed from slips on common ones. If mistakes
    go either way alike, informedness is the root of Brennan and Prediger's coefficient. Only items
    on which three votes meet, or gold, can rule that out.
    """
    votes, k = study.tally, study.n_labels
    if study.choices or informed <= 0 or not votes.compared.any():
        return 1.0
    common = study.vote_shares.argmax()
    if_even = ((votes.agreement[votes.compared].mean() - 1 / k) / (1 - 1 / k)).clip(0) ** 0.5
    is_telling = (votes.label != common) & (votes.count > 1) & (votes.size[votes.group] > 2)
    telling = np.count_nonzero(is_telling) + np.count_nonzero(study.gold_label >= 0)
    return float(max(if_even / informed, 1) ** (1 / (1 + (telling / _TELLING) ** 2)))


def _against_guessing(study: Study, p: Floats, compared: Bools) -> Floats:
    """(3, annotators): hits beyond luck, the most that there could be, and the former's variance.

    Someone who knows the label a share s of the time, and else guesses by any habit, gains s of
    the most. With two labels s is Youden's J.
    """
    rows = slice(None) if compared.all() else compared
    item, who, vote = study.item[rows], study.annotator[rows], study.label[rows]
    people, k = study.n_annotators, study.n_labels
    n = np.bincount(who, minlength=people)
    truth = regroup(p, item, who, people) / n.clip(1)
    use = np.bincount(vote * people + who, minlength=k * people).reshape(k, people) / n.clip(1)
    right, lucky = p[vote, item], truth[vote, who]
    alike, luck = (truth * truth).sum(axis=0), (truth * use).sum(axis=0)
    gained, room = total(who, right - lucky, people), n * (1 - alike)
    by_truth = gained / room.clip(1e-9) * (1 - 2 * truth + alike) + use - luck
    variance = total(who, right * (1 - 2 * lucky) + lucky**2, people)
    variance -= n * (truth * by_truth**2).sum(axis=0)
    # A short run without a surprise proves little, so allow for some votes gone the other way.
    surprises = 2 * alike * np.minimum(room, 1)
    return np.array([gained, room, variance.clip(0) + surprises])


def _worth(glad: Glad, compared: Bools) -> Floats:
    """(annotators,): how many judgments of known items would say as much as theirs do.

    Judged in the model where each has one accuracy and all labels are equally common. There only
    agreement informs, so an overlap that cannot tell who is right is worth next to nothing, whereas
    a richer model would find support for whichever answer its priors chose.
    """
    study, candidates = glad.study, glad.candidates
    chance = glad.on_all_items(glad.chance_right)
    weight = (logit(chance) + np.log(glad.labels - 1))[study.annotator]
    right = candidates.of_votes(candidates.belief(weight, blind_guess(study), use_gold=True))
    del weight
    right -= chance[study.annotator]
    score = np.multiply(right, compared, out=right)
    # One imagined vote right and one wrong, or someone who never erred would seem unknown.
    variance = variances(study, score, prior=chance**2 + (1 - chance) ** 2)
    # The items are given, so only the luck on each counts, and not that some are harder.
    return 1 / (variance * glad.on_all_items(glad.chance_right * (1 - glad.chance_right)))
