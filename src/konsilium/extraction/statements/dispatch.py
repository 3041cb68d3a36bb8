"""One search for the phrases of all the readers."""

from konsilium.extraction.note import Note
from konsilium.extraction.statements import conclusions, person, plaque, smoking, visit
from konsilium.text.phrases import Lexicon


class Statements:
    def __init__(self, lexicon: Lexicon) -> None:
        readers = person.READERS | visit.READERS | smoking.READERS | conclusions.READERS | plaque.READERS
        self._index = lexicon.index((phrase, reader) for reader, phrases in readers.items() for phrase in phrases)

    def __call__(self, note: Note) -> None:
        for first, after, readers in note.find(self._index):
            for reader in dict.fromkeys(readers):
                reader(note, first, after)
