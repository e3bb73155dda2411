"""`genepin serve`: the JSON API and the review page."""
