"""The columns that say whose case it is, and not what is in it."""

ID = ("id", "case", "case_id", "record", "record_id", "ид", "случай", "запись", "номер записи", "id записи")
PATIENT = (
    *("patient", "patient_id", "patientid", "subject_id"),
    *("пациент", "id пациента", "ид пациента", "код пациента", "номер пациента"),
)
DATE = ("date", "index_date", "дата", "дата записи", "дата приёма", "дата визита")
SITE = ("site", "supplier", "clinic", "клиника", "поставщик", "медицинская организация")
REGION = ("region", "регион")
TEXT = ("text", "note", "notes", "dialogue", "complaints", "текст", "диалог", "жалобы", "анамнез")

OWN = ("id", "patient", "split", "date", "site", "region", "kind")
"""The columns of a frozen data set besides its features and outcome, in order."""
