"""People's names, told from eponyms. The patterns are over the letters that `words` gives to words."""

import re
from collections.abc import Iterator

from konsilium.records.identifiers.kinds import Identifier
from konsilium.records.identifiers.words import TOKEN, letters_of

_REACH = 60
_DIALOGUE_REACH = 600
_SPEAKER = re.compile(r"^(?:врач|доктор|пациент(?:ка)?|больн(?:ой|ая))(?=:)", re.IGNORECASE | re.MULTILINE)

_SIGN = re.compile("[STWYLGVNPQDIdRmrFgpqsae]")
# A letter that stands alone may be an initial, but for those that clip «год», «раз» and the like.
_INITIAL = re.compile(r"\W?(?:[А-ЯЁA-Z](?<![ВСУКОАИ])|[А-ЯЁ]\.|[абвежзиклнофхэюя]\.)\W{0,2}")
_NAME = re.compile(
    """
    (?P<full>
        # Громов Степан Ильич; степан ильич
        (?:[SHUNPQLstu],?|(?<=[Rr])w(?=gp)|[CA](?![GVNUgu][PQpq][SHs]))? [GVNgUuHSXLAt]N? [PQpq]{1,2} [SHULst]?
      | [SHU]?CP | [SH]CQ | [SHst][pq] | [st]?wp[st]?
        # ФИО: Шило Ян
      | (?<=F)[Rr]? (?:[SHUNGVPQXLAIDstgupd]|C(?![wuE])) [SHUNGVPQXLCDIJstgpd]{0,3}
        # дочь Вера; врач сидорова
      | (?<=[Rr]) (?:[SHGVNQ][SHUGVN]?|i?s|it|t(?![wut,]{0,3}Z)|g(?=[std])) (?:[PQpq]|[DIstgdi]|J{1,2}(?!9))? [SPp]?
        # доктор Штейнбок; Dr John Smith
      | (?<=R) (?:U[GVNUDIJ]?[PQ]?|[XL][XLDI]|L|C[GVDJ]|V[XL]|u[di]|I[UC]|i[tu])
        # Нгуен Ван Тхань, 45 лет; Шульц 1961 г.р.
      | (?<![^.,Rr]) (?:[HUN][HUNC][HUN] | UH | H[HU]) (?=,?9a)
        # пациент Ван Мин, 31 год; отцу, Анзору Берия
      | (?<=R) C[HUN]{1,2} (?=,?9a) | (?<=[Rr],) N[CHU]
    )
    | (?P<short>
        # Котова Е.В.; О. Н. Шварц
        [SHUNPQGVCXLAst]D | S,D | D[SHUNPQLCs]
        # котова е.в.; е. котова
      | [SHst](?:d|[iE]{2}) | si | (?<=[Rrw])it | (?:d|i{1,2}|(?<=[Rrw])E)s | d[St]
        # Котова Е.; Котова ЕВ; А. Каплан, but not «37,5 С. Нурофен» or «витамин Д. Аквадетрим»
      | [SP](?:I[IJ]?|J{1,2}(?!9)) | [HUQN](?:IJ|JJ) | I{1,2}S | (?:(?<![9nAJ])(?<!n[.])|(?<=RA))I[HUNQ]
        # врач Пак С.; хирург Ю Н.Г.
      | (?<=[Rr]) (?:[UC]I(?![9C]) | JD)
        # Петров Иван; маша орлова; Иван П.
      | [SHUQs][GV]I? | [GV][SHUQ] | SCI | [st]j[jw] | S[NUg]I? | [NUg]S | [st]g | g[st] | su | CG | [GN]I | UN(?![9X])
        # Ivanov Petr
      | LX | XL | V[XL] | [XL]V
    )
    | (?P<lone>[SGPQsp] | [HN]N | N[HU] | N[CU][NHU])
    """,
    re.VERBOSE,
)
# Beside other parts of a name, a doubtful surname is as good as a sure one. Alone, it must stand inside a sentence.
_PLAIN = str.maketrans("TWYBmb", "SSSCRw")
# Врач УЗД; зав. приёмного отделения
_LONG_POST = re.compile("(?<=[Rm])[Ab]{1,3}(?=[SHUNBCTWYQ])")
# доктор Мороз; акушерка Рыбак; Сорока Анна
_WORD_AS_SURNAME = re.compile("(?<=m)[BC]|(?:(?<=R)|(?<=Rr))B(?![CB])|B(?=[GD]|I[IJ])|(?<=G)B")
_NOT_ALONE = re.compile("Y|(?<![wabRmr])[WQ]|W[AEJ]|(?<![wabRmr])T(?:[wut,]{0,4}Z|9)")
# Once a name is found, its other parts go with it.
_REST_OF_NAME = re.compile("(?:[SHNGPQLTWYpq]|[UCBV]{1,2}(?=[PQpq])|(?<=[VXL])X|(?<![DIJ])[UBVD]){1,3}")
_OTHER_NAMES = "(?:[SHUNPGVDI]{1,3}[,w]?){0,3}$"
_DEDICATION = "M[RrwC]{0,2}"
# The more of a name there is, the stronger the cue that it takes to make it an eponym.
_EPONYM_BEFORE = {
    "full": re.compile(f"{_DEDICATION}[DI]?$"),
    "short": re.compile(f"(?:{_DEDICATION}|[OK]R?){_OTHER_NAMES}"),
    "lone": re.compile(f"(?:{_DEDICATION}|O|[KE][.]?[uCAX9J]{{0,2}}|K.?w{{1,2}}){_OTHER_NAMES}"),
}


def may_be_in_name(chunk: str) -> bool:
    """Whether a piece of text between spaces is worth a look at its neighbours."""
    return bool(_SIGN.search(letters_of(TOKEN.findall(chunk))) or _INITIAL.fullmatch(chunk))


def names(text: str, start: int, end: int) -> Iterator[Identifier]:
    """The names that touch text[start:end]."""
    tokens = list(TOKEN.finditer(text, max(0, start - _REACH), end + _REACH))
    speakers = _speakers(text, start, end)
    words = ["." if token.start() in speakers else token[0] for token in tokens]
    exact = letters_of(words).replace("9e", "9a").replace("e", "D")
    exact = _LONG_POST.sub(lambda post: "R" * len(post[0]), exact)
    letters = _WORD_AS_SURNAME.sub("H", exact).translate(_PLAIN)
    for match in _NAME.finditer(letters):
        first, after = match.span()
        if match.lastgroup == "lone" and _NOT_ALONE.match(exact, first):
            continue
        # The sign may be a cue before the name, or an age after it.
        touches = tokens[max(0, first - 4)].start() < end and tokens[min(after + 2, len(tokens) - 1)].end() > start
        if touches and not _EPONYM_BEFORE[str(match.lastgroup)].search(letters, max(0, first - 16), first):
            rest = _REST_OF_NAME.match(exact, after)
            yield Identifier("name", tokens[first].start(), tokens[(rest.end() if rest else after) - 1].end())


def _speakers(text: str, start: int, end: int) -> set[int]:
    """Where «Пациент:» opens a turn of a dialogue, and so promises no name: «Пациент: Живот болит»."""
    around = max(0, start - _DIALOGUE_REACH), end + _DIALOGUE_REACH
    if text.find("?", *around) < 0:
        return set()
    labels = {label.start(): label[0].lower() for label in _SPEAKER.finditer(text, *around)}
    return set(labels) if len(set(labels.values())) > 1 else set()
