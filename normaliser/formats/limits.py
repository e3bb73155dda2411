"""How large and how deep an input may be. The longest real articles have about a million characters."""

DOCUMENT_CHARACTERS = 10_000_000
RECORD_BYTES = 100_000_000
NESTING = 256  # libxml2's own limit, which JSON is given too.
CONTAINER_DEPTH = 3  # A gzipped article in a gzipped tar archive.
# Text shrinks 3 to 10 times. A small file may shrink more, so the ratio is not judged before UNPACKED_BYTES.
UNPACKED_RATIO = 200
UNPACKED_BYTES = 20_000_000


def most_unpacked(packed_bytes: int) -> int:
    return max(UNPACKED_BYTES, UNPACKED_RATIO * packed_bytes)


def check_length(characters: int) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise ValueError(f"the text has {characters:,} characters, and the limit is {DOCUMENT_CHARACTERS:,}")
