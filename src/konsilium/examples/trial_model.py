"""A made-up system to try a trial on. Its weights mean nothing clinically."""

import math
from typing import Any


def predict(case: dict[str, Any]) -> dict[str, object]:
    if case["ldl"] is None:
        return {"error": "LDL is missing"}
    logit = -24.4 + 0.22 * case["age"] + 0.2 * case["bmi"] + 1.5 * case["ldl"] + 1.6 * case["smoker"]
    return {"score": round(1 / (1 + math.exp(-logit)), 4)}
