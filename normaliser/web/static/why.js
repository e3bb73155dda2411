// The selected mention: its genes, the decisions on offer, and the evidence.

import { accept, desk, reject, select, setGenes, setSpan, stepMention } from "./desk.js";
import { byId, fill, h, percent } from "./dom.js";
import { geneLink, quoted, speciesChip } from "./labels.js";
import { without } from "./paper.js";
import { changeGene } from "./picker.js";
import { geneRecord } from "./service.js";
import { settings } from "./settings.js";

const LISTED_VARIANTS = 6;

export function drawWhy() {
  const { paper, mention } = desk;
  if (!mention)
    return fill(byId("why"), h("p.hint", {}, "No gene was found in this document. You can mark one that was missed."));
  const stepper = (step, label, sign) =>
    h("button.quiet.icon", { "aria-label": label, title: label, onclick: () => stepMention(step) }, sign);
  fill(
    byId("why"),
    h(
      "header.row",
      {},
      h("h2", {}, `Mention ${paper.mentions.indexOf(mention) + 1} of ${paper.mentions.length}`),
      h("span.end"),
      stepper(-1, "Previous mention", "‹"),
      stepper(1, "Next mention", "›"),
    ),
    h("div.row.subject", {}, h("h3", {}, mention.text), h("span.end"), standing(mention)),
    decisions(mention),
    mention.genes.map((gene) => geneCard(gene, mention)),
    !mention.genes.length &&
      h(
        "div.card",
        {},
        mention.type === "family"
          ? "A family or complex, not one gene."
          : "It reads like a gene's name, but none was linked.",
      ),
    part("Species", mention.species_evidence.map(speciesLine)),
    part(
      "Members",
      mention.members.map((gene) => offer(gene, false)),
    ),
    part(
      "Alternatives",
      without(mention.alternatives, mention.genes).map((gene) => offer(gene, true)),
    ),
    part(
      "Overlapping variants",
      variantsOf(mention).map((variant) => variantLine(variant, mention)),
    ),
  );
}

function standing({ decision, confidence, type, genes }) {
  if (decision) return h(`span.pill.${decision}`, {}, decision);
  if (desk.paper.from_file) return h("span.pill", {}, "from the file");
  if (type === "gene" && !genes.length) return h("span.pill", {}, "not linked");
  return h(
    confidence < settings.unsure_below ? "span.pill.ambiguous" : "span.pill",
    {},
    `${percent(confidence)} confidence`,
  );
}

function decisions(mention) {
  const alike = desk.paper.alike(mention).length;
  const button = (id, label, action) =>
    h("button", { id, onclick: () => action() }, `${label} `, h("kbd", {}, label[0]));
  function toggle(event) {
    desk.forAll = event.target.checked;
    select(mention, false);
    byId("for-all").focus();
  }
  const box = h("input", {
    id: "for-all",
    type: "checkbox",
    checked: desk.forAll,
    disabled: alike < 2,
    onchange: toggle,
  });
  const same =
    mention.genes.length > 1 ? "this set of genes" : mention.genes.length ? mention.genes[0].symbol : "these words";
  return [
    h(
      "div.decisions",
      {},
      button("accept", "Accept", accept),
      button("reject", "Reject", reject),
      button("change", "Change", changeGene),
    ),
    h(
      "label.check",
      {},
      box,
      alike < 2 ? `The only mention of ${same}` : `For ${alike > 2 ? `all ${alike}` : "both"} mentions of ${same}`,
    ),
  ];
}

function geneCard(gene, mention) {
  const description = h("p.description");
  geneRecord(gene.gene_id).then((record) => (description.textContent = record?.description ?? ""));
  const remove = () => setGenes(mention.genes.filter((other) => other !== gene));
  return h(
    "div.card",
    {},
    h(
      "div.row",
      {},
      h("b", {}, gene.symbol),
      speciesChip(gene.tax_id),
      mention.genes.length > 1 && !mention.decision && h("small", { title: "Confidence" }, percent(gene.confidence)),
      h("small.end", {}, geneLink(gene)),
      mention.genes.length > 1 &&
        h(
          "button.quiet.icon",
          { "aria-label": `Remove ${gene.symbol}`, title: "Remove this gene", onclick: remove },
          "×",
        ),
    ),
    description,
    h("p.matched", {}, matched(gene)),
  );
}

function matched({ name, column, via }) {
  if (!name) return column === "curator" ? "Chosen by you" : column === "file" ? "As the file has it" : null;
  const lender = via && [" of ", geneLink({ gene_id: via }, "its orthologue")];
  return ["Matched the ", settings.columns[column] ?? column, " ", quoted(name), lender];
}

function speciesLine({ tax_id, text, reason }) {
  return h(
    "li",
    {},
    speciesChip(tax_id),
    h("span", {}, text ? [h("span.evidence", {}, text), ", "] : null, desk.paper.reasons[reason]),
  );
}

function offer(gene, withConfidence) {
  return h(
    "li",
    {},
    h("b", {}, geneLink(gene, gene.symbol)),
    speciesChip(gene.tax_id),
    h("small.end", {}, withConfidence && gene.name ? percent(gene.confidence) : null),
    h(
      "button.small",
      { "aria-label": `Use ${gene.symbol}, gene ${gene.gene_id}`, onclick: () => setGenes([gene]) },
      "Use",
    ),
  );
}

const beliefIn = (variant) => Math.min(1, variant.score + variant.family_score);
const variantsOf = ({ variants }) =>
  variants.toSorted((one, other) => beliefIn(other) - beliefIn(one)).slice(0, LISTED_VARIANTS);

function variantLine(variant, mention) {
  const text = desk.paper.slice(variant.start, variant.end);
  const isChosen = variant.start === mention.start && variant.end === mention.end;
  return h(
    "li.variant",
    {},
    h(isChosen ? "b" : "span", {}, text),
    h("small.end", {}, beliefIn(variant) < 0.005 ? "<1%" : percent(beliefIn(variant))),
    isChosen
      ? h("small.chosen", {}, "used")
      : h("button.small", { "aria-label": `Use the span ${text}`, onclick: () => setSpan(variant) }, "Use"),
  );
}

const part = (heading, items) => items.length > 0 && h("section", {}, h("h2", {}, heading), h("ul", {}, items));
