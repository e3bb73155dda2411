"""Taxonomy, finding species in text, and assigning species to spans."""
