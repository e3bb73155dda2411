"""Names and identifiers looked up with no document around them: `genepin query`."""
