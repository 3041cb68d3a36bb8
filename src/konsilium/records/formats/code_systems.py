"""Short names of the code systems that extraction maps, by their OIDs and FHIR addresses."""

LOINC = "http://loinc.org"
ICD10 = "http://hl7.org/fhir/sid/icd-10"
ATC = "http://www.whocc.no/atc"
UCUM = "http://unitsofmeasure.org"
SNILS_OID = "1.2.643.100.3"

# In the order of preference among several codings of one thing.
_NAMES = {
    "loinc": (LOINC, "2.16.840.1.113883.6.1"),
    "icd10": (ICD10, f"{ICD10}-cm", "2.16.840.1.113883.6.3", "2.16.840.1.113883.6.90", "1.2.643.5.1.13.13.11.1005"),
    "atc": (ATC, "2.16.840.1.113883.6.73"),
    "nsi-vital": ("1.2.643.5.1.13.13.99.2.262",),
    "nsi-lab": ("1.2.643.5.1.13.13.11.1080",),
    "esklp": ("1.2.643.5.1.13.13.99.2.611",),
    "snomed": ("http://snomed.info/sct", "2.16.840.1.113883.6.96"),
}
_BY_ADDRESS = {address: name for name, addresses in _NAMES.items() for address in addresses}
_RANKS = {name: rank for rank, name in enumerate(_NAMES)}

Coding = tuple[str, str, str | None]
"""A system, a code and its display."""


def best_coding(codings: list[Coding]) -> Coding:
    """The coding in the best-known system, under that system's short name; a blank one when there is none."""
    bare = [(system.removeprefix("urn:oid:"), code, display) for system, code, display in codings]
    named = [(_BY_ADDRESS.get(system, system), code, display) for system, code, display in bare]
    return min(named, key=lambda coding: _RANKS.get(coding[0], len(_RANKS)), default=("", "", None))
