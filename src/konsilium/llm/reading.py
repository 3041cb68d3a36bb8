"""Finding the answer among a model's reasoning, prose and code fences."""

import itertools
import re

from pydantic import JsonValue
from pydantic_core import from_json

_REASONING_END = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I)
_REASONING_START = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis", re.I)
_ANSWER_TAG = re.compile(r"</?answer>|<\|(?:end|return|im_end)\|>", re.I)
_JSON_START = re.compile(r'\{\s*["}]|\[\s*["{\]]')
_JSON_TRIES = 20


def without_reasoning(text: str) -> str:
    """What follows the last reasoning block. Some servers leave out its start, and a cut reply lacks its end."""
    return _ANSWER_TAG.sub("", _REASONING_START.split(_REASONING_END.split(text)[-1])[0]).strip()


def find_json(text: str) -> JsonValue:
    """The first JSON object or list in the text, or None. Of one that is cut short, the finished part."""
    for start in itertools.islice(_JSON_START.finditer(text), _JSON_TRIES):
        try:
            value: JsonValue = from_json(text[start.start() :], allow_partial=True, allow_inf_nan=False)
        except ValueError:
            continue
        return value
    return None
