"""Choosing cases (6.2.12) and dividing patients among the splits. Neither depends on the order of the rows."""

import hashlib

import polars as pl

from konsilium.datasets.candidates import OUTCOME
from konsilium.datasets.description import SamplingPlan, SplitPlan
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.spellings import parse_booleans

_TOO_FEW = Phrase(
    "sampling: {:,} are asked for ({}), and only {:,} are eligible.", "sampling: нужно {:,} ({}), а подходят лишь {:,}."
)
_NO_SUCH_SITE = Phrase("split: no case comes from «{}». {}", "split: нет случаев из «{}». {}")


def sampled(cases: pl.DataFrame, plan: SamplingPlan, seed: int) -> pl.Series:
    """Which of these cases, given in the order of their dates, are taken. A method with no numbers takes them all."""
    place = pl.int_range(cases.height, eager=True)
    if plan.by and plan.clusters:
        names = cases[plan.by].drop_nulls().unique()
        _check_enough(plan.clusters, "clusters", len(names))
        chosen = names.gather(_lots(names, seed, "cluster").arg_sort()[: plan.clusters])
        return cases[plan.by].is_in(chosen.implode()).fill_null(False)
    if plan.by and plan.quotas:
        groups = cases[plan.by]
        taken = place < 0
        for name, quota in plan.quotas.items():
            if groups.dtype == pl.Boolean:
                members = groups == parse_booleans(pl.Series([name]))
            else:
                members = groups.cast(pl.String).str.strip_suffix(".0").str.to_lowercase() == name.lower()
            taken |= _first(members.fill_null(False), place, quota, name)
        return taken
    if plan.positives and plan.negatives:
        lots, truth = _lots(cases["id"], seed, "sample"), cases[OUTCOME]
        return _first(truth, lots, plan.positives, "positives") | _first(~truth, lots, plan.negatives, "negatives")
    size = plan.size or cases.height
    if plan.method == "systematic":
        _check_enough(size, "size", cases.height)
        start = _lots(pl.Series([""]), seed, "start")[0] % cases.height
        return place.is_in([(start + step * cases.height) // size for step in range(size)])
    return _first(place >= 0, _lots(cases["id"], seed, "sample") if plan.method == "random" else place, size, "size")


def assign_splits(cases: pl.DataFrame, plan: SplitPlan, seed: int) -> pl.Series:
    """Each case's split. It is null for a case that would put its patient on both sides of a test site or period."""
    patient = cases["patient" if "patient" in cases else "id"]
    truth = cases[OUTCOME]
    frame = pl.DataFrame(
        {"patient": patient, "lot": _lots(patient, seed, "split"), "held": _held_out(cases, plan), "truth": truth}
    )
    # Patients are dealt out within each outcome, so that the splits have about the same prevalence.
    stratum = pl.col("truth").any().over("patient") if truth.dtype == pl.Boolean else pl.lit(True)
    frame = frame.with_columns(stratum=stratum, apart=pl.col("held").all().over("patient"))
    groups = ["stratum", "apart"]
    position = (pl.col("lot").rank("dense").over(groups) - 0.5) / pl.col("lot").n_unique().over(groups)
    shares = plan.shares
    split = pl.when("apart").then(pl.lit("test")).when("held").then(None)
    split = split.when(position < shares["test"]).then(pl.lit("test"))
    split = split.when(position < shares["test"] + shares["validation"]).then(pl.lit("validation"))
    return frame.select(split=split.otherwise(pl.lit("train"))).to_series()


def _held_out(cases: pl.DataFrame, plan: SplitPlan) -> pl.Series:
    held = pl.repeat(False, cases.height, eager=True)
    sites = cases["site"].drop_nulls().unique().sort().to_list() if "site" in cases else []
    for site in plan.test_sites:
        if site not in sites:
            raise InputError(_NO_SUCH_SITE.format(site, suggest(site, sites)))
        held |= cases["site"].eq_missing(site)
    return held | (cases["date"] >= plan.test_since) if plan.test_since else held


def _lots(keys: pl.Series, seed: int, purpose: str) -> pl.Series:
    """A random number for each key, the same in every release and on every machine."""
    digests = (hashlib.blake2b(f"{purpose} {seed} {key}".encode(), digest_size=7).digest() for key in keys)
    return pl.Series([int.from_bytes(digest) for digest in digests], dtype=pl.Int64)


def _first(members: pl.Series, order: pl.Series, size: int, what: str) -> pl.Series:
    _check_enough(size, what, int(members.sum()))
    last: int = order.filter(members).sort()[size - 1]
    return members & (order <= last)


def _check_enough(wanted: int, what: str, eligible: int) -> None:
    if wanted > eligible:
        raise InputError(_TOO_FEW.format(wanted, what, eligible))
