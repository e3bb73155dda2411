"""How much one request may ask for. Requests take turns, so a larger one would keep the others waiting."""

BODY_BYTES = 10_000_000
CHARACTERS = 2_000_000  # The longest real articles have about a million.
DOCUMENTS = 1_000
NAMES = 10_000
NAME_CHARACTERS = 1_000

# What the review page may hold at once. An export sends it all back with its mentions, and must always fit.
OPEN_FILE_BYTES = 20_000_000
OPEN_CHARACTERS = 5_000_000
REVIEW_BODY_BYTES = 150_000_000


class TooLargeError(Exception):
    """The message is one line for the client."""


def check_characters(characters: int) -> None:
    if characters > CHARACTERS:
        raise TooLargeError(f"the text has {characters:,} characters, and the limit of a request is {CHARACTERS:,}")
