"""Feature extraction beside EDS-NLP, which is given a smaller job: sentences, 2,000 terms and negation.

KONSILIUM_EDSNLP_PYTHON names a Python with `edsnlp` installed; without it there is no peer. Each side reads the same
notes once, in a fresh process on one core, and its start-up is timed apart. The peer's time grows with the number of
terms that it finds, and it knows no Russian inflection, so it runs with two lists: the commonest long words of the
notes, which match about as often as our features do, and our concepts' names, which match seldom. Words are
analysed once, so a long run is quicker than its beginning: one row times unseen notes after others have been read.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CORPORA, Row, Timing, print_rows, scratch, time_call, time_command
from konsilium.extraction.extractor import Extractor
from konsilium.vocabulary.linker import load_linker

PEER_PYTHON = os.environ.get("KONSILIUM_EDSNLP_PYTHON")
PEER_TERMS = 2000
LARGE = os.environ.get("KONSILIUM_BENCHMARK_LARGE") == "1"
ROUNDS = 3 if LARGE else 1

_TIMED = """
import json, sys, time
earlier, later = json.load(open(sys.argv[1], encoding="utf-8"))
{setup}
texts = earlier
{work}
texts = later
wall, cpu = time.perf_counter(), time.process_time()
found = {work}
print(time.perf_counter() - wall, time.process_time() - cpu, found)
"""
_OURS = _TIMED.format(
    setup="""
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.running import extract_notes
from konsilium.extraction.sources import SourceNote
extractor = Extractor()
""",
    work="sum(len(note.features) for note in extract_notes((SourceNote('', text) for text in texts), extractor))",
)
_PEER = _TIMED.format(
    setup="""
import edsnlp, edsnlp.pipes as eds
nlp = edsnlp.blank("eds")
nlp.add_pipe(eds.sentences())
nlp.add_pipe(eds.normalizer())
nlp.add_pipe(eds.matcher(terms={"term": json.load(open(sys.argv[2], encoding="utf-8"))}, attr="NORM"))
nlp.add_pipe(eds.negation())
""",
    work="sum(len(doc.ents) for doc in nlp.pipe(texts))",
)

_SENTENCES = [
    "Жалобы на боли в пояснице, тошноту и слабость.",
    "Кашля, одышки нет.",
    "АД {0}/80 мм рт. ст., ЧСС {1} в мин.",
    "ОАК: гемоглобин {0} г/л, СОЭ 12 мм/ч.",
    "Принимает эналаприл 10 мг 2 раза в день.",
    "Состояние удовлетворительное, кожа чистая, живот мягкий, печень у края рёберной дуги.",
    "Диагноз: хронический гастрит, обострение.\n",
]


def _synthetic(count: int, sentences: int) -> Iterator[str]:
    draw = random.Random(0)
    for _ in range(count):
        chosen = draw.choices(_SENTENCES, k=sentences)
        yield " ".join(sentence.format(draw.randint(100, 170), draw.randint(50, 110)) for sentence in chosen)


def _write(path: Path, texts: Iterator[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": n, "text": text}, ensure_ascii=False) + "\n" for n, text in enumerate(texts))
    return path


def _time_script(python: str, script: str, *arguments: Path) -> Timing:
    timings = []
    for _ in range(ROUNDS):
        done = subprocess.run([python, "-c", script, *arguments], capture_output=True, text=True, check=True)
        seconds, cpu_seconds, found = map(float, done.stdout.split())
        if not found:
            raise RuntimeError("nothing was found, so the time means nothing")
        timings.append(Timing(seconds, cpu_seconds))
    return min(timings, key=lambda timing: timing.seconds)


def _beside_peer(folder: Path, corpora: Path) -> Iterator[Row]:
    files = {name: corpora / "notes" / f"{name}.jsonl" for name in ("complaints", "summaries")}
    sets = {name: [json.loads(line)["text"] for line in path.open(encoding="utf-8")] for name, path in files.items()}
    every = sets["complaints"] + sets["summaries"]
    mixed = random.Random(0).sample(distinct := list(dict.fromkeys(every)), len(distinct))
    half = len(mixed) // 2
    runs = {name: ([], texts) for name, texts in sets.items()} | {"notes of both kinds": ([], every)}
    runs["notes, after as many others"] = mixed[:half], mixed[half:]
    words = Counter(word for text in every for word in re.findall("[а-я]{6,}", text.lower()))
    concepts = sorted(load_linker().vocabulary.values(), key=lambda concept: not concept.finding)
    lists = {
        "common words": [word for word, _ in words.most_common(PEER_TERMS)],
        "concept names": [concept.title.ru.lower() for concept in concepts[:PEER_TERMS]],
    }
    notes = folder / "notes.json"
    for name, (earlier, texts) in runs.items():
        notes.write_text(json.dumps([earlier, texts]))
        characters = sum(map(len, texts))
        size = f"{len(texts):,} real {name}, {characters:,} characters"
        ours = _time_script(sys.executable, _OURS, notes)
        rate = f"{characters / ours.cpu_seconds:,.0f} characters a second"
        if not PEER_PYTHON:
            yield Row("extract", "library", size, ours, note=rate)
            continue
        for kind, terms in lists.items():
            (folder / "terms.json").write_text(json.dumps(terms))
            peer = _time_script(PEER_PYTHON, _PEER, notes, folder / "terms.json")
            yield Row("extract", "library", size, ours, f"EDS-NLP, {kind}", peer, rate)
    timing = time_command("extract", _write(folder / "notes.jsonl", iter(every)), "--json")
    yield Row("extract", "command", f"{len(every):,} real notes of both kinds", timing, note="with start-up")


def measure() -> Iterator[Row]:
    with scratch() as name:
        folder = Path(name)
        one = _write(folder / "one.jsonl", _synthetic(1, 5))
        yield Row("extract", "command", "1 note", time_command("extract", one, "--json", repeats=3), note="start-up")
        if CORPORA:
            yield from _beside_peer(folder, CORPORA)
        for count in (100_000, 1_000_000) if LARGE else (10_000, 100_000):
            table = _write(folder / "many.jsonl", _synthetic(count, 1))
            yield Row("extract", "command", f"{count:,} one-line notes", time_command("extract", table, "--json"))
    extractor = Extractor()
    for sentences in (7_000, 70_000):
        text = next(_synthetic(1, sentences))
        timing = time_call(lambda text=text: extractor.extract(text), repeats=1)
        yield Row("extract", "library", f"one note of {len(text.encode()) / 1e6:.1f} MB", timing)
    for repeats in (1_000, 10_000):
        texts = [f"{token} " * repeats for token in ("боль", "нет", "АД", "1", "гастрит", "(", "диагноз:")]
        timing = time_call(lambda texts=texts: [extractor.extract(text) for text in texts], repeats=1)
        yield Row("extract", "library", f"7 tokens, each repeated {repeats:,} times", timing)


if __name__ == "__main__":
    print_rows(measure())
