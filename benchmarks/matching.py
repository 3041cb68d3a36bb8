"""The built-in matcher: speed beside a MiniLM-L12 cross-encoder, and accuracy where the corpora are at hand."""

import importlib.util
import json
import random
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import polars as pl

from benchmarks.harness import CORPORA, Row, Timing, print_rows, scratch, time_call, time_command
from konsilium.matching.builtin import BuiltinMatcher
from konsilium.panel.evaluation import evaluate_panel
from konsilium.vocabulary.compiling import compile_vocabulary
from konsilium.vocabulary.linker import Linker, load_linker

PEER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PEER_PAIRS = 256
TRIMMINGS = ("{}", "{}?", "Вероятно, {}", "{}, средней степени тяжести", "**{}** (нужно обследование)", "{} справа")


def study(cases: int, strings: int, raters: int = 17) -> list[list[list[str]]]:
    """Three diagnoses from each rater for each case. A case's diagnoses are neighbours in ICD-10, as rivals are."""
    draw = random.Random(0)
    concepts = sorted(load_linker().vocabulary.values(), key=lambda concept: (concept.code, concept.key))
    answers = []
    for _ in range(cases):
        start = draw.randrange(len(concepts) - 40)
        rivals = draw.sample(concepts[start : start + 40], 7)
        pool = [draw.choice(TRIMMINGS).format(draw.choice(draw.choice(rivals).ru)) for _ in range(strings // cases + 2)]
        answers.append([draw.sample(pool, 3) for _ in range(raters)])
    return answers


def pairs_of(answers: list[list[list[str]]]) -> list[tuple[str, str]]:
    return [pair for case in answers for a, b in combinations(case, 2) for pair in product(a, b)]


def time_unseen(pairs: list[tuple[str, str]]) -> Timing:
    """With a fresh linker, so that no string or word has been read before."""
    matcher, version = BuiltinMatcher(), load_linker().version
    matcher.features = type(matcher.features)(Linker(compile_vocabulary((), version), version))
    return time_call(lambda: matcher.probabilities(pairs), repeats=1)


def time_peer(pairs: list[tuple[str, str]]) -> Timing | None:
    """For `PEER_PAIRS` pairs. The classifier's head is untrained, which does not change its speed."""
    if importlib.util.find_spec("sentence_transformers") is None:
        return None
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(PEER, num_labels=1, device="cpu")
    model.predict(pairs[:32])
    return time_call(lambda: model.predict(pairs[:PEER_PAIRS]), repeats=1)


def measure() -> Iterator[Row]:
    usual = pairs_of(study(360, 5_000))
    distinct = list(dict.fromkeys(tuple(sorted(pair)) for pair in usual))
    strings = list(dict.fromkeys(text for pair in usual for text in pair))
    inputs = {
        "a study of 45 cases and 5 raters": pairs_of(study(45, 500, raters=5)),
        "a study of the article's size": usual,
        "its distinct pairs only": distinct,
        "every string new": list(zip(strings[::2], strings[1::2], strict=False)),
        "ten times the article": pairs_of(study(3_600, 50_000)),
    }
    timings = {name: time_unseen(pairs) for name, pairs in inputs.items()}  # before torch fills the heap
    sample = time_peer(random.Random(0).sample(distinct, PEER_PAIRS))
    for name, pairs in inputs.items():
        size = f"{name}: {len(pairs):,} pairs of {len({text for pair in pairs for text in pair}):,} strings"
        scale = len(pairs) / PEER_PAIRS
        peer = sample and Timing(sample.seconds * scale, sample.cpu_seconds * scale)
        note = f"the peer's time is scaled from {PEER_PAIRS} pairs" if peer else ""
        yield Row("match", "library", size, timings[name], "MiniLM-L12 cross-encoder", peer, note)
    yield Row("match", "command", "one pair", time_command("match", "хр. гастирт?", "катар желудка", repeats=3))
    with scratch() as folder:
        table = Path(folder, "pairs.csv")
        pl.DataFrame(usual, schema=["a", "b"], orient="row").write_csv(table)
        yield Row("match", "command", f"{len(usual):,} pairs", time_command("match", "--pairs", table, "--json"))


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def coverage(corpora: Path) -> Iterator[str]:
    """How much real wording gets a concept, and the labelled ICD-10 category."""
    linker = load_linker()
    lines = rows(corpora / "ruccod/check.jsonl")
    read = [(linker.read(e["text"]), e["code"][:3]) for line in lines for e in line["entities"] if e["text"].strip()]
    found = sum(bool(mentions) for mentions, _ in read) / len(read)
    right = sum(bool(mentions) and mentions[0].code[:3] == category for mentions, category in read) / len(read)
    yield f"RuCCoD, {len(read):,} mentions: {found:.1%} get a concept, {right:.1%} the labelled category"
    answers = rows(corpora / "avey/doctors_as_typed.jsonl")
    typed = [line for answer in answers for line in answer["answer"].split("\n") if line.strip()]
    found = sum(bool(linker.read(line)) for line in typed) / len(typed)
    yield f"Avey, {len(typed):,} diagnoses: {found:.1%} get a concept"


def effect_on_scores(corpora: Path) -> Iterator[str]:
    """RPAD@3 and RRAD@3 at hardness 1 through the matcher, and through the labels."""
    answers = pl.DataFrame(
        {"case": case["case"], "rater": rater, "rank": rank, "text": text, "label": label}
        for case in rows(corpora / "diagnoses/check.jsonl")
        for rater, listed in case["answers"].items()
        for rank, (text, label) in enumerate(listed, 1)
    )
    experts = [rater for rater in answers["rater"].unique() if rater.startswith("doctor")]
    results = [
        evaluate_panel(answers.rename({column: "diagnosis"}), experts, matcher=matcher)
        for column, matcher in (("text", "builtin"), ("label", "exact"))
    ]
    for name in sorted(model.name for model in results[0].models):
        ours, labelled = (result.rater(name).score(3) for result in results)
        yield (
            f"{name}: RPAD@3 {ours.rpad.value:.3f}, by the labels {labelled.rpad.value:.3f};"
            f" RRAD@3 {ours.rrad.value:.3f}, by the labels {labelled.rrad.value:.3f}"
        )


if __name__ == "__main__":
    print_rows(measure())
    if CORPORA:
        print(*coverage(CORPORA), *effect_on_scores(CORPORA), sep="\n")
