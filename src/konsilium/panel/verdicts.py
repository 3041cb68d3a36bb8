"""From intervals to plain words: a model's verdict, and the release gate."""

from collections.abc import Sequence

from konsilium.language import Phrase, join_phrases
from konsilium.panel.results import Difference, EachWay, GateCheck, RaterResult, Score, Standing, Verdict
from konsilium.panel.settings import LENIENT
from konsilium.stats.estimate import Estimate

_BOTH: dict[Standing, Phrase] = {
    "above": Phrase("closer to the doctors than they are to each other", "ближе к врачам, чем они сами друг к другу"),
    "below": Phrase(
        "further from the doctors than they are from each other", "дальше от врачей, чем они сами друг от друга"
    ),
    "not_shown": Phrase(
        "a difference from the doctors' own agreement is not shown", "отличие от согласия самих врачей не доказано"
    ),
}
_MIXED = Phrase("by precision, {}; by recall, {}", "по точности {}; по полноте {}")
_NOT_AT_FIRST = Phrase("{}, but further on the first diagnosis alone", "{}, но по одному первому диагнозу — дальше")
_MANY_SKIPPED = 0.1
_SKIPPED = Phrase(
    "{}; cases with no answer ({:,} of {:,}) count as misses",
    "{}; случаи без ответа ({:,} из {:,}) засчитаны как промахи",
)
_PROVISIONAL = Phrase(
    "provisional: failed calls ({:,}) count as misses", "предварительно: сбои вызовов ({:,}) засчитаны как промахи"
)
_DEPENDS = Phrase(
    "this depends on the doubtful pairs, so have them judged", "вывод зависит от сомнительных пар, их нужно разметить"
)


def standing(score: Estimate) -> Standing:
    if score.low is None or score.high is None:
        return "undefined"
    return "above" if score.low > 1 else "below" if score.high < 1 else "not_shown"


def standings(score: Score) -> tuple[Standing, Standing]:
    return standing(score.rpad), standing(score.rrad)


def reach_verdict(model: RaterResult, each_way: EachWay | None, cases: int) -> Verdict:
    strict, lenient, failed_calls = model.score(), model.score(hardness=LENIENT), model.lists.failed
    precision, recall = standings(strict)
    if precision == "undefined" or recall == "undefined":
        words = Phrase("no verdict: {}", "вывода нет: {}").format(strict.rpad.reason)
    else:
        words = _BOTH[precision] if precision == recall else _MIXED.format(_BOTH[precision], _BOTH[recall])
    if "above" in (precision, recall) and standing(model.score(1).rpad) == "below":
        words = _NOT_AT_FIRST.format(words)
    if (skipped := cases - model.lists.answered - failed_calls) > _MANY_SKIPPED * cases:
        words = _SKIPPED.format(words, skipped, cases)
    others = [each_way.as_same, each_way.as_different] if each_way else []
    depends = any(standings(other) != (precision, recall) for other in others)
    text = _with_caveats(words, failed_calls, depends)
    # A true score only rises as hardness falls, though its interval widens: what is shown at 1 holds at 0.
    fit = [
        hard if hard == "above" else soft for hard, soft in zip((precision, recall), standings(lenient), strict=True)
    ]
    return Verdict(precision, recall, fit[0], fit[1], failed_calls > 0, depends, text)


def check_release(
    difference: Difference, each_way: Sequence[Difference], margin: float | None, failed_calls: int
) -> GateCheck:
    """Without a margin, a release fails when it is shown to be worse. With one, it must be shown to lose less."""
    passed, words = _gate(difference, margin)
    depends = any(_gate(other, margin)[0] != passed for other in each_way)
    return GateCheck(
        difference, margin, passed and not failed_calls, depends, _with_caveats(words, failed_calls, depends)
    )


def _gate(difference: Difference, margin: float | None) -> tuple[bool, Phrase]:
    worse = []
    for name, change in [("RPAD", difference.rpad), ("RRAD", difference.rrad)]:
        if change.low is None or change.high is None:
            return False, Phrase("cannot be compared with «{}»: {}", "нельзя сравнить с «{}»: {}").format(
                difference.b, change.reason
            )
        if change.high < 0 if margin is None else change.low <= -margin:
            worse.append(name)
    if margin is None and worse:
        words = Phrase("worse than «{baseline}» by {scores}", "хуже, чем «{baseline}», по {scores}")
    elif margin is None:
        words = Phrase("not shown to be worse than «{baseline}»", "ухудшение по сравнению с «{baseline}» не доказано")
    elif worse:
        words = Phrase(
            "may lose more than {margin:g} of {scores} against «{baseline}»",
            "может уступать «{baseline}» больше {margin:g} по {scores}",
        )
    else:
        words = Phrase(
            "loses less than {margin:g} against «{baseline}», if anything",
            "если и уступает «{baseline}», то меньше {margin:g}",
        )
    return not worse, words.format(baseline=difference.b, scores=", ".join(worse), margin=margin)


def _with_caveats(words: Phrase, failed_calls: int, depends: bool) -> Phrase:
    return join_phrases("; ", [words, *[_PROVISIONAL.format(failed_calls)] * bool(failed_calls), *[_DEPENDS] * depends])
