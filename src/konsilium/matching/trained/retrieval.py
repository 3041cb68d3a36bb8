"""The ICD-10 entries from which a language model chooses."""

from collections.abc import Sequence

import numpy as np

from konsilium.matching.exact import fold
from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.linker import Linker

OFFERED = 8
_TEXTS_AT_ONCE = 200


class EntryIndex:
    """The vocabulary's concepts, the Ministry's titles among them if given, by the letter runs of their names."""

    def __init__(self, linker: Linker) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self._linker = linker
        self._entries = [entry for _, entry in sorted(linker.vocabulary.items()) if entry.names]
        self._firsts = np.cumsum([0, *(len(entry.names) for entry in self._entries[:-1])])
        self._vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), preprocessor=fold, dtype=np.float32)
        self._names = self._vectoriser.fit_transform(name for entry in self._entries for name in entry.names).T.tocsr()

    def nearest(self, texts: Sequence[str]) -> list[list[Concept]]:
        """For each text, what the linker reads in it, and then the entries with the most similar name."""
        offers = []
        for at in range(0, len(texts), _TEXTS_AT_ONCE):
            batch = texts[at : at + _TEXTS_AT_ONCE]
            by_name = (self._vectoriser.transform(batch) @ self._names).toarray()
            by_entry = np.maximum.reduceat(by_name, self._firsts, axis=1)
            for text, best in zip(batch, np.argsort(-by_entry, kind="stable")[:, :OFFERED], strict=True):
                entries = [*(mention.concept for mention in self._linker.read(text)), *(self._entries[i] for i in best)]
                offers.append(list({entry.key: entry for entry in entries}.values())[:OFFERED])
        return offers
