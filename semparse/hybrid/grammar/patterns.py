"""The 21 ways in which a node mixes its words w with its children X and Y (Zhou et al. 2013, Table 1)."""

PATTERNS = [
    "w",
    *(f"{left}X{right}" for left in ("", "w") for right in ("", "w")),
    *(
        f"{left}{first}{middle}{second}{right}"
        for first, second in ("XY", "YX")
        for left in ("", "w")
        for middle in ("", "w")
        for right in ("", "w")
    ),
]
FIRST_UNARY, FIRST_BINARY, FIRST_SWAPPED = 1, 5, 13
