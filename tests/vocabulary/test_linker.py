import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.text.tokens import split_words
from konsilium.vocabulary.linker import load_linker
from konsilium.vocabulary.stems import stem


@pytest.fixture(scope="module")
def linker():
    return load_linker()


@pytest.mark.parametrize(
    "forms",
    [
        "почка почек почками",
        "камень камня камней",
        "перелом перелома переломом",
        "вывих вывиха",
        "геморрой геморроя геморроем",
        "болезнь болезни болезней",
        "атрофия атрофический атрофической",
        "anaemia anemia anemias",
        "tumour tumors",
        "stenosis stenoses",
    ],
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len({stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("цистит, хронический", "chronic_cystitis"),
        ("воспалением червеобразного отростка", "appendicitis"),
        ("карцинома предстательной железы", "prostate_cancer"),
        ("c-r prostatae", "prostate_cancer"),
        ("пиeлoнeфрит", "pyelonephritis"),
        ("пиелонфрит", "pyelonephritis"),
        ("diverticulitus", "diverticulitis"),
        ("romatoid arthritis", "rheumatoid_arthritis"),
        ("septesemia", "sepsis"),
        ("Осн: гастрит. Вид диагноза: уточнённый", "gastritis"),
        ("ОСН. Подагра", "acute_heart_failure gout"),
        ("ОСН", "acute_heart_failure"),
        ("Bl. ventriculi", "stomach_cancer"),
        ("железодеф. анемия", "iron_deficiency_anemia"),
        ("ЦП алк.", "alcoholic_cirrhosis"),
        ("СД, II тип", "type_2_diabetes"),
        ("сахарный диабет, риск 2", "diabetes_mellitus"),
        ("гепатит с", "hepatitis_c"),
        ("гепатит в стадии ремиссии", "hepatitis"),
        ("мигрень с аурой", "migraine_with_aura"),
        ("мигрень, без ауры", "migraine_without_aura"),
        ("non-Hodgkin lymphoma", "non_hodgkin_lymphoma"),
        ("митральный (ревматический) стеноз", "mitral_stenosis"),
        ("вегето - сосудистая дистония", "autonomic_dysfunction"),
        ("ГБ 3 ст. Подагра", "hypertensive_disease gout"),
        ("киста почки полип желудка", "renal_cyst gastric_polyp"),
        ("Псориаз, хронический колит", "psoriasis chronic_colitis"),
        ("Сколиоз. Выраженный болевой синдром", "scoliosis"),
        ("синдром Кушинга", "cushing_syndrome"),
        ("болезнь Кушинга", "cushing_disease"),
        ("ушиб лёгкой степени", "contusion"),
        ("исключить глаукому", "glaucoma"),
        ("ПодаграПсориаз", "gout psoriasis"),
        ("мышечно- тонический и корешковый синдромы", "myofascial_pain_syndrome radiculopathy"),
        ("гипофосфатазия", ""),
        ("сердце", ""),
        ("", ""),
    ],
)
def test_reads_a_line(linker, text, keys):
    assert [mention.concept.key for mention in linker.read(text)] == keys.split()


@pytest.mark.parametrize(
    ("text", "assertions"),
    [
        ("Подагра? Псориаз", "possible present"),
        ("?gout", "possible"),
        ("Подагра не исключена", "possible"),
        ("Подагра (нужно исключить)", "possible"),
        ("Подагра исключена", "absent"),
        ("Данных за подагру нет. Псориаз", "absent present"),
        ("gout, ruled out", "absent"),
        ("gout, to be ruled out", "possible"),
        ("Цирроз печени без асцита", "present absent"),
        ("Туберкулёз лёгких, МБТ не выявлены", "present"),
        ("Подагра, НФС 0", "present"),
        ("Пневмония, ДН 0", "present absent"),
    ],
)
def test_hedges_and_denials(linker, text, assertions):
    assert [mention.assertion for mention in linker.read(text)] == assertions.split()


def test_spans_codes_roles_and_qualifiers(linker):
    text = "1. **Хр. панкреатит**, обострение (К86.0) на фоне ЖКБ"
    first, second = linker.read(text)
    assert (text[first.start : first.end], first.code, first.role) == ("Хр. панкреатит", "K86.0", "main")
    assert first.qualifiers == {"chronic", "exacerbation"}
    assert (text[second.start : second.end], second.role) == ("ЖКБ", "accompanying")


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("i10", ["I10"]),
        ("Е11,9", ["E11.9"]),
        ("код по МКБ-10: J45.0", ["J45.0"]),
        ("спондилёз на уровне T10-T12", ["M47.9"]),
    ],
)
def test_written_codes(linker, text, codes):
    assert [mention.code for mention in linker.read(text)] == codes


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("ОРВИ: острый ларингит", "J04.0 J04.0"),
        ("ОРВИ (J06.9): острый ларингит", "J06.9 J04.0"),
        ("ОРВИ. Острый ларингит?", "J06.9 J04.0"),
        ("ИБС: стенокардия напряжения", "I25.9 I20.8"),
        ("Гипертоническая болезнь. Гипертрофия левого желудочка", "I11.9 I11.9"),
        ("Ангиопатия сетчатки по типу ангиоспазма", "H35.0 H35.0"),
        ("Шейная радикулопатия", "M54.1"),
        ("Рана предплечья", "S51"),
        ("Укушенная рана щеки", "S01"),
        ("Ожог голени", "T24"),
        ("Последствия травмы кисти", "T92"),
        ("Последствия сотрясения головного мозга", "T90"),
        ("Последствия перелома шейки бедра", "T93"),
        ("Ушиб подбородка. Ушиб колена", "S00 S80.0"),
    ],
)
def test_codes_that_depend_on_the_line(linker, text, codes):
    assert [mention.code for mention in linker.read(text)] == codes.split()


def test_scan_gives_token_spans_and_guesses_nothing(linker):
    tokens = split_words("Ранее ощущал запах и страх, образование высшее. Перенёс язву желудка, ГБ и пнвмонию.")
    assert [(tokens[m.start : m.end], m.concept.key) for m in linker.scan(tokens) if not m.concept.finding] == [
        (["язву", "желудка"], "gastric_ulcer")
    ]


PIECES = st.sampled_from(split_words("рак без не хр о 2 тип ст ( ) , . ? / - желудка гепатит В с J 45 ГБ non s 0 \n"))


@given(st.lists(PIECES | st.text(max_size=4), max_size=25), st.sampled_from([" ", ""]))
def test_any_text_gives_ordered_spans_inside_it(linker, pieces, space):
    text = space.join(pieces)
    mentions = linker.read(text)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
    assert [mention.start for mention in mentions] == sorted(mention.start for mention in mentions)


def test_three_capitals_are_not_completed_to_a_name():
    assert load_linker().read("CHA2DS2-VASc 4 балла") == []


@pytest.mark.parametrize("text", ["AV- блокада", "АV - блокада", "АВ- блокада"])
def test_a_loose_hyphen_does_not_part_av_from_its_block(text):
    assert [mention.concept.key for mention in load_linker().read(text)] == ["atrioventricular_block"]
