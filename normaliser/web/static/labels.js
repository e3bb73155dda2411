// How genes and species are shown, the same everywhere on the page.

import { h } from "./dom.js";
import { speciesNames } from "./settings.js";

// The colours of the HTML report.
const HUES = { 9606: 210, 10090: 35, 10116: 140, 7227: 320, 7955: 180, 6239: 0, 4932: 270, 559292: 270, 3702: 90 };

export const hueOf = (taxId) => HUES[taxId] ?? (taxId * 47) % 360;
export const speciesName = (taxId) => speciesNames.get(taxId) ?? `taxon ${taxId}`;
export const speciesChip = (taxId) => h("span.species", { "--hue": hueOf(taxId) }, speciesName(taxId));
export const quoted = (text) => h("q", {}, text);
export const outsideLink = (href, text) => h("a", { href, target: "_blank", rel: "noreferrer" }, text);

export function geneLink(gene, text = `NCBI Gene ${gene.gene_id}`) {
  return outsideLink(`https://www.ncbi.nlm.nih.gov/gene/${Number(gene.gene_id)}`, text);
}

export function answerOf(mention) {
  if (mention.type === "family") return "a family or complex";
  return mention.genes.map((gene) => `${gene.symbol} (${speciesName(gene.tax_id)})`).join(", ") || "no gene";
}
