"""Errors whose message is one line for the user."""


class GenepinError(Exception):
    """Bad input, a bad option or an unusable model."""
