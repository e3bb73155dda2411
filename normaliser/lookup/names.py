"""The genes of one species that bear a name, by their own names, their orthologues' or a family's."""

import re
from collections.abc import Collection, Iterable, Mapping

from es_mappings.keys import FILLER_WORDS, name_key, plain_key, word_key
from indexer.lexicon import Lexicon
from normaliser.families import Family, find_family
from normaliser.lookup.answers import Answer, Candidate
from normaliser.lookup.micro_rnas import micro_rna_keys
from normaliser.lookup.ranking import (
    ALIAS,
    GRADE,
    LAST_CERTAIN,
    LAST_SYMBOL,
    Match,
    bare_candidate,
    decide,
    grade_entry,
)
from species.mentions import HUMAN

# The best match of each gene, by Gene ID.
Matches = dict[int, Match]

_NUMERAL_END = re.compile(r"[IVX]|[ivx](?![a-z])")


def answer_names(
    lexicon: Lexicon, names: Collection[str], tax_id: int, chromosome: str | None = None
) -> dict[str, Answer]:
    keys = {name: name_keys(name) for name in names}
    found = match_names(lexicon, keys, tax_id)
    families = {
        name: family
        for name, matches in found.items()
        if (family := find_family(name, keys[name][0])) and not any(map(_names_one_gene, matches.values()))
    }
    members = _members(lexicon, {symbol for family in families.values() for symbol in family.symbols}, tax_id)
    answers = {name: decide(name, list(matches.values()), chromosome) for name, matches in found.items()}
    for name, family in families.items():
        answers[name] = _as_family(answers[name], family, members)
    return answers


def name_keys(name: str) -> tuple[str, ...]:
    key = name_key(name)
    # The keys differ only where a Roman numeral became a number.
    if key.isalpha() or not _NUMERAL_END.search(name) or key == (plain := plain_key(name)):
        return (key,)
    return key, plain


def word_keys(name: str) -> tuple[str, ...]:
    """For a name that no gene has as written: its words in any order, and itself without "gene" or "protein"."""
    words = name.split()
    kept = [word for word in words if word.lower() not in FILLER_WORDS]
    bag = word_key(name)
    # "protein 1" and "subunit A" name nothing.
    if not any(len(word) > 1 and word.isalpha() for word in bag[1:].split()) and not any(len(w) > 2 for w in kept):
        return ()
    return (bag,) if kept == words else (bag, name_key(" ".join(kept)))


def match_names(lexicon: Lexicon, keys: Mapping[str, tuple[str, ...]], tax_id: int) -> dict[str, Matches]:
    """`keys` has the `name_keys` of each name."""
    found = _own_matches(lexicon, keys, tax_id)
    if tax_id != HUMAN:
        unsure = {name: keys[name] for name, own in found.items() if all(m.grade > LAST_SYMBOL for m in own.values())}
        _lend_names(lexicon, _own_matches(lexicon, unsure, HUMAN), tax_id, found)
        _lend_papers(lexicon, [matches for matches in found.values() if len(matches) > 1])
    return found


def _own_matches(lexicon: Lexicon, keys: Mapping[str, tuple[str, ...]], tax_id: int) -> dict[str, Matches]:
    found = _by_keys(lexicon, keys, tax_id)
    reworded = {name: micro_rna_keys(name, tax_id) or word_keys(name) for name, own in found.items() if not own}
    found.update(_by_keys(lexicon, reworded, tax_id, "words"))
    return found


def _by_keys(
    lexicon: Lexicon, keys: Mapping[str, tuple[str, ...]], tax_id: int, spelling: str | None = None
) -> dict[str, Matches]:
    if not keys:
        return {}
    entries = lexicon.lookup({key for own in keys.values() for key in own if key}, [tax_id])
    genes = lexicon.genes({entry.gene_id for listed in entries.values() for entry in listed})
    found: dict[str, Matches] = {}
    for name, own in keys.items():
        best = found[name] = {}
        for key in own:
            for entry in entries.get(key, ()):
                match = grade_entry(name, entry, genes[entry.gene_id], spelling)
                held = best.get(entry.gene_id)
                if held is None or (match.grade, entry.name != name) < (held.grade, held.entry.name != name):
                    best[entry.gene_id] = match
    return found


def _lend_names(lexicon: Lexicon, human: Mapping[str, Matches], tax_id: int, found: Mapping[str, Matches]) -> None:
    """A lent name counts as an alias at best, unless the gene has it too: then the human gene says what kind it is.

    Only HGNC marks former symbols, so that is how the mouse's Sept2 comes to be one.
    """
    orthologs = _orthologs(lexicon, {gene_id for matches in human.values() for gene_id in matches}, tax_id)
    genes = lexicon.genes({gene_id for gene_ids in orthologs.values() for gene_id in gene_ids})
    for name, matches in human.items():
        own = found[name]
        nameless = not own
        for lent in sorted(matches.values()):
            if lent.match == "identifier":
                continue
            for gene_id in orthologs.get(lent.gene.gene_id, ()):
                if gene_id not in own and gene_id in genes:
                    grade = lent.grade if nameless else max(lent.grade, ALIAS)
                    own[gene_id] = lent._replace(grade=grade, gene=genes[gene_id], via=lent.gene.gene_id)
                elif gene_id in own and lent.match == "former_symbol" and lent.grade < own[gene_id].grade:
                    own[gene_id] = own[gene_id]._replace(grade=lent.grade, match=lent.match)


def _lend_papers(lexicon: Lexicon, contests: Collection[Matches]) -> None:
    unread = {gene_id for matches in contests for gene_id, match in matches.items() if not match.papers}
    orthologs = _orthologs(lexicon, unread, HUMAN)
    human = lexicon.genes({gene_id for gene_ids in orthologs.values() for gene_id in gene_ids})
    for matches in contests:
        for gene_id in orthologs.keys() & matches.keys():
            papers = max((human[other].publications for other in orthologs[gene_id] if other in human), default=0)
            matches[gene_id] = matches[gene_id]._replace(papers=papers)


def _orthologs(lexicon: Lexicon, gene_ids: Collection[int], tax_id: int) -> dict[int, list[int]]:
    return {
        gene_id: [ortholog.gene_id for ortholog in orthologs if ortholog.tax_id == tax_id]
        for gene_id, orthologs in lexicon.orthologs(gene_ids).items()
    }


def _names_one_gene(match: Match) -> bool:
    """JUN and "insulin receptor" are families too, but first of all the official names of one gene."""
    return match.grade <= LAST_CERTAIN or match.grade == GRADE["symbol", "punctuation"]


def _members(lexicon: Lexicon, symbols: Iterable[str], tax_id: int) -> dict[str, list[Match]]:
    """The species' genes for each human symbol: its orthologues and namesakes."""
    found = match_names(lexicon, {symbol: name_keys(symbol) for symbol in symbols}, tax_id)
    members = {}
    for symbol, matches in found.items():
        exact = [match for match in matches.values() if match.grade <= LAST_SYMBOL and match.match == "symbol"]
        if len(exact) == 1:
            members[symbol] = exact
            continue
        answer = decide(symbol, list(matches.values()))
        sure = [gene for gene in answer.genes if gene.match == "symbol" and gene.spelling in ("exact", "case")]
        members[symbol] = [matches[gene.gene_id] for gene in sure or answer.genes[: answer.status == "matched"]]
    return members


def _as_family(answer: Answer, family: Family, members: Mapping[str, list[Match]]) -> Answer:
    """Members that bear the name themselves come first, then the other members, then its other bearers."""
    matches = {match.gene.gene_id: match for symbol in family.symbols for match in members[symbol]}
    if not matches or (len(matches) == 1 and answer.genes):
        return answer
    bearers = {gene.gene_id: gene for gene in answer.genes}
    others = sorted(matches.keys() - bearers.keys(), key=lambda gene_id: (-matches[gene_id].papers, gene_id))
    genes = (
        *(gene for gene in answer.genes if gene.gene_id in matches),
        *(_member(matches[gene_id], family) for gene_id in others),
        *(gene for gene in answer.genes if gene.gene_id not in matches),
    )
    return Answer(answer.query, "ambiguous", genes, f"{family.name} is a family or complex", family=family.name)


def _member(match: Match, family: Family) -> Candidate:
    return bare_candidate(match.gene, family.name, "famplex", "family_member")
