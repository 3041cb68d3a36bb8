"""The names by which every job finds the columns of cases and patients unasked."""

CASE_ID = ("id", "case", "case_id", "случай", "номер случая")
PATIENT = (
    *("patient", "patient_id", "patientid", "subject_id"),
    *("пациент", "id пациента", "ид пациента", "код пациента", "номер пациента"),
)
REPLY_PREFIX = "reply_"
REPLY_STATUS = REPLY_PREFIX + "status"
"""In a trial's results, which `metrics` and `monitor` read too."""
