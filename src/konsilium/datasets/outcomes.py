"""A patient's outcome within the window that follows an index date."""

import datetime
from typing import NamedTuple

from konsilium.datasets.criteria import Test, parse
from konsilium.datasets.description import FeatureSource, Outcome
from konsilium.datasets.passport import Reason
from konsilium.records.profile import Fact, Profile


class Observation(NamedTuple):
    day: datetime.date
    """When it was first known to hold: the date that the text gives, or else its record's."""
    found: bool | str | None
    """None for a suspicion; a code for a main diagnosis."""
    undated: bool
    """Told as history, with no date."""


class Timeline:
    """All that a patient's records ever say of the outcome."""

    def __init__(self, outcome: Outcome, source: FeatureSource, profile: Profile) -> None:
        self._outcome = outcome
        self._test = parse(outcome.when)[0] if outcome.when else Test(outcome.name, "", "", negated=False)
        self._last_visit = profile.records[-1].date.date()
        facts = [fact for fact in profile.facts if self._is_about(fact, source)]
        observations = (seen for fact in facts for seen in self._observed(fact, source.is_coded))
        self.observations = sorted(observations, key=lambda seen: seen.day)
        self._negative = outcome.negative_rule

    def after(self, index: datetime.date) -> tuple[bool | str | None, Reason | None]:
        """The reference value, or the reason why there is none."""
        start = index + datetime.timedelta(self._outcome.from_day)
        end = index + datetime.timedelta(self._outcome.window_days or 0)
        within = [seen for seen in self.observations if start <= seen.day <= end]
        if self._outcome.task == "diagnosis":
            codes = [seen.found for seen in within if seen.found and not seen.undated]
            return (codes[-1], None) if codes else (None, "no_reference")
        first = next((seen for seen in self.observations if seen.found), None)
        if first and first.day < start:
            return None, "earlier_outcome"
        if any(seen.found and not seen.undated for seen in within):
            return True, None
        denied_later = any(seen.found is False and seen.day >= end for seen in self.observations)
        if first and first.undated and not denied_later:
            return None, "undated_outcome"
        if within and within[-1].found is None and not denied_later:
            return None, "unconfirmed"
        if self._negative == "recorded":
            return (False, None) if any(seen.found is False for seen in within) else (None, "no_reference")
        return (False, None) if self._negative == "silent" or self._last_visit >= end else (None, "lost")

    def _is_about(self, fact: Fact, source: FeatureSource) -> bool:
        feature = fact.feature
        if feature.subject != "patient" or feature.flag:
            return False
        if self._outcome.task == "diagnosis":
            return feature.feature == "diagnosis" and (feature.details or {}).get("role") == "main"
        if feature.feature in ("diagnosis", "drug"):
            return (feature.code or "").startswith(source.diagnoses if feature.feature == "diagnosis" else source.drugs)
        return feature.feature == (source.feature or self._outcome.feature)

    def _observed(self, fact: Fact, is_coded: bool) -> list[Observation]:
        feature = fact.feature
        found: bool | str | None
        if feature.assertion == "possible" or (feature.details or {}).get("comparator"):
            found = None
        elif self._outcome.task == "diagnosis":
            found = feature.code
        else:
            value = feature.assertion == "present" if is_coded or feature.type == "binary" else feature.value
            found = self._test.met_by(value)
        # A diagnosis repeated word for word at a later visit holds there too; a copied measurement does not.
        repeats = fact.copies if self._outcome.task == "diagnosis" else ()
        days = [fact.date, *(record.date for record in repeats)]
        return [Observation(day.date(), found, feature.past and not feature.date) for day in days]
