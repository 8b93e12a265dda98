"""What the classifier sees of an item: its character n-grams, or the user's embedding."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from howsure import progress
from howsure.stats.arrays import Sums, ordered

Singles = NDArray[np.float32]
Fields = Sequence[Sequence[str]]  # (fields, items)

LONGEST_TEXT = 2_000  # characters of one field; the rest is not read

_LENGTHS = (2, 3, 1, 4)  # the last are given up first where the texts are very many
_MOST_GRAMS, _MOST_CHARACTERS = 36_000_000, 18_000_000
_BITS, _TEXTS_AT_ONCE = 21, 2_000  # together they fill the 32 bits of a key
_HASH = np.uint32(2**_BITS - 1)


class Features(Protocol):
    """A matrix of items by features, whose rows have a length of about 1."""

    width: int

    def times(self, weights: Singles) -> Singles:
        """(items, columns), from (features, columns)."""

    def transposed_times(self, values: Singles) -> Singles:
        """(features, columns), from (items, columns)."""

    def unseen_times(self, weights: Singles) -> Singles:
        """As `times`, for the items that are only to be scored. They shape no feature."""


class Embeddings:
    def __init__(self, vectors: Singles, learnt: int) -> None:
        centred = vectors - vectors[:learnt].mean(axis=0)
        centred /= np.sqrt((centred[:learnt] ** 2).sum(axis=1).mean()) or 1
        self._rows, self._unseen, self.width = centred[:learnt], centred[learnt:], vectors.shape[1]

    def unseen_times(self, weights: Singles) -> Singles:
        product: Singles = self._unseen @ weights
        return product

    def times(self, weights: Singles) -> Singles:
        product: Singles = self._rows @ weights
        return product

    def transposed_times(self, values: Singles) -> Singles:
        product: Singles = self._rows.T @ values
        return product


class Grams:
    """Hashed n-grams that occur in two texts or more, weighted by rarity.

    An n-gram counts once however often it occurs, so a product takes sums and no multiplication.
    """

    def __init__(self, fields: Fields, unseen: Fields = ((),)) -> None:
        self._unseen, self._reach = unseen, _reach(fields)
        n, keys = len(fields[0]), list(_keys(fields, *self._reach))
        seen = sum((np.bincount(own & _HASH, minlength=2**_BITS) for own in keys), np.zeros(1, int))
        kept = np.flatnonzero(seen > 1)
        kept = kept[np.argsort(-seen[kept], kind="stable")]  # the commonest stay in the cache
        self.width, self._code = len(kept), np.full(2**_BITS, -1, dtype=np.int32)
        self._code[kept] = np.arange(len(kept))
        per_text, start = np.zeros(n, dtype=np.intp), 0
        grams, texts = (np.empty(seen[kept].sum(), dtype=np.int32) for _ in range(2))
        ends = seen[kept].cumsum() - seen[kept]
        for first in range(0, n, _TEXTS_AT_ONCE):
            text, gram = self._known(keys.pop(0))
            grams[start : start + len(gram)], start = gram, start + len(gram)
            counts = np.bincount(text)
            per_text[first : first + len(counts)] = counts
            # The same entries by n-gram, each after those of the earlier texts.
            turned = ordered(gram.astype(np.uint32) << (32 - _BITS) | text)
            gram = (turned >> (32 - _BITS)).astype(np.intp)
            times = np.bincount(gram, minlength=len(kept))
            place = (ends - (times.cumsum() - times))[gram] + np.arange(len(gram))
            texts[place] = (turned & (2 ** (32 - _BITS) - 1)) + first
            ends += times
        self._by_text = Sums(grams, per_text)
        del grams
        self._by_gram = Sums(texts, seen[kept])
        self._rarity = (1 + np.log((n + 1) / (seen[kept, None] + 1))).astype(np.float32)
        self._scale: Singles = 1 / np.sqrt(self._by_text(self._rarity**2).clip(1))

    def times(self, weights: Singles) -> Singles:
        product: Singles = self._by_text(weights * self._rarity) * self._scale
        return product

    def transposed_times(self, values: Singles) -> Singles:
        return self._by_gram(values * self._scale) * self._rarity

    def unseen_times(self, weights: Singles) -> Singles:
        n, rows = len(self._unseen[0]), np.hstack([self._rarity**2, weights * self._rarity])
        found = [rows[:0]]
        for first, keys in zip(
            range(0, n, _TEXTS_AT_ONCE), _keys(self._unseen, *self._reach), strict=True
        ):
            progress.report("Scoring the candidates", first / n)
            text, gram = self._known(keys)
            found.append(
                Sums(gram, np.bincount(text, minlength=min(n - first, _TEXTS_AT_ONCE)))(rows)
            )
        sums = np.vstack(found)
        product: Singles = sums[:, 1:] / np.sqrt(sums[:, :1].clip(1))
        return product

    def _known(self, keys: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.int32]]:
        gram = self._code[keys & _HASH]
        return (keys >> _BITS)[gram >= 0], gram[gram >= 0]


def _reach(fields: Fields) -> tuple[int, tuple[int, ...]]:
    """How much of each text there is room for, and which lengths of n-gram."""
    sizes, longest = np.array([[len(text) for text in field] for field in fields]), LONGEST_TEXT
    while (characters := int(sizes.clip(max=longest).sum(dtype=np.int64))) > _MOST_CHARACTERS:
        longest = longest * 9 // 10
    return longest, _LENGTHS[: _MOST_GRAMS // max(characters, 1)]


def _keys(fields: Fields, longest: int, lengths: tuple[int, ...]) -> Iterator[NDArray[np.uint32]]:
    """For some texts at a time: each one's number and the hashes of its n-grams, sorted."""
    for first in range(0, len(fields[0]), _TEXTS_AT_ONCE):
        found = []
        for salt, field in enumerate(fields, start=1):
            texts = [
                f" {' '.join(own[:longest].casefold().split())} "
                for own in field[first : first + _TEXTS_AT_ONCE]
            ]
            letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), dtype=np.uint32)
            text = np.repeat(np.arange(len(texts), dtype=np.uint32), list(map(len, texts)))
            digest = np.full(len(letters), salt, dtype=np.uint32)
            for n in range(1, min(max(lengths), len(letters)) + 1):
                end = len(letters) - n + 1
                digest = (digest[:end] ^ digest[:end] >> 15) * np.uint32(0x85EBCA6B) + letters[
                    n - 1 :
                ]
                digest *= np.uint32(0x9E3779B1)
                if n in lengths:
                    found.append(
                        (text[:end] << _BITS | digest >> (32 - _BITS))[text[:end] == text[n - 1 :]]
                    )
        keys = ordered(np.concatenate(found))
        yield keys[np.append(True, keys[1:] != keys[:-1])]
