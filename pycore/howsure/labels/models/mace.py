"""MACE (Hovy et al. 2013): an annotator knows the answer, or guesses by a habit of their own."""

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.base import Leaders, Model, anchored, apportioned, one_hot
from howsure.labels.models.groups import Candidates, Habits
from howsure.labels.models.votes import first_guess, usual_vote
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, total
from howsure.stats.em import iterate

# Laplace's rule: one vote known and one guessed. A habit of guessing starts from as many.
PRIOR_VOTES = 2.0


@record
class Mace(Model):
    candidates: Candidates
    habits: Habits
    competence: Floats  # (annotators,) the chance of knowing the answer
    guess: Floats  # (habits,) the chance of not knowing, and giving the habit's label

    def weight(self) -> Floats:
        """(judgments,): the log likelihood ratio of a vote, for its label against any other."""
        weight = np.log1p(self.competence[self.habits.annotator] / self.guess)
        each: Floats = weight.take(self.habits.of_judgment, mode="wrap")
        return each * self.discount[self.study.item] if self.correlation else each

    def belief(self, use_gold: bool = False) -> Floats:
        """(candidates,)"""
        return self.candidates.belief(self.weight(), self.shares, use_gold)

    def infer(self) -> Floats:
        return self.candidates.spread(self.belief(), self.shares)

    def effects(self, judgments: Ints) -> Floats:
        evidence = one_hot(self.study, judgments) * self.weight()[judgments]
        return apportioned(np.log(self.shares)[:, None], evidence[:, None])

    def variance(self, top: Leaders) -> Floats:
        study, habits = self.study, self.habits
        # A weight is the log of a hit rate over a false alarm rate, each a binomial share.
        votes, share = study.per_annotator[habits.annotator], self.shares[habits.label]
        variance = (1 / (self.competence[habits.annotator] + self.guess) - 1) / (votes * share + 1)
        variance += (1 / self.guess - 1) / (votes * (1 - share) + 1)
        pull = top.leverage(study.label, study.item) * self.discount[study.item]
        each: Floats = variance[habits.of_judgment] * pull**2
        return each


def fit_mace(study: Study) -> tuple[Mace, bool]:
    """EM. The state is the share of each habit's votes that were known, then the label shares."""
    candidates, habits, voted = Candidates.of(study), Habits.of(study), study.vote_shares
    who, n = habits.annotator, len(habits.count)
    imagined = PRIOR_VOTES * usual_vote(study)[habits.label]

    def maximise(state: Floats) -> Mace:
        known = habits.count * state[:n].clip(0, 1)
        knew = total(who, known, study.n_annotators)
        competence = (knew + PRIOR_VOTES / 2) / (study.per_annotator + PRIOR_VOTES)
        guesses = (study.per_annotator - knew + PRIOR_VOTES)[who]
        habit = (habits.count - known + imagined) / guesses
        shares = anchored(study.n_items * state[n:].clip(0), voted)
        return Mace(
            study=study,
            shares=shares,
            candidates=candidates,
            habits=habits,
            competence=competence,
            guess=(1 - competence[who]) * habit,
        )

    def step(state: Floats) -> Floats:
        mace = maximise(state)
        belief = mace.belief(use_gold=True)
        right = habits.total(candidates.of_votes(belief)) / habits.count
        known = right / (1 + mace.guess / mace.competence[who])
        return np.append(known, candidates.per_label(belief, mace.shares) / study.n_items)

    agreeing = first_guess(study)[study.label, study.item]
    start = np.append(habits.total(agreeing) / habits.count, voted)
    state, converged = iterate(step, start, "Finding who guesses")
    return maximise(state), converged
