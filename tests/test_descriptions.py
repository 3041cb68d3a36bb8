import pytest
from pydantic import Field

from konsilium.descriptions import Description, validate_description
from konsilium.errors import InputError
from konsilium.language import translate


class Step(Description):
    name: str
    share: float = Field(0.5, le=1)


class Plan(Description):
    steps: tuple[Step, ...] = Field(min_length=1)


def refusal(content):
    with pytest.raises(InputError) as raised:
        validate_description(content, Plan, "plan.toml")
    return raised.value.message


def test_each_fault_is_named_once_and_in_both_languages():
    message = refusal({"steps": [{"share": 80}]})
    assert message == "plan.toml: steps.1.name: must be given; steps.1.share: must be at most 1.0"
    assert translate(message, "ru").endswith("steps.1.name: нужно указать; steps.1.share: должно быть не больше 1.0")


def test_an_empty_list_is_still_refused():
    assert "at least 1 item" in refusal({"steps": []})
