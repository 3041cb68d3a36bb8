import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymorphy3 import MorphAnalyzer

from konsilium.errors import InputError
from konsilium.text import memo
from konsilium.text.folding import fold_text, fold_word
from konsilium.text.lemmas import lemmas
from konsilium.text.phrases import Lexicon, expand
from konsilium.text.sentences import sentence_ends
from konsilium.text.tokens import Tokens

TEXTS = st.text() | st.text("аЁbİ1.,-\r\n \u00a0\u0301")


@given(TEXTS)
def test_offsets_index_the_untouched_text(text):
    tokens = Tokens(text)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.words
    assert len(tokens.shapes) == len(tokens.words) == sentence_ends(tokens)[-1]
    assert len(fold_text(text)) == len(text)


def test_letters_and_digits_part_and_inner_hyphens_do_not_count():
    assert Tokens("АД120/80, t-ра 36,6 - да").words == ["АД", "120", "/", "80", ",", "t", "ра", "36,6", "-", "да"]


@pytest.mark.parametrize(
    ("typed", "folded"), [("ЧCC", "чсс"), ("Отёк", "отек"), ("SрO", "spo"), ("и\u0306од", "йод"), ("CT", "ct")]
)
def test_folding(typed, folded):
    assert fold_word(typed) == folded


@pytest.mark.parametrize(("word", "lemma"), [("мочи", "моча"), ("вен", "вена"), ("лёгких", "легкое"), ("сна", "сон")])
def test_the_clinical_lemma_is_among_the_parses(word, lemma):
    assert lemma in lemmas(word)


def test_lemmas_agree_with_the_analyser():
    analyser = MorphAnalyzer()
    for word in ["почек", "тяжелее", "наименьшего", "повышена", "отёками", "желчного", "лба"]:
        assert set(lemmas(word)) <= {form.replace("ё", "е") for form in analyser.normal_forms(word)}


def test_forms_of_a_word_outside_the_dictionary_share_a_stem():
    assert set(lemmas("бромазепам")) & set(lemmas("бромазепамом"))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Хр. гастрит."],
        ["Хр. Гастрит."],
        ["ЧСС 70 уд. в мин.", "Тоны ясные."],
        ["кашля нет.", "Одышка"],
        ["рвоты нет.", "тошнота"],
        ["АД 120/80 мм рт. ст., пульс 70."],
        ["Слабость…", "Озноб"],
        ["кашель\r\n", "озноб вечером"],
    ],
)
def test_sentences(sentences):
    tokens = Tokens("".join(sentences))
    ends = [tokens.ends[end - 1] for end in sentence_ends(tokens)]
    assert [tokens.text[start:end] for start, end in zip([0, *ends], ends, strict=False)] == sentences


def found(phrases, text, typos=False):
    lexicon = Lexicon()
    index = lexicon.index([(phrase, phrase) for phrase in phrases], typos=typos)
    words = Tokens(text).words
    return [" ".join(words[first:after]) for first, after, _ in index.find(lexicon.compile().spell(words), words)]


@pytest.mark.parametrize(
    ("phrases", "text", "expected"),
    [
        (["моча", "анализ мочи"], "в анализах мочи и в моче", ["анализах мочи", "моче"]),
        (["общ. белок"], "общ белка, общ.белок", ["общ белка", "общ . белок"]),
        (["=исключен"], "исключить, Исключён", ["Исключён"]),
        (["^ОТ"], "от, ОТ, OT", ["ОТ", "OT"]),
        (["иррад*"], "иррадиирующие, ирис", ["иррадиирующие"]),
    ],
)
def test_phrases(phrases, text, expected):
    assert found(phrases, text) == expected


def test_a_typo_counts_only_where_allowed_and_never_in_a_real_word():
    assert found(["тошнота"], "тошнотта") == []
    assert found(["тошнота", "слабость"], "тошнотта, слабостьв, сладость", typos=True) == ["тошнотта", "слабостьв"]


def test_choices_expand_up_to_a_limit():
    assert {" ".join(wording.split()) for wording in expand("[а] (б|в)")} == {"а б", "а в", "б", "в"}
    with pytest.raises(InputError, match="Split it"):
        expand("(а|б) " * 40)


def test_a_full_cache_starts_afresh(monkeypatch):
    monkeypatch.setattr(memo, "MAX_ENTRIES", 3)
    squares = memo.Memo(lambda number: number**2)
    assert [squares[number] for number in range(10)] == [number**2 for number in range(10)]
    assert len(squares) <= 3
