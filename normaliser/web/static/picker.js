// The dialog in which a gene is chosen, for a mention that is wrong or for words that were missed.

import { addMentions, chosen, desk, setGenes, targets } from "./desk.js";
import { arrowsMoveFocus, byId, counted, fill, h } from "./dom.js";
import { speciesChip, speciesName } from "./labels.js";
import { distinct, without } from "./paper.js";
import { geneRecord, lookUp } from "./service.js";
import { settings } from "./settings.js";

const dialog = byId("picker");
const [words, name, species] = ["words", "name", "species"].map((field) => byId(`picker-${field}`));
const complain = (message) => (dialog.querySelector(".problem").textContent = message);
// `pick` returns a complaint if it cannot use the gene. `searches` lets only the latest reply be shown.
let [pick, searches] = [null, 0];

export function changeGene(forAll = desk.forAll) {
  const { text, genes, tax_ids } = desk.mention;
  pick = (gene) => setGenes([...(byId("picker-add").checked ? genes : []), chosen(gene)], forAll);
  open(`Change the gene of ${counted(targets(forAll).length, "mention")}`, text, tax_ids[0], false);
  byId("picker-add-label").hidden = !genes.length;
  name.select();
  search(genes);
}

export function markMissed() {
  const selected = byId("text").contains(getSelection().anchorNode) ? String(getSelection()).trim() : "";
  pick = (gene) => {
    const places = words.value.trim() ? desk.paper.placesOf(words.value.trim()) : [];
    if (!places.length) return "Those words are not in the text, or only as part of another word or mention.";
    addMentions(places, chosen(gene));
  };
  open("Mark a missed gene", selected, desk.paper.rankedGenes()[0]?.tax_id, true);
  words.select();
  search();
}

function open(heading, text, taxId, isMissed) {
  byId("picker-heading").textContent = heading;
  byId("picker-words-label").hidden = !isMissed;
  byId("picker-add-label").hidden = isMissed;
  byId("picker-add").checked = false;
  words.value = name.value = text.replace(/\s+/g, " ");
  species.value = settings.species.some(([indexed]) => indexed === taxId) ? speciesName(taxId) : "";
  dialog.showModal();
}

/** The wrong species is the usual mistake, so orthologues are offered too: those of `present` genes, or of the first hit. */
async function search(present = []) {
  const [mine, wanted] = [++searches, name.value.trim()];
  complain("");
  fill(byId("choices"));
  if (!wanted) return;
  try {
    const [answer] = await lookUp([wanted], /^\d+$/.test(wanted) ? "" : species.value);
    const records = await Promise.all(
      (present.length ? present : answer.genes.slice(0, 1)).map((gene) => geneRecord(gene.gene_id)),
    );
    if (mine !== searches) return;
    const related = without(distinct(records.flatMap((record) => record?.orthologs ?? [])), answer.genes);
    fill(
      byId("choices"),
      answer.genes.length ? answer.genes.map(choice) : h("p.hint", {}, `No gene: ${answer.reason}.`),
      related.length > 0 && [h("h2", {}, "In other species"), related.sort(byFamiliarity).map(choice)],
    );
  } catch (error) {
    if (mine === searches) complain(error.message);
  }
}

const rank = (gene) => [10116, 10090, 9606].indexOf(gene.tax_id);
const byFamiliarity = (one, other) => rank(other) - rank(one);

function choice(gene) {
  function take() {
    // Closed first, since closing gives the focus back to where it was.
    dialog.close();
    const complaint = pick(gene);
    if (!complaint) return;
    dialog.showModal();
    complain(complaint);
  }
  const parts = [
    h("b", {}, gene.symbol),
    speciesChip(gene.tax_id),
    h("span.grow", {}, gene.description),
    h("small", {}, gene.gene_id),
  ];
  return h("button", { "data-gene": gene.gene_id, onclick: take }, parts);
}

const focusFirstChoice = () => byId("choices").querySelector("button")?.focus();

byId("picker-form").onsubmit = (event) => {
  event.preventDefault();
  search().then(focusFirstChoice);
};
name.onkeydown = (event) => {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  focusFirstChoice();
};
words.oninput = () => (name.value = words.value);
arrowsMoveFocus(byId("choices"));
