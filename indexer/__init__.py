"""NCBI's files in, a `Lexicon` out."""
