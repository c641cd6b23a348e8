"""Players' names: what is accepted, and how they are searched."""

import unicodedata

from tienlen_runtime.errors import ApiError

# They come along with pasted text and show as nothing, so they are dropped.
_STRAYS = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
# Of the invisible format characters, scripts and emoji need these joiners and flag tags.
_NEEDED_FORMATS = {"\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))}
# Letters and symbols by category, but blank on the screen.
_BLANKS = set("\u115f\u1160\u2800\u3164\uffa0")
# Letters whose stroke is no accent to Unicode. People type Vietnamese Đ as the look-alike Ð too.
_STROKED = str.maketrans("đðøłħı", "ddolhi")


def clean_name(typed: str, max_length: int) -> str:
    """The name to store for what was typed.

    >>> clean_name("  Nguyễn   Đức ", 24)
    'Nguyễn Đức'
    """
    name = typed.translate(_STRAYS).strip()
    for character in name:
        category = unicodedata.category(character)
        if category in ("Cc", "Cf", "Cs", "Zl", "Zp") and character not in _NEEDED_FORMATS:
            raise ApiError(
                "INVALID_NAME",
                "A name cannot hold control or direction-changing characters, "
                f"and this one has U+{ord(character):04X}.",
            )
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not any(_is_visible(character) for character in name):
        raise ApiError("INVALID_NAME", "A name needs at least one visible character.")
    if len(name) > max_length:
        raise ApiError("INVALID_NAME", f"A name has at most {max_length} characters.")
    return name


def fold(text: str) -> str:
    """Text without its case, accents or invisible characters, for searching and sorting.

    >>> fold("Đức")
    'duc'
    """
    decomposed = unicodedata.normalize("NFKD", " ".join(text.split())).casefold()
    bare = (each for each in decomposed if unicodedata.category(each) not in ("Mn", "Cc", "Cf"))
    return "".join(bare).translate(_STROKED)


def _is_visible(character: str) -> bool:
    # An unassigned character may be an emoji newer than this Python's tables.
    category = unicodedata.category(character)
    return (category[0] in "LNPS" or category == "Cn") and character not in _BLANKS
