"""A name looked up as each paper's method would link it, given its species."""

from collections.abc import Collection

from indexer.lexicon import Lexicon
from normaliser.linking.retrieval import Query, resolve, retrieve
from normaliser.lookup.answers import Answer, Status
from normaliser.lookup.ranking import NO_GENE, grade_entry


def answer_kuo2011(lexicon: Lexicon, names: Collection[str], tax_id: int) -> dict[str, Answer]:
    retrieved = retrieve(lexicon, [Query(name, tax_id) for name in names])
    genes = lexicon.genes({hit.entry.gene_id for hits in retrieved.values() for hit in hits if hit.kept})
    answers = {}
    for (name, _), hits in retrieved.items():
        winner, reason, entries = resolve(name, hits)
        spelling = None if any(hit.exact for hit in hits) else "words"
        found = tuple(grade_entry(name, entry, genes[entry.gene_id], spelling).candidate() for entry in entries)
        status: Status = "matched" if winner else "ambiguous" if found else "not_found"
        why = {"ambiguous": "no one gene has it as a primary name", "no match": NO_GENE}.get(reason, reason)
        answers[name] = Answer(name, status, found, why)
    return answers


def answer_wang2008(lexicon: Lexicon, names: Collection[str], tax_id: int) -> dict[str, Answer]:
    from normaliser.linking.wang2008.matcher import SHIPPED_RULES, match_names, read_rules
    from normaliser.linking.wang2008.ranker import Ranker

    matches = match_names(lexicon, read_rules(SHIPPED_RULES), names, [tax_id])
    ranker = Ranker(lexicon, (match for listed in matches.values() for match in listed))
    answers = {}
    for name, listed in matches.items():
        if not (ranked := ranker.rank(listed, {tax_id: 1.0})):
            answers[name] = Answer(name, "not_found", (), NO_GENE)
            continue
        loose = {match.entry: "words" for match in listed if match.rule not in ("lower_case", "norm")}
        found = tuple(grade_entry(name, c.entry, c.gene, loose.get(c.entry)).candidate() for c in ranked)
        best, *others = ranked
        why = (
            f"the best score, {best.score:.2f}: match {best.match:.2f}, "
            f"reference count {best.reference_count:.2f}, primary name {best.primary_name:.2f}"
        )
        answers[name] = Answer(name, "ambiguous" if others and others[0].score == best.score else "matched", found, why)
    return answers


ANSWERERS = {"kuo2011": answer_kuo2011, "wang2008": answer_wang2008}
