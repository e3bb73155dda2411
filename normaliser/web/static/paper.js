// A document under review. Mentions are never changed in place, so an earlier list of them is a step to undo.

import { settings } from "./settings.js";

let keys = 0;

export const isLive = (mention) => mention.decision !== "rejected";
export const without = (genes, others) =>
  genes.filter((gene) => !others.some((other) => other.gene_id === gene.gene_id));
export const distinct = (genes) =>
  genes.filter((gene, place) => genes.findIndex((g) => g.gene_id === gene.gene_id) === place);

export class Paper {
  /** `record` is the service's, for the document at place `number` in `source`. */
  constructor(record, source, number) {
    Object.assign(this, record, { source, number });
    // The service counts code points and JavaScript counts UTF-16 units. They differ only after an astral character.
    this.points = /[\ud800-\udbff]/.test(this.text) ? Array.from(this.text) : this.text;
    this.mentions = inOrder(record.mentions.map((mention) => ({ ...mention, key: ++keys, decision: null })));
    this.exported = this.mentions;
    this.history = [];
  }

  slice(start, end) {
    const part = this.points.slice(start, end);
    return Array.isArray(part) ? part.join("") : part;
  }

  sectionAt(place) {
    return (this.passages.findLast((passage) => passage.start <= place) ?? this.passages[0]).section;
  }

  get reviewed() {
    return this.mentions.filter((mention) => mention.decision).length;
  }

  /** The mentions that have this one's genes, perhaps among others. Where it has none, those with the same words. */
  alike(mention) {
    const { genes, text } = mention;
    const isAlike = (other) =>
      genes.length
        ? !without(genes, other.genes).length
        : !other.genes.length && other.text.toLowerCase() === text.toLowerCase();
    return this.mentions.filter((other) => isLive(other) === isLive(mention) && isAlike(other));
  }

  /** `change` gives the new fields of each of the `mentions`. */
  edit(mentions, change) {
    const chosen = new Set(mentions);
    this.#become(this.mentions.map((mention) => (chosen.has(mention) ? { ...mention, ...change(mention) } : mention)));
  }

  /** Every place where `words` stand alone and cut through no mention. Mentions wholly inside give way. */
  placesOf(words) {
    const literal = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
    const places = [];
    let [units, start] = [0, 0];
    for (const found of this.text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "gu"))) {
      start += Array.from(this.text.slice(units, found.index)).length;
      units = found.index;
      const place = { start, end: start + Array.from(found[0]).length, text: found[0] };
      const cuts = this.mentions.some((other) => isLive(other) && overlap(place, other) && !holds(place, other));
      if (!cuts && this.sectionAt(start) !== "references") places.push(place);
    }
    return places;
  }

  add(places, fields) {
    const blank = { alternatives: [], species_evidence: [], variants: [], confidence: 1 };
    const added = places.map((place) => ({ ...blank, ...place, ...fields, key: ++keys }));
    this.#become([...this.mentions.filter((old) => !places.some((place) => holds(place, old))), ...added]);
    return added;
  }

  /** Returns a mention that came back, if any did. */
  undo() {
    const undone = new Set(this.mentions);
    this.mentions = this.history.pop();
    return this.mentions.find((mention) => !undone.has(mention));
  }

  /** The genes as they now stand, most central first, by the formula of centrality.py. */
  rankedGenes() {
    const genes = new Map();
    for (const mention of this.mentions.filter(isLive)) {
      for (const gene of mention.genes) {
        if (!genes.has(gene.gene_id)) genes.set(gene.gene_id, { ...gene, mentions: [], counts: {}, confidence: 0 });
        const [entry, section] = [genes.get(gene.gene_id), this.sectionAt(mention.start)];
        entry.mentions.push(mention);
        entry.counts[section] = (entry.counts[section] ?? 0) + 1;
        entry.confidence = Math.max(entry.confidence, mention.decision ? 1 : gene.confidence);
      }
    }
    for (const gene of genes.values()) {
      const add = (sum, [section, count]) => sum + settings.section_weights[section] * (1 + Math.log2(count));
      gene.weight = gene.confidence * Object.entries(gene.counts).reduce(add, 0);
    }
    return [...genes.values()].sort((one, other) => other.weight - one.weight);
  }

  /** What is exported. A curator's word has the confidence 1. */
  outcome(onlyReviewed) {
    const certain = (item) => ({ ...item, confidence: 1 });
    return this.mentions
      .filter((mention) => isLive(mention) && (mention.decision || !onlyReviewed))
      .map((mention) => (mention.decision ? { ...certain(mention), genes: mention.genes.map(certain) } : mention));
  }

  #become(mentions) {
    this.history.push(this.mentions);
    this.mentions = inOrder(mentions);
  }
}

const inOrder = (mentions) => mentions.sort((one, other) => one.start - other.start || other.end - one.end);
const overlap = (one, other) => one.start < other.end && other.start < one.end;
const holds = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
