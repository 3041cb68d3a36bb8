"""Dialogues of a doctor and a patient, whole or cut short."""

import json
import re

_DOCTOR = ("врач", "доктор", "ассистент", "doctor", "physician", "assistant")
_PATIENT = ("пациентка", "пациент", "больной", "больная", "пользователь", "patient", "user")
_LABEL = re.compile(
    rf"(?:^[ \t\xa0*]{{0,8}}|(?<=[.?!]\s))({'|'.join(_DOCTOR + _PATIENT)})\*{{0,2}}\s?:\**", re.I | re.M
)
_SPEAKER_KEYS = ("role", "speaker", "author")
_TEXT_KEYS = ("content", "text", "message")


def dialogue_text(cell: str) -> str:
    """A JSON list of messages as labelled lines, without system messages and other fields. Other text stays as is."""
    try:
        messages = json.loads(cell) if cell.startswith("[") else None
    except (ValueError, RecursionError):
        return cell
    if not messages or not all(isinstance(message, dict) for message in messages):
        return cell
    spoken = [(_field(message, _SPEAKER_KEYS), _field(message, _TEXT_KEYS)) for message in messages]
    if not all(speaker for speaker, _ in spoken) or not any(text for _, text in spoken):
        return cell
    russian = any(re.search("[а-я]", text) for _, text in spoken)
    doctor, patient = ("Врач", "Пациент") if russian else ("Doctor", "Patient")
    labels = dict.fromkeys(_DOCTOR, doctor) | dict.fromkeys(_PATIENT, patient)
    return "\n".join(
        f"{labels.get(speaker.lower(), speaker)}: {text}" for speaker, text in spoken if speaker.lower() != "system"
    )


def _field(message: dict[str, object], keys: tuple[str, ...]) -> str:
    return next((str(message[key]).strip() for key in keys if message.get(key) is not None), "")


def cut_dialogue(text: str, questions: int) -> str | None:
    """The dialogue up to the answer to the doctor's nth question. None if the text is not a dialogue.

    Messages in a row from the doctor are one question, and a last one that got no answer is left out.
    """
    labels = list(_LABEL.finditer(text))
    by_doctor = [label[1].lower() in _DOCTOR for label in labels]
    if len(set(by_doctor)) < 2:
        return None
    starts = [
        label.start() for index, label in enumerate(labels) if by_doctor[index] and not (index and by_doctor[index - 1])
    ]
    answered = len(starts) - by_doctor[-1]
    return text[: [*starts, len(text)][min(questions, answered)]].strip()
