"""An index described for a reader."""

from collections.abc import Iterator

from indexer.lexicon import IndexInfo, Lexicon


def size_of(info: IndexInfo) -> str:
    def counted(number: int, one: str, many: str) -> str:
        return f"{number:,} {one if number == 1 else many}"

    genes, taxa = counted(sum(info.genes.values()), "gene", "genes"), counted(len(info.genes), "taxon", "taxa")
    return f"{genes} of {taxa}, with {counted(info.names, 'name', 'names')}"


def describe(lexicon: Lexicon) -> Iterator[str]:
    """Lines: the totals, then the taxa with the largest first, then the sources in the order they were given."""
    info, taxonomy = lexicon.info(), lexicon.taxonomy()
    yield size_of(info)
    yield f"Format version {info.format_version}, fingerprint {info.fingerprint}"
    if own := lexicon.user_names():
        yield f"Your own synonyms: {len(own):,}"
    yield f"\n{'TaxID':>8}  {'Genes':>9}  {'Data of':<10}  Species"
    for tax_id, genes in sorted(info.genes.items(), key=lambda taxon: -taxon[1]):
        yield f"{tax_id:>8}  {genes:>9,}  {info.dates[tax_id] or 'unknown':<10}  {taxonomy.name(tax_id)}"
    yield f"\n{'File date':<10}  Source"
    for source in info.sources:
        yield f"{source.date or 'unknown':<10}  {source.name}"
