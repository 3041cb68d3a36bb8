"""People's names, told from eponyms. The patterns are over the letters that `words` gives to words."""

import re
from collections.abc import Iterator

from konsilium.records.identifiers.kinds import Identifier
from konsilium.records.identifiers.words import TOKEN, letters_of

_REACH = 60

_SIGN = re.compile("[SGVNPQDdRrFgp]|[HU]I")
_NAME = re.compile(
    """
    (?P<full>
        (?:[SHUNPQstu],?|[CA](?![GVNUgu][PQp][SHs]))?[GVNgUuHSXA][PQp]{1,2}[SHUst]?
      | [SH]?CP | [SHs]p
      | (?<=F)[Rr]?(?:[SHUNGVPQXAstgup]|C(?![wuE]))[SHUNGVPQXCDIJsgpd]{0,3}
      | (?<=[Rr])(?:[SHGVNQ][SHUGVN]?|s|[tg](?=[stgd]))(?:[PQp]|[DIstgd]|J{1,2}(?!9))?[SPp]?
      | (?<=R)(?:U[GVNUDIJ]?[PQ]?|X[XDI]|C[GVDJ]|VX|ud)
    )
    | (?P<short>
        [SHUNPQGVCXAst]D | S,D | D[SHUNPQs] | [SHst]d | d[Sst] | [SP](?:I[IJ]?|J{1,2}(?!9)) | [HUQ](?:IJ|JJ) | I{1,2}S
      | [SHUQs][GV] | [GV][SHUQ] | S[NUXg] | [NUXg]S | [st]g | g[st] | CG | VX | XV | GI
    )
    | (?P<lone>[SGP]|[HN]N|N[HU])
    """,
    re.VERBOSE,
)
_OTHER_NAMES = "(?:[SHUNPGVDI]{1,3}[,w]?){0,3}$"
_DEDICATION = "M[RrwC]{0,2}"
_EPONYM_BEFORE = {
    "full": re.compile(f"{_DEDICATION}[DI]?$"),
    "short": re.compile(f"(?:{_DEDICATION}|[OK]R?){_OTHER_NAMES}"),
    "lone": re.compile(f"(?:{_DEDICATION}|O|[KE][.]?[uCAX9J]{{0,2}}|K.?w{{1,2}}){_OTHER_NAMES}"),
}


def may_be_in_name(chunk: str) -> bool:
    """Whether a piece of text between spaces is worth a look at its neighbours."""
    return bool(_SIGN.search(letters_of(TOKEN.findall(chunk)))) or bool(re.fullmatch(r"\W?[А-ЯЁA-Z]\.?\W?", chunk))


def names(text: str, start: int, end: int) -> Iterator[Identifier]:
    """The names that touch text[start:end]."""
    tokens = list(TOKEN.finditer(text, max(0, start - _REACH), end + _REACH))
    letters = letters_of([token[0] for token in tokens])
    for match in _NAME.finditer(letters):
        first, after = match.span()
        while letters[first] in "Rr":
            first += 1
        span = tokens[first].start(), tokens[after - 1].end()
        touches = tokens[max(0, match.start() - 1)].start() < end and span[1] > start
        if touches and not _EPONYM_BEFORE[str(match.lastgroup)].search(letters, max(0, first - 16), first):
            yield Identifier("name", *span)
