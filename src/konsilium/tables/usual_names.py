"""The names by which every job finds the columns of cases and patients unasked."""

CASE_ID = ("id", "case", "case_id", "случай", "номер случая", "№ случая")
PATIENT = (
    *("patient", "patient_id", "patientid", "subject_id", "patient_code", "patient_number", "patient_no"),
    *("пациент", "id пациента", "ид пациента", "код пациента", "номер пациента", "№ пациента", "пациент №"),
)
REPLY_PREFIX = "reply_"
REPLY_STATUS = REPLY_PREFIX + "status"
"""In a trial's results, which `metrics` and `monitor` read too."""
