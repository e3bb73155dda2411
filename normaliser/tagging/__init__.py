"""Text in, overlapping variants out."""
