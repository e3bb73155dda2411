// The document's genes, most central first. Choosing one steps through its mentions.

import { desk, select } from "./desk.js";
import { byId, counted, fill, h, percent } from "./dom.js";
import { hueOf, speciesChip } from "./labels.js";

export function drawRanked() {
  const genes = desk.paper.rankedGenes();
  const current = genes.find((gene) => gene.mentions.includes(desk.mention));
  byId("ranked-heading").textContent = genes.length
    ? `${counted(genes.length, "gene")}, most central first`
    : "No genes";
  fill(
    byId("genes"),
    genes.map((gene) => row(gene, gene.weight / (genes[0].weight || 1), gene === (current ?? genes[0]))),
  );
  const [list, shown] = [byId("genes"), byId("genes").querySelector("[aria-current]")];
  if (
    shown &&
    Math.abs(shown.offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight / 2 - shown.offsetHeight
  ) {
    list.scrollTop = shown.offsetTop - list.clientHeight / 2;
  }
}

function row(gene, share, takesTab) {
  const { mentions } = gene;
  const isReviewed = mentions.every((mention) => mention.decision);
  const button = h(
    "button",
    {
      "data-gene": gene.gene_id,
      "aria-current": mentions.includes(desk.mention) && "true",
      tabindex: takesTab ? 0 : -1,
      "--hue": hueOf(gene.tax_id),
      "--share": percent(share),
      onclick: () => select(mentions[(mentions.indexOf(desk.mention) + 1) % mentions.length]),
    },
    h("b", {}, gene.symbol),
    speciesChip(gene.tax_id),
    h("small.end", { title: counted(mentions.length, "mention") }, `${mentions.length}×`),
    isReviewed
      ? h("small.done", { title: "Reviewed" }, "✓")
      : h("small", { title: "Confidence" }, percent(gene.confidence)),
  );
  return h("li", {}, button);
}
