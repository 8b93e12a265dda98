"""Standard errors for judgments that share prompts and raters (Cameron, Gelbach and Miller 2011).

Each cluster's residuals are enlarged for its leverage, and its degrees of freedom are Kish's
effective number of clusters less one, after Bell and McCaffrey (2002).
"""

import numpy as np

from howsure.comparisons.design import FEWEST_SAMPLED, Design
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, pairs_within, total
from howsure.stats.special import Z95, normal_cdf, t_quantile, t_tails

_FEWEST_POOLED, _MOST_BORROWED = 28, 25  # pairs, and degrees of freedom
_LEADING = 0.5  # one cluster's share of the information
_BALANCED = 0.15  # of preferences: how far a system's mix of raters may differ from the study's


@record
class Estimates:
    """One for each parameter, and how every judgment pulls on those that it bears on."""

    value: Floats  # (parameters,)
    bread: Floats  # (parameters, parameters): from pulls to changes in the values
    parameter: Ints  # (bearings, judgments)
    pull: Floats  # (bearings, judgments)
    weight: Floats  # (judgments,) the information in each
    independent: Floats  # (parameters, parameters): the covariance, were errors independent


@record
class Contrasts:
    """Each array has an entry for each contrast."""

    value: Floats
    by_prompts: Floats  # variance
    by_raters: Floats  # beyond that
    independent: Floats
    df: Floats
    rater_df: Floats  # which more prompts would not raise

    @property
    def se(self) -> Floats:
        return np.sqrt(np.maximum(self.by_prompts + self.by_raters, self.independent))

    def margin(self) -> Floats:
        """Half the 95% interval. Clusters can only widen it. With one cluster it is unknown."""
        df, place = np.unique(self.df.round(1).clip(1), return_inverse=True)
        clustered = t_quantile(0.975, df)[place] * np.sqrt(self.by_prompts + self.by_raters)
        return np.where(
            self.df < 0.5, np.nan, np.maximum(clustered, Z95 * np.sqrt(self.independent))
        )

    def p(self) -> Floats:
        size = np.abs(self.value)
        clustered = t_tails(
            size / np.sqrt(self.by_prompts + self.by_raters + 1e-300), self.df.clip(1)
        )
        independent = 2 * normal_cdf(-size / np.sqrt(self.independent + 1e-300))
        return np.where(self.df < 0.5, 1.0, np.maximum(clustered, independent))


class Clusters:
    def __init__(self, design: Design, estimates: Estimates) -> None:
        self._estimates, prompt, rater = estimates, design.document, design.rater
        self._prompts = self._covariance(prompt)
        self.samples_raters = rater is not None and not _is_panel(design, rater)
        nothing = np.zeros_like(estimates.bread), np.full(len(estimates.value), np.inf)
        self._raters = self._both = nothing
        if rater is not None and self.samples_raters:
            both = np.unique(
                prompt.astype(np.int64) * (rater.max() + 1) + rater, return_inverse=True
            )
            self._raters, self._both = self._covariance(rater), self._covariance(both[1])

    def contrasts(self, one: Ints, other: Ints | None = None) -> Contrasts:
        """Of these parameters, less the `other` ones."""
        estimates, second = self._estimates, one if other is None else other

        def variance(matrix: Floats) -> Floats:
            less = 0 if other is None else matrix[other, other] - 2 * matrix[one, other]
            own: Floats = np.maximum(matrix[one, one] + less, 0)
            return own

        prompts = variance(self._prompts[0])
        raters = (variance(self._raters[0]) - variance(self._both[0])).clip(0)
        prompt_df, rater_df = (
            np.minimum(df[one], df[second]) for _, df in (self._prompts, self._raters)
        )
        if other is not None:
            prompts, prompt_df = _moderated(prompts, prompt_df, variance(estimates.independent))
        df = np.minimum(prompt_df, rater_df)
        value = estimates.value[one] - (0 if other is None else estimates.value[other])
        return Contrasts(value, prompts, raters, variance(estimates.independent), df, rater_df)

    def _covariance(self, cluster: Ints) -> tuple[Floats, Floats]:
        """(parameters, parameters), and each parameter's degrees of freedom."""
        estimates, n = self._estimates, len(self._estimates.value)
        cells, cell = np.unique(
            cluster.astype(np.int64) * n + estimates.parameter, return_inverse=True
        )
        group, column = (part.astype(np.intp) for part in np.divmod(cells, n))
        weight = total(cell.ravel(), np.tile(estimates.weight, len(estimates.pull)), len(cells))
        leverage = weight / total(column, weight, n)[column]
        # One cluster that holds half of everything is measured against the rest, with a few df.
        leads = (leverage > _LEADING) & (np.bincount(column, minlength=n) >= FEWEST_SAMPLED)[column]
        pull = total(cell.ravel(), estimates.pull.ravel(), len(cells))
        pull /= (1 - leverage).clip(0.05) ** np.where(leads, 1, 0.5)
        rest = leverage * ~leads
        df = total(column, rest, n) ** 2 / total(column, rest**2, n) - 1
        df[column[leads]] = df[column[leads]].clip(max=FEWEST_SAMPLED - 2)
        meat = np.zeros(n * n)
        for one, other in pairs_within(group):
            meat += total(column[one] * n + column[other], pull[one] * pull[other], n * n)
        upper = meat.reshape(n, n)
        whole = upper + upper.T + np.diag(total(column, pull**2, n))
        return estimates.bread @ whole @ estimates.bread, df


def _moderated(variance: Floats, df: Floats, independent: Floats) -> tuple[Floats, Floats]:
    """With few prompts a pair's variance is noisy, so it borrows from the others (Smyth 2004)."""
    usable = (df >= 2) & (variance > 0)
    if usable.sum() < _FEWEST_POOLED:
        return variance, df
    # The log of a variance runs low by about 1 / df.
    effect = np.log(variance[usable] / independent[usable]) + 1 / df[usable]
    excess = float(effect.var() - np.mean(2 / (df[usable] - 1)))
    borrowed = usable * 2 / max(excess, 2 / _MOST_BORROWED)
    usual = np.exp(effect.mean() - 1 / borrowed.max()) * independent
    return np.where(
        usable, (df * variance + borrowed * usual) / (df + borrowed).clip(1), variance
    ), df + borrowed


def _is_panel(design: Design, rater: Ints) -> bool:
    """A few raters who all judged all systems alike are the yardstick, and no sample."""
    rater = np.unique(rater, return_inverse=True)[1]
    if (raters := int(rater.max()) + 1) >= FEWEST_SAMPLED:
        return False
    if design.panel is not None:
        return True
    if design.partial_raters.size:
        return False
    cells = (design.system * raters + rater).ravel()
    mix = np.bincount(cells, minlength=len(design.systems) * raters).reshape(-1, raters)
    apart = (
        np.abs(mix / mix.sum(axis=1, keepdims=True) - mix.sum(axis=0) / mix.sum()).sum(axis=1) / 2
    )
    by_luck = np.sqrt(raters / mix.sum(axis=1))
    return bool((apart <= np.maximum(_BALANCED * (design.measure == "preference"), by_luck)).all())
