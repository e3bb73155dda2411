import json
import zlib

import pytest

from species.taxonomy import Taxonomy, TaxonomyError, UnknownSpeciesError


@pytest.mark.parametrize(
    ("given", "tax_id"),
    [
        ("human", 9606),
        (" Homo  SAPIENS ", 9606),
        ("homo_sapiens", 9606),
        ("H. sapiens", 9606),
        (9606, 9606),
        ("txid9606", 9606),
        ("mice", 10090),
        ("Mus", 10090),
        ("Norway rat", 10116),
        ("yeast", 559292),
        ("4932", 559292),
        ("E. coli", 511145),
        ("C.elegans", 6239),
        ("Drosophila", 7227),
        ("Xenopus", 8364),
    ],
)
def test_resolves_to_the_taxon_with_the_genes(taxonomy, given, tax_id):
    assert taxonomy.resolve(given) == tax_id


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("humna", "did you mean 'human'"),
        ("horse", r"no genes of Equus caballus \(TaxID 9796\)"),
        ("Xenopus laevis", "no genes of Xenopus laevis"),
        ("zebrafish", r"no genes of zebrafish \(TaxID 7955\)"),
        (123456, "unknown species '123456'"),
        ("", "unknown species"),
        ("(", "unknown species"),
    ],
)
def test_says_why_a_species_cannot_be_used(taxonomy, given, message):
    with pytest.raises(UnknownSpeciesError, match=message):
        taxonomy.resolve(given)


def test_stray_genes_do_not_hide_a_genome_but_a_sequenced_strain_keeps_its_own(taxonomy):
    given = [4932, 10091, 562, 83333, 386585, 9796, 424242]
    assert [taxonomy.gene_taxon(tax_id) for tax_id in given] == [559292, 10090, 511145, 511145, 386585, 9796, 424242]


def test_survives_storage(taxonomy):
    loaded = Taxonomy.from_bytes(taxonomy.to_bytes())
    assert loaded == taxonomy
    assert (loaded.name(10090), loaded.name(5)) == ("Mus musculus", "taxon 5")


@pytest.mark.parametrize(
    ("stored", "message"),
    [(b"junk", "damaged"), (zlib.compress(b"[1]"), "damaged"), (zlib.compress(json.dumps([9]).encode()), "format 9")],
)
def test_refuses_what_it_did_not_store(stored, message):
    with pytest.raises(TaxonomyError, match=message):
        Taxonomy.from_bytes(stored)
