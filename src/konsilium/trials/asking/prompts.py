"""The text around a case. The two bundled prompts are among the examples, for users to copy and edit."""

import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.messages import Chat, Message
from konsilium.tables.decoding import decode

_DIVIDER = re.compile(r"^---[ \t]*$", re.MULTILINE)


def read_prompt(source: str | Path | None, texts: Iterable[str]) -> str:
    """`ru`, `en`, a file, or with None the bundled prompt in the language of the texts."""
    if source is None:
        russian = [len(re.findall("[а-яё]", text)) > len(re.findall("[a-z]", text)) for text in texts]
        source = "ru" if 2 * sum(russian) > len(russian) else "en"
    if source in ("ru", "en"):
        return (files("konsilium") / "examples" / f"ask_prompt_{source}.txt").read_text("utf-8").strip()
    prompt = "\n".join(decode(Path(source).read_bytes(), str(source)).splitlines()).strip()
    if "{case}" not in prompt:
        message = Phrase(
            "{}: write {{case}} where the text of the case should stand.",
            "{}: напишите {{case}} там, где должен стоять текст случая.",
        )
        raise InputError(message.format(source))
    return prompt


def fill_prompt(prompt: str, case: str, k: int) -> Chat:
    """What stands above a line of three hyphens is the system message."""
    *system, user = (
        part.strip().replace("{k}", str(k)).replace("{case}", case) for part in _DIVIDER.split(prompt, maxsplit=1)
    )
    return [*(Message("system", part) for part in system if part), Message("user", user)]
