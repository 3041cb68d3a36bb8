"""The columns that say whose case it is, and not what is in it."""

from konsilium.tables.usual_names import CASE_ID
from konsilium.tables.usual_names import PATIENT as PATIENT

ID = (*CASE_ID, "record", "record_id", "ид", "запись", "номер записи", "id записи")
DATE = ("date", "index_date", "дата", "дата записи", "дата приёма", "дата визита")
SITE = ("site", "supplier", "clinic", "клиника", "поставщик", "медицинская организация")
REGION = ("region", "регион")
TEXT = ("text", "note", "notes", "dialogue", "complaints", "текст", "диалог", "жалобы", "анамнез")

OWN = ("id", "patient", "split", "date", "site", "region", "kind")
"""The columns of a frozen data set besides its features and outcome, in order."""
