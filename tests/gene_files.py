"""Small files in NCBI's layouts. The IDs and symbols are real; the rows are cut down and some names are made up."""

import gzip
from unittest.mock import patch

GENE_INFO_HEADER = (
    "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tchromosome\tmap_location\tdescription\ttype_of_gene\t"
    "Symbol_from_nomenclature_authority\tFull_name_from_nomenclature_authority\tNomenclature_status\t"
    "Other_designations\tModification_date\tFeature_type"
)


def gene_row(
    tax_id,
    gene_id,
    symbol,
    description="-",
    *,
    synonyms="-",
    authority=None,
    authority_name="-",
    locus_tag="-",
    xrefs="-",
    location=("-", "-"),
    gene_type="protein-coding",
    designations="-",
    date="20220805",
):
    fields = [tax_id, gene_id, symbol, locus_tag, synonyms, xrefs, *location, description, gene_type]
    return "\t".join(map(str, [*fields, authority or symbol, authority_name, "O", designations, date, "-"]))


def write(path, *lines):
    text = "".join(f"{line}\n" for line in lines).encode()
    path.write_bytes(gzip.compress(text, mtime=0) if path.suffix == ".gz" else text)
    return path


def gene_info(path, *rows):
    return write(path, GENE_INFO_HEADER, *rows)


def small_default_taxonomy(folder):
    """A context in which builds read three species, since the starter's 50,000 taxa take seconds."""
    species = {7227: "Drosophila melanogaster", 9606: "Homo sapiens", 10090: "Mus musculus"}
    rows = [f"{tax_id}\t1\tspecies\t{name}\t" for tax_id, name in species.items()]
    table = write(folder / "taxa.tsv", "tax_id\tparent\trank\tscientific_name\tcommon_name", *rows)
    return patch("indexer.contents.TAXONOMY_FILES", (table,))


HUMAN_ROWS = (
    gene_row(
        9606,
        3552,
        "IL1A",
        "interleukin 1 alpha",
        synonyms="IL-1 alpha|IL1|IL1F1",
        xrefs="MIM:147760|HGNC:HGNC:5991|Ensembl:ENSG00000115008|AllianceGenome:HGNC:5991",
        location=("2", "2q14.1"),
        designations="hematopoietin-1|pro-interleukin-1-alpha",
    ),
    gene_row(9606, 3553, "IL1B", "interleukin 1 beta", synonyms="IL-1|IL1F2", date="20221106"),
    gene_row(9606, 3554, "IL1R1", "interleukin 1 receptor type 1", synonyms="CD121A"),
    gene_row(9606, 4513, "COX2", "cytochrome c oxidase subunit II", authority="MT-CO2"),
    gene_row(9606, 4735, "SEPT2", "septin 2", synonyms="NEDD5"),
    gene_row(9606, 5743, "PTGS2", "prostaglandin-endoperoxide synthase 2", synonyms="COX-2|PHS-2"),
    gene_row(9606, 192343, "NEWENTRY", "Record to support submission of GeneRIFs", authority="-"),
    gene_row(9606, 106099000, "LOC106099000", "an enhancer", gene_type="biological-region"),
)
MOUSE_ROWS = (
    gene_row(10090, 16175, "Il1a", "interleukin 1 alpha", synonyms="Il-1a", xrefs="MGI:MGI:96542"),
    gene_row(10090, 19225, "Ptgs2", "prostaglandin-endoperoxide synthase 2", synonyms="COX2"),
)
FLY_ROWS = (
    gene_row(7227, 34881, "Su(H)", "Suppressor of Hairless", locus_tag="Dmel_CG3497", synonyms='#7|5\'-"end"|a OR b'),
    gene_row(7227, 39571, "nan", "nanchung", authority="-"),
)


def sample_files(folder):
    """Three species, and one file of every other kind."""
    return [
        gene_info(folder / "human.gene_info.gz", *HUMAN_ROWS),
        gene_info(folder / "others.gene_info", *FLY_ROWS, *MOUSE_ROWS),
        write(folder / "previous", "#GeneID\tsymbol", "3552\tIL1", "4735\tDIFF6"),
        write(folder / "papers", "#tax_id\tGeneID\tPubMed_ID", "9606\t3552\t1", "9606\t3553\t1", "9606\t3552\t2"),
        write(
            folder / "orthologs",
            "#tax_id\tGeneID\trelationship\tOther_tax_id\tOther_GeneID",
            "9606\t3552\tOrtholog\t10090\t16175",
            "9606\t3552\tOrtholog\t9913\t281250",
            "9606\t3553\tRelated pseudogene\t10090\t19225",
        ),
        write(
            folder / "history",
            "#tax_id\tGeneID\tDiscontinued_GeneID\tDiscontinued_Symbol\tDiscontinue_Date",
            "9606\t3553\t900\tOLD1\t20050508",
            "9606\t-\t4\t-\t20050508",
        ),
        write(folder / "ours.csv", "gene_id,synonym", "3553,lab's favourite", "5743,PTGS2"),
        write(folder / "cells.tsv", "ZQ-17\tCVCL_ZZ17\tMus musculus"),
    ]
