"""Give cases to a language model and collect its diagnoses."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.client import ChatClient
from konsilium.llm.messages import CallFailed, Outcome, Usage
from konsilium.llm.settings import ChatModel, read_chat_model
from konsilium.matching.loading import load_matcher
from konsilium.matching.matcher import SAME_AT
from konsilium.progress import Progress, no_progress
from konsilium.provenance import Provenance
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import proportion
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.writer import check_table_path, write_table
from konsilium.trials.asking.cases import ID_NAMES, TEXT_NAMES, Cases, read_cases
from konsilium.trials.asking.prompts import fill_prompt, read_prompt
from konsilium.trials.asking.replies import parse_diagnoses
from konsilium.trials.asking.results import Answer, AskResult

RECORD_FORMAT = 1
MAX_K = 20
MAX_REPEATS = 100

_CUT_SHORT = Phrase("cut short: raise max_tokens", "ответ оборван: увеличьте max_tokens")
_BAD_COUNTS = Phrase(
    "k lies between 1 and {}, repeats between 1 and {}, and turns is not negative.",
    "k должно быть от 1 до {}, число повторов — от 1 до {}, а turns — не меньше нуля.",
).format(MAX_K, MAX_REPEATS)
_NOT_OURS = Phrase(
    "{} exists and was not written by `ask`. Name a new file: `panel` reads several tables.",
    "Файл {} уже есть и создан не командой `ask`. Укажите новый: `panel` читает несколько таблиц.",
)


def ask_model(
    cases: TableSource,
    model: ChatModel | str | Path,
    out: str | Path | None = None,
    *,
    columns: Sequence[str] = (),
    id_column: str | None = None,
    rater: str | None = None,
    k: int = 3,
    prompt: str | Path | None = None,
    turns: Sequence[int] = (),
    repeats: int = 1,
    cache: str | Path | None = None,
    fresh: bool = False,
    progress: Progress = no_progress,
) -> AskResult:
    """Ask for up to k diagnoses of each case, sending only `columns`.

    `out` gets the table that `panel` reads; beside it go the run's record and, unless `cache` names another, the cache.
    Each value of `turns` and each repeat is a rater of its own: `name@4`, `name#2`.
    """
    if not (1 <= k <= MAX_K and 1 <= repeats <= MAX_REPEATS and min(turns, default=0) >= 0):
        raise InputError(_BAD_COUNTS)
    model = read_chat_model(model)
    if out is not None:
        out = check_table_path(out)
        if out.exists() and not record_path(out).exists():
            raise InputError(_NOT_OURS.format(out))
        cache = cache or out.with_name(out.name + ".cache")
    table = read_table(cases, [*columns, *([id_column] if id_column else ID_NAMES), *TEXT_NAMES])
    read = read_cases(table, columns, id_column)
    name = rater or model.name
    texts = {f"{name}@{count}": read.texts(count) for count in turns} or {name: read.texts()}
    template = read_prompt(prompt, read.texts())
    calls = [
        (case, variant + f"#{repeat + 1}" * (repeats > 1), repeat, fill_prompt(template, text, k))
        for variant, repeat in itertools.product(texts, range(repeats))
        for case, text in zip(read.ids, texts[variant], strict=True)
    ]
    ids, raters, repeat_numbers, chats = zip(*calls, strict=True)
    with ChatClient(model, cache, fresh=fresh) as client:
        outcomes = client.complete_all(chats, progress, repeat_numbers)
    answers = tuple(_answer(*call, k) for call in zip(ids, raters, outcomes, strict=True))
    size, usage = len(read.ids) * repeats, Usage.of(outcomes)
    stability = {
        variant: _stability(answers[index * size : (index + 1) * size])
        for index, variant in enumerate(texts)
        if repeats > 1
    }
    settings = {"columns": list(read.columns), "k": k, "turns": list(turns), "repeats": repeats}
    provenance = Provenance({str(table.name): table.sha256}, settings)
    result = AskResult(model, template, answers, usage, stability, tuple(_notes(read, answers, usage)), provenance)
    if out is not None:
        record = {"format": RECORD_FORMAT, **result.to_json(), "replies": [asdict(answer) for answer in answers]}
        out.parent.mkdir(parents=True, exist_ok=True)
        record_path(out).write_text(json.dumps(record, ensure_ascii=False, indent=1), "utf-8")
        write_table(result.answers, out)
    return result


def record_path(out: Path) -> Path:
    return out.with_name(out.name + ".json")


def _answer(case: str, rater: str, outcome: Outcome, k: int) -> Answer:
    if isinstance(outcome, CallFailed):
        return Answer(case, rater, "failed", error=outcome.reason)
    if outcome.finish == "refused":
        return Answer(case, rater, "refused", reply=outcome)
    if diagnoses := parse_diagnoses(outcome.text, k, cut_short=outcome.finish == "length"):
        return Answer(case, rater, "answered", tuple(diagnoses), reply=outcome)
    if outcome.finish == "length":  # our limit is at fault, not the model, so a verdict must stay provisional
        return Answer(case, rater, "failed", error=_CUT_SHORT, reply=outcome)
    return Answer(case, rater, "unreadable", reply=outcome)


def _stability(answers: Sequence[Answer]) -> Estimate:
    """Over the cases in which no call failed. Two replies without a diagnosis agree."""
    failed = {answer.case for answer in answers if answer.status == "failed"}
    firsts: dict[str, set[str]] = {}
    for answer in answers:
        if answer.case not in failed:
            firsts.setdefault(answer.case, set()).add(answer.diagnoses[0] if answer.diagnoses else "")
    pairs = [(case, pair) for case, names in firsts.items() for pair in itertools.combinations(sorted(names), 2)]
    same = (load_matcher().probabilities([pair for _, pair in pairs]) >= SAME_AT).tolist() if pairs else []
    unstable = {case for (case, pair), agree in zip(pairs, same, strict=True) if not (agree and all(pair))}
    return proportion(len(firsts) - len(unstable), len(firsts))


def _notes(cases: Cases, answers: Sequence[Answer], usage: Usage) -> Iterator[Phrase]:
    if cases.left_out:
        yield Phrase("Not asked, for want of a case id: rows {}.", "Пропущены строки без номера случая: {}.").format(
            cases.left_out
        )
    if usage.cached:
        yield Phrase(
            "Replies from the cache: {:,}. If the model behind this address has changed, run with --fresh.",
            "Ответов из кеша: {:,}. Если модель по этому адресу сменилась, запустите с --fresh.",
        ).format(usage.cached)
    if len(usage.versions) > 1:
        yield Phrase("The replies come from several versions of the model.", "Ответы дали разные версии модели.")
    if cut := sum(answer.reply is not None and answer.reply.finish == "length" for answer in answers):
        yield Phrase(
            "Replies that ran out of tokens, so their lists may be short: {:,}. Raise max_tokens.",
            "Ответов, оборванных по лимиту токенов (списки могут быть неполны): {:,}. Увеличьте max_tokens.",
        ).format(cut)
