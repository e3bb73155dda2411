// The second tab: names in, genes out.

import { byId, counted, fill, h, say, showProblems } from "./dom.js";
import { geneLink, speciesChip } from "./labels.js";
import { geneRecord, lookUp } from "./service.js";
import { loadSettings, settings } from "./settings.js";

const MOST_NAMES = 500;

function answerCard({ query, status, reason, genes }, isAlone) {
  return h(
    "section.answer",
    {},
    h(
      "header.row",
      {},
      h("h3", {}, query),
      h(`span.pill.${status}`, {}, status.replace("_", " ")),
      h("span.hint", {}, reason),
    ),
    genes.map((gene, place) => geneRow(gene, isAlone && status === "matched" && !place)),
  );
}

function geneRow(gene, open) {
  const more = h("dl");
  const summary = h(
    "summary",
    {},
    h("b", {}, gene.symbol),
    speciesChip(gene.tax_id),
    h("span.grow", {}, gene.description),
    h("small", {}, `${gene.match.replaceAll("_", " ")}${gene.via ? " of its orthologue" : ""}`),
    h("small", {}, geneLink(gene)),
  );
  const load = async () => fill(more, facts(await geneRecord(gene.gene_id)));
  return h("details", { open, ontoggle: load }, summary, more);
}

function facts(record) {
  if (!record) return h("dd", {}, "The gene's record cannot be had now.");
  const names = Object.entries(settings.columns).map(([column, label]) => [
    label,
    record.names
      .filter((each) => each.column === column)
      .map((each) => each.name)
      .join(" · "),
  ]);
  const related = record.orthologs.map((gene) =>
    h("span.related", {}, geneLink(gene, gene.symbol), " ", speciesChip(gene.tax_id)),
  );
  return [
    ["type", record.gene_type],
    ["location", record.map_location || record.chromosome],
    ...names,
    ["orthologues", related],
  ]
    .filter(([, value]) => value.length)
    .map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);
}

byId("lookup-form").onsubmit = async (event) => {
  event.preventDefault();
  const names = byId("names")
    .value.split("\n")
    .map((name) => name.trim())
    .filter(Boolean);
  try {
    if (names.length > MOST_NAMES)
      throw new Error(`The page looks up ${MOST_NAMES} names at once. For more, use genepin map.`);
    await loadSettings();
    const answers = await lookUp(names, byId("lookup-species").value);
    showProblems([]);
    fill(
      byId("answers"),
      answers.map((answer) => answerCard(answer, answers.length === 1)),
    );
    say(
      `${answers.filter((answer) => answer.status === "matched").length} of ${counted(answers.length, "name")} matched.`,
    );
  } catch (error) {
    fill(byId("answers"));
    showProblems([error.message]);
  }
};
byId("names").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("lookup-form").requestSubmit();
};
byId("names").oninput = ({ target }) => (target.rows = Math.min(8, target.value.split("\n").length));
