"""Requests and replies of other shapes than ours."""

import re
from collections.abc import Mapping
from typing import Any, Literal

ReplyField = Literal["score", "answer", "diagnoses", "error"]

_PLACEHOLDER = re.compile(r'\{([^{}"]+)\}')


def placeholders(template: object) -> set[str]:
    if isinstance(template, dict | list):
        parts = template.values() if isinstance(template, dict) else template
        return {name for part in parts for name in placeholders(part)}
    return set(_PLACEHOLDER.findall(template)) if isinstance(template, str) else set()


def fill(template: object, inputs: Mapping[str, object]) -> object:
    """A string that is only "{age}" becomes the value in its own type, and "{*}" the object of all inputs."""
    if isinstance(template, dict):
        return {key: fill(part, inputs) for key, part in template.items()}
    if isinstance(template, list):
        return [fill(part, inputs) for part in template]
    if not isinstance(template, str):
        return template

    def value(found: re.Match[str]) -> object:
        return inputs if found[1] == "*" else inputs[found[1]]

    if whole := _PLACEHOLDER.fullmatch(template):
        return value(whole)
    return _PLACEHOLDER.sub(lambda found: "" if value(found) is None else str(value(found)), template)


def pick(reply: Any, path: str) -> Any:
    """What stands at a path such as `results.0.risk` or `conditions.*.code`; None when nothing does."""
    if not path:
        return reply
    step, _, rest = path.partition(".")
    if isinstance(reply, dict):
        return reply[path] if path in reply else pick(reply.get(step), rest)
    if isinstance(reply, list) and step == "*":
        return [pick(item, rest) for item in reply]
    if isinstance(reply, list) and step.isdecimal() and int(step) < len(reply):
        return pick(reply[int(step)], rest)
    return None
