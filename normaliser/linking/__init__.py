"""Variants in, mentions with species and genes out."""
