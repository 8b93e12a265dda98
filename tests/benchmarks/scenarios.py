"""Synthetic studies for the diagnostics, with and without a fault in the codebook.

They are drawn here and not by the product's simulator, so that the two share no assumption.
"""

from dataclasses import dataclass

import numpy as np

from howsure.data.study import Study


@dataclass(frozen=True)
class Scenario:
    items: int = 600
    per_item: int = 9
    accuracy: tuple[float, ...] = tuple(np.linspace(0.63, 0.92, 15))  # on an item of easiness 1
    shares: tuple[float, ...] = (1 / 3, 1 / 3, 1 / 3)
    easiness_sd: float = 0.4
    faulty: float = 0.0  # the share of items on which the weaker annotators aim at another label
    weaker: float = 2 / 3
    weaker_on_item: bool = False  # of each item's annotators, and not of the team
    one_pair: bool = False  # every fault is label 0 taken for label 1
    ambiguous: float = 0.0  # the share of items on which everyone picks one of two labels
    lure: float = 0.0  # the share of mistakes that go to a wrong label that the item suggests
    neighbour: float = 0.0  # the share of mistakes that go to the next label
    bias_sd: float = 0.0  # of each annotator's own log odds for each answer to each true label
    constant: int = 0  # how many annotators always give label 0


def draw(scenario, seed):
    """The study, each item's true label, and whether its codebook entry is at fault."""
    s, rng = scenario, np.random.default_rng(seed)
    k, people = len(s.shares), len(s.accuracy)
    truth = rng.choice(k, s.items, p=s.shares)
    other = (truth + rng.integers(1, k, s.items)) % k
    faulty = np.arange(s.items) < round(s.faulty * s.items)
    if s.one_pair:
        truth[faulty], other[faulty] = 0, 1
    ambiguous = ~faulty & (rng.random(s.items) < s.ambiguous)

    item = np.repeat(np.arange(s.items), s.per_item)
    who = rng.random((s.items, people)).argsort(axis=1)[:, : s.per_item].ravel()
    accuracy = np.array(s.accuracy)
    weak = _weakest(accuracy, s.weaker)[who]
    if s.weaker_on_item:
        weak = _weakest(accuracy[who].reshape(s.items, -1), s.weaker).ravel()
    misled = (faulty[item] & weak) | (ambiguous[item] & (rng.random(len(item)) < 0.5))
    aim = np.where(misled, other[item], truth[item])

    ability = np.log(accuracy * (k - 1) / (1 - accuracy))
    easiness = rng.lognormal(0, s.easiness_sd, s.items)
    is_aim = np.eye(k)[aim]
    lure = np.where(other[item] == aim, truth[item], other[item])
    mistakes = (1 - s.lure - s.neighbour) * (1 - is_aim) / (k - 1)
    mistakes += s.lure * np.eye(k)[lure] + s.neighbour * np.eye(k)[(aim + 1) % k]
    odds = is_aim * np.exp(ability[who] * easiness[item])[:, None] + (k - 1) * mistakes
    odds *= rng.lognormal(0, s.bias_sd, (people, k, k))[who, aim]
    ladder = odds.cumsum(axis=1) / odds.sum(axis=1, keepdims=True)
    vote = (rng.random(len(item))[:, None] > ladder[:, :-1]).sum(axis=1)
    vote[who < s.constant] = 0
    return Study.from_codes(item, who, vote, k), truth, faulty


def _weakest(accuracy, share):
    return accuracy.argsort().argsort() < round(share * accuracy.shape[-1])
