"""Notes made up for the leakage benchmark and tests, and the light edits that a copy may carry."""

import random
import re
from collections.abc import Callable, Sequence

_LETTERS = "абвгдежзиклмнопрстуфхцчшщыэюя"
Edit = Callable[[str, random.Random], str]


def _typos(text: str, rng: random.Random) -> str:
    letters = list(text)
    for place in rng.sample(range(len(text)), max(1, len(text) // 50)):
        letters[place] = rng.choice(["", rng.choice(_LETTERS), letters[place] * 2])
    return "".join(letters)


def _each_tenth_word(change: Callable[[str, random.Random], str]) -> Edit:
    def edit(text: str, rng: random.Random) -> str:
        words = text.split()
        for place in rng.sample(range(len(words)), max(1, len(words) // 10)):
            words[place] = change(words[place], rng)
        return " ".join(words)

    return edit


def _word(rng: random.Random) -> str:
    return "".join(rng.choices(_LETTERS, k=rng.randint(3, 10)))


def _shuffled(text: str, rng: random.Random) -> str:
    clauses = re.split(r"(?<=[.,]) ", text)
    return " ".join(rng.sample(clauses, len(clauses)))


EDITS: dict[str, Edit] = {
    "case, spacing and punctuation": lambda text, _: re.sub("[.,]", " ; ", text.upper().replace("Ё", "Е")),
    "a typo in 50 characters": _typos,
    "a tenth of the words dropped": _each_tenth_word(lambda *_: ""),
    "a tenth of the words replaced": _each_tenth_word(lambda _, rng: _word(rng)),
    "a tenth more words": _each_tenth_word(lambda word, rng: f"{word} {_word(rng)}"),
    "every number changed": lambda text, rng: re.sub(
        r"\d+", lambda found: str(int(found[0]) + rng.randint(1, 3)), text
    ),
    "clauses shuffled": _shuffled,
    "the last fifth cut off": lambda text, _: text[: len(text) * 4 // 5],
    "a heading added": lambda text, _: "Осмотр терапевта. " + text,
}


def edited(text: str, rng: random.Random) -> str:
    return rng.choice(list(EDITS.values()))(text, rng)


def made_up_notes(count: int, seed: int, words: Sequence[str] = ()) -> list[str]:
    """Notes of 15 to 70 words, drawn from `words` as they come, or else from an invented language with Zipf's law."""
    if not words:
        fixed = random.Random(0)
        words = fixed.choices([_word(fixed) for _ in range(8000)], [1 / rank for rank in range(1, 8001)], k=100_000)
    rng = random.Random(seed)
    return [" ".join(rng.choices(words, k=rng.randint(15, 70))) for _ in range(count)]


def form_notes(count: int, seed: int) -> list[str]:
    """One long form, in which only the numbers differ from patient to patient."""
    rng = random.Random(seed)
    return [
        f"Профилактический осмотр. Жалоб не предъявляет. Состояние удовлетворительное, сознание ясное. Рост "
        f"{rng.randint(150, 195)} см, вес {rng.uniform(50, 120):.1f} кг. Кожные покровы чистые, обычной окраски. "
        f"Дыхание везикулярное, хрипов нет. Тоны сердца ясные, ритм правильный. "
        f"АД {rng.randint(100, 180)}/{rng.randint(60, 110)}"
        f" мм рт. ст., пульс {rng.randint(50, 100)} в минуту. Живот мягкий, безболезненный. Гемоглобин "
        f"{rng.randint(100, 170)} г/л, глюкоза {rng.uniform(3.5, 9):.2f} ммоль/л, холестерин {rng.uniform(3, 8):.2f} "
        f"ммоль/л, креатинин {rng.randint(50, 130)} мкмоль/л. Рекомендован повторный осмотр через год."
        for _ in range(count)
    ]
