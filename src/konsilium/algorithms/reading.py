"""An input's value from a profile, as of the profile's day."""

import datetime
from bisect import bisect_left
from typing import TYPE_CHECKING

from konsilium.algorithms.cells import read_cell
from konsilium.algorithms.inputs import Input, Reading
from konsilium.language import Phrase

if TYPE_CHECKING:
    from konsilium.records.profile import Fact, Profile

SUSPICION_DAYS = 180
"""How long a suspected diagnosis that was neither confirmed nor ruled out leaves an input in doubt."""

_LAST_DAY = datetime.date.max.toordinal()
_DISPUTED = Phrase("the records disagree", "записи противоречат друг другу")
_SUSPECTED = Phrase("suspected, and neither confirmed nor ruled out", "под вопросом: не подтверждено и не исключено")
_UNUSABLE = Phrase(
    "the latest value is implausible or in an unknown unit",
    "последнее значение неправдоподобно или в неизвестных единицах",
)
_BOUND = Phrase("the latest value is only a bound, {} {:g}", "последнее значение — лишь граница, {} {:g}")
_OTHER_UNIT = Phrase("the profile has it in {}, not {}", "в профиле единицы {}, а не {}")
_STALE = Phrase(
    "the latest value, of {:%d.%m.%Y}, is older than {} days", "последнее значение от {:%d.%m.%Y} старше {} дн."
)


def read_input(declared: Input, profile: "Profile") -> Reading:
    day = profile.on or max((record.date for record in profile.records), default=datetime.datetime.min).date()
    is_coded = bool(declared.diagnoses or declared.drugs)
    feature = declared.feature or (None if is_coded else declared.name)
    found = _feature(declared, feature, profile, day) if feature else Reading()
    if is_coded and (coded := _coded(declared, profile, day)):
        found = _joined(declared, found, coded)
    if found.value is None and (found.fault is None or found.fault.kind == "missing"):
        return declared.missing() if declared.unrecorded == "missing" else Reading(False, unrecorded=True)
    return found


def _feature(declared: Input, feature: str, profile: "Profile", day: datetime.date) -> Reading:
    if profile.is_disputed(feature):
        return declared.refuse("conflict", _DISPUTED)
    if feature == "sex":
        return read_cell(declared, profile.sex)
    if feature == "age":
        return _age(declared, profile, day)
    history = [fact for fact in profile.history(feature) if fact.feature.subject == declared.subject]
    latest = profile.latest(feature) if declared.subject == "patient" else history[-1] if history else None
    # An older value must not stand in for a newer one that cannot be used, or could not be calculated.
    sources = (latest.feature.details or {}).get("inputs") if latest else None
    if isinstance(sources, list | dict):
        history += [fact for source in sources for fact in profile.history(source)]
    for fact in history:
        if fact.feature.flag and not fact.feature.past and (latest is None or fact.date > latest.date):
            return _sourced(declared.refuse("implausible", _UNUSABLE), fact, None)
    if latest is None:
        return Reading()
    if not _within(latest, declared.max_age_days, day):
        return _sourced(declared.refuse("stale", _STALE, latest.date, declared.max_age_days), latest, None)
    return _sourced(_value(declared, latest), latest, declared.max_age_days)


def _value(declared: Input, fact: "Fact") -> Reading:
    feature = fact.feature
    if feature.assertion == "possible":
        return declared.refuse("conflict", _SUSPECTED)
    if feature.assertion == "absent" and declared.type != "binary":
        return declared.missing()
    if declared.unit and feature.unit and feature.unit != declared.unit:
        return declared.refuse("implausible", _OTHER_UNIT, feature.unit, declared.unit)
    if declared.type == "number" and (sign := (feature.details or {}).get("comparator")):
        return declared.refuse("missing", _BOUND, sign, feature.value)
    return read_cell(declared, feature.value)


def _coded(declared: Input, profile: "Profile", day: datetime.date) -> Reading | None:
    """With no age limit the question is «ever?»; with one it is «now?», and a later denial ends the episode."""
    window = declared.max_age_days
    facts = [
        fact
        for feature, codes in (("diagnosis", declared.diagnoses), ("drug", declared.drugs))
        if codes
        for fact in profile.history(feature)
        if (fact.feature.code or "").startswith(codes) and fact.feature.subject == declared.subject
        if _within(fact, window, day)
    ]
    denials = [fact for fact in facts if fact.feature.assertion == "absent" or (window and _is_withdrawn(fact))]
    doubt = None
    for fact in reversed(facts):
        if fact in denials or (window and fact.feature.past and not fact.feature.date):
            continue
        denied = max((denial.record.date for denial in denials if _denies(denial, fact)), default=None)
        stands = denied is None or denied < fact.record.date
        if fact.feature.assertion == "possible":
            if stands and _within(fact, SUSPICION_DAYS, day):
                lasts = min(window or SUSPICION_DAYS, SUSPICION_DAYS)
                doubt = doubt or _sourced(declared.refuse("conflict", _SUSPECTED), fact, lasts)
        elif stands or (window is None and fact.feature.feature == "drug"):
            return _sourced(Reading(True), fact, window)
        elif window is None or denied == fact.record.date:
            doubt = doubt or _sourced(declared.refuse("conflict", _DISPUTED), fact, window)
    if declared.diagnoses:  # not taking a drug does not deny the illness
        denials = [denial for denial in denials if denial.feature.feature == "diagnosis"]
    return doubt or (_sourced(Reading(False), denials[-1], window) if denials else None)


def _is_withdrawn(fact: "Fact") -> bool:
    return (fact.feature.details or {}).get("status") == "withdrawn"


def _denies(denial: "Fact", fact: "Fact") -> bool:
    """«No diabetes» denies type 2 diabetes; «no type 1 diabetes» does not."""
    broader = (fact.feature.details or {}).get("ancestors")
    is_broader = isinstance(broader, list) and denial.feature.value in broader
    return is_broader or denial.feature.code == fact.feature.code


def _joined(declared: Input, stated: Reading, coded: Reading) -> Reading:
    """Codes can show a yes. Denying one of them does not answer the feature's wider question."""
    if stated.value or (declared.feature and coded.value is False):
        return stated
    if stated.value is False and coded.value and stated.date and coded.date and stated.date >= coded.date:
        return stated._replace(value=None, fault=declared.refuse("conflict", _DISPUTED).fault)
    return coded


def _within(fact: "Fact", days: int | None, day: datetime.date) -> bool:
    return days is None or (day - fact.date.date()).days <= days


def _sourced(found: Reading, fact: "Fact", days: int | None) -> Reading:
    date = fact.date.date()
    until = None if days is None else datetime.date.fromordinal(min(date.toordinal() + days, _LAST_DAY))
    is_whole = fact.feature.date is None or len(fact.feature.date) > len("2024-03")  # «в 2019 году» is not 1 January
    return Reading(found.value, found.fault, date if is_whole else None, fact.record.id, fact.sentence, until=until)


def _age(declared: Input, profile: "Profile", day: datetime.date) -> Reading:
    """The next birthday is found by halving, since a profile may know the age and not the birth date."""
    age = profile.age_on(day)
    first = day.toordinal()
    days = range(first, min(first + 367, _LAST_DAY + 1))
    same = bisect_left(days, True, key=lambda later: profile.age_on(datetime.date.fromordinal(later)) != age)
    return read_cell(declared, age)._replace(until=datetime.date.fromordinal(first + same - 1))
