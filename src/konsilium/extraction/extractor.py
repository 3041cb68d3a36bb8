"""The pipeline: a text is read once, then each component adds its features."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from konsilium.errors import InputError
from konsilium.extraction.calculation import Calculations
from konsilium.extraction.checking import check_references, failed_examples
from konsilium.extraction.diagnoses import Concepts
from konsilium.extraction.drugs.mentions import Drugs
from konsilium.extraction.feature import MAX_TEXT_CHARACTERS, Feature, RecordContext
from konsilium.extraction.findings import Findings
from konsilium.extraction.functions import Functions
from konsilium.extraction.measuring.measurements import Measurements
from konsilium.extraction.note import Component, Note, token_codes
from konsilium.extraction.opening import Opening
from konsilium.extraction.rules import merge_rules, read_rules
from konsilium.extraction.sections import SectionFinder
from konsilium.extraction.statements.dispatch import Statements
from konsilium.extraction.structured.mapping import CodeMapping
from konsilium.language import Phrase, join_phrases
from konsilium.provenance import product_version
from konsilium.text.collector import collector_spared
from konsilium.text.phrases import Lexicon
from konsilium.vocabulary.linker import load_linker

_NO_RECORD = RecordContext()
_PACKAGE = Path(__file__).parent


class Extractor:
    """Building one takes about a second, so keep it for all the records of a job."""

    @collector_spared()
    def __init__(
        self,
        rules: Sequence[str | Path] = (),
        vocabulary: Sequence[str | Path] = (),
        mappings: Sequence[str | Path] = (),
        coder: str | Path | None = None,
    ) -> None:
        paths = [Path(path) for path in rules]
        files = read_rules(paths)
        self.rules = merge_rules(files)
        own_files = list(zip(paths, files[len(files) - len(paths) :], strict=True))
        for path, file in own_files:
            check_references(file, self.rules, path.name)

        linker = load_linker(vocabulary)
        self.concepts = linker.vocabulary
        trained = None
        if coder is not None:
            from konsilium.extraction.coder.coder import load_coder  # only a coder needs numpy

            trained = load_coder(coder, vocabulary)
        lexicon = Lexicon()
        self._sections = SectionFinder(self.rules.sections, lexicon)
        self._cues = lexicon.index((phrase, cue) for cue in self.rules.cues for phrase in cue.phrases)
        measurements, drugs, functions = Measurements(self.rules, lexicon), Drugs(self.rules, lexicon), Functions()
        mapping_paths = [Path(path) for path in mappings]
        self._components: list[Component] = [
            Findings(
                self.rules.findings, self.rules.heads, lexicon, Opening(linker, trained.is_line if trained else None)
            ),
            measurements,
            Concepts(linker, self.rules.findings, trained),
            drugs,
            Statements(lexicon),
            CodeMapping(mapping_paths, self.rules, measurements, linker.vocabulary, drugs.dictionary, self.extract),
            functions,
            Calculations(measurements.quantities),
        ]
        self._codes = token_codes(lexicon.compile(), linker.scanner)
        self.version = _version(
            [*paths, *mapping_paths], linker.version, functions.version, trained.version if trained else ""
        )

        for path, file in own_files:
            if failures := list(failed_examples(file, self.extract)):
                raise InputError(Phrase("{}: {}.", "{}: {}.").format(path.name, join_phrases("; ", [*failures])))

    def extract(self, text: str, record: RecordContext | None = None) -> list[Feature]:
        """The features in the order of the text; those with no place in it come last."""
        [result] = self.extract_each([(text, record)])
        if isinstance(result, InputError):
            raise result
        return result

    def extract_each(self, texts: Iterable[tuple[str, RecordContext | None]]) -> list[list[Feature] | InputError]:
        """The features of each text, or what is wrong with it.

        Each component goes over all the texts in turn, which is quicker: its tables stay in the processor's cache.
        """
        notes = [self._note(text, record) for text, record in texts]
        for component in self._components:
            for number, note in enumerate(notes):
                if isinstance(note, Note):
                    try:
                        component(note)
                    except InputError as error:
                        notes[number] = error
        return [sorted(note.features, key=_place) if isinstance(note, Note) else note for note in notes]

    def _note(self, text: str, record: RecordContext | None) -> Note | InputError:
        if len(text) > MAX_TEXT_CHARACTERS:
            too_long = Phrase(
                "The text is longer than {:,} characters. Split it into records.",
                "Текст длиннее {:,} символов. Разбейте его на записи.",
            )
            return InputError(too_long.format(MAX_TEXT_CHARACTERS))
        return Note(text, record or _NO_RECORD, self.version, self._codes, self._sections, self._cues)


def _place(feature: Feature) -> int:
    return MAX_TEXT_CHARACTERS if feature.start is None else feature.start


def _version(files: Sequence[Path], *parts: str) -> str:
    """The release, and a hash of all that decides the features."""
    digest = hashlib.sha256(" ".join(parts).encode())
    own = [path for folder in (_PACKAGE, _PACKAGE.with_name("text")) for path in sorted(folder.rglob("*.*"))]
    for path in [*(path for path in own if path.suffix in (".py", ".toml")), *files]:
        digest.update(path.read_bytes())
    return f"{product_version()}+{digest.hexdigest()[:10]}"
