"""People's names, told from eponyms. The patterns are over the letters that `words` gives to words."""

import re
from collections.abc import Iterator

from konsilium.records.identifiers.kinds import Identifier
from konsilium.records.identifiers.words import TOKEN, letters_of

_REACH = 60

_SIGN = re.compile("[STWYLGVNPQDIdRrFgpqs]")
# A letter that stands alone may be an initial, but for those that clip «год», «раз» and the like.
_INITIAL = re.compile(r"\W?(?:[А-ЯЁA-Z](?<![ВСУКОАИ])|[А-ЯЁ]\.|[абвежзиклнофхэюя]\.)\W{0,2}")
_NAME = re.compile(
    """
    (?P<full>
        # Громов Степан Ильич; степан ильич
        (?:[SHUNPQLstu],?|[CA](?![GVNUgu][PQpq][SHs]))? [GVNgUuHSXLAt]N? [PQpq]{1,2} [SHULst]?
      | [SH]?CP | [SHst][pq] | [st]?wp[st]?
        # ФИО: Шило Ян
      | (?<=F)[Rr]? (?:[SHUNGVPQXLAIDstgupd]|C(?![wuE])) [SHUNGVPQXLCDIJstgpd]{0,3}
        # дочь Вера; врач сидорова
      | (?<=[Rr]) (?:[SHGVNQ][SHUGVN]?|i?s|it|t(?![wut,]{0,3}Z)|g(?=[std])) (?:[PQpq]|[DIstgdi]|J{1,2}(?!9))? [SPp]?
        # доктор Штейнбок; Dr John Smith
      | (?<=R) (?:U[GVNUDIJ]?[PQ]?|[XL][XLDI]|L|C[GVDJ]|V[XL]|u[di]|I[UC]|i[tu])
    )
    | (?P<short>
        # Котова Е.В.; О. Н. Шварц
        [SHUNPQGVCXLAst]D | S,D | D[SHUNPQLCs]
        # котова е.в.; е. котова
      | [SHst](?:d|[iE]{2}) | si | (?<=[Rrw])it | (?:d|i{1,2}|(?<=[Rrw])E)s | d[St]
        # Котова Е.; Котова ЕВ; А. Каплан, but not «37,5 С. Нурофен» or «витамин Д. Аквадетрим»
      | [SP](?:I[IJ]?|J{1,2}(?!9)) | [HUQN](?:IJ|JJ) | I{1,2}S | (?:(?<![9nAJ])(?<!n[.])|(?<=RA))I[HUNQ]
        # Петров Иван; маша орлова; Иван П.
      | [SHUQs][GV]I? | [GV][SHUQ] | SCI | [st]j[jw] | S[NUg]I? | [NUg]S | [st]g | g[st] | su | CG | [GN]I | UN(?![9X])
        # Ivanov Petr
      | LX | XL | V[XL] | [XL]V
    )
    | (?P<lone>[SGPsp] | [HN]N | N[HU])
    """,
    re.VERBOSE,
)
# Beside other parts of a name, a doubtful surname is as good as a sure one. Alone, it must stand inside a sentence.
_PLAIN = str.maketrans("TWY", "SSS")
_NOT_ALONE = re.compile("Y|(?<![wRr])W|W[AEJ]|(?<![wRr])T(?:[wut,]{0,4}Z|9)")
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
    exact = letters_of([token[0] for token in tokens])
    letters = exact.translate(_PLAIN)
    for match in _NAME.finditer(letters):
        first, after = match.span()
        if match.lastgroup == "lone" and _NOT_ALONE.match(exact, first):
            continue
        span = tokens[first].start(), tokens[after - 1].end()
        touches = tokens[max(0, match.start() - 1)].start() < end and span[1] > start
        if touches and not _EPONYM_BEFORE[str(match.lastgroup)].search(letters, max(0, first - 16), first):
            yield Identifier("name", *span)
