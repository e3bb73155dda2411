// What is open and selected, and all that a curator can do. Each change is announced, and the views redraw.

import { counted, say } from "./dom.js";
import { answerOf } from "./labels.js";
import { distinct, isLive, without } from "./paper.js";

export const desk = { papers: [], paper: null, mention: null, forAll: false };
const listeners = [];

export const onChange = (listener) => listeners.push(listener);

/** With `follow`, the keyboard's focus goes to the mention. */
export function select(wanted, follow = true) {
  desk.mention = desk.paper?.mentions.find((mention) => mention.key === wanted?.key) ?? null;
  for (const listener of listeners) listener(follow);
}

export function showPaper(paper, follow = true) {
  desk.paper = paper ?? null;
  select(paper?.mentions.find((mention) => !mention.decision) ?? paper?.mentions[0], follow);
}

export function closePaper() {
  const { paper, papers } = desk;
  if (paper.mentions !== paper.exported && !confirm("Your decisions on this document are not exported. Close it?"))
    return;
  desk.papers = papers.filter((other) => other !== paper);
  showPaper(desk.papers[papers.indexOf(paper)] ?? desk.papers.at(-1));
}

const after = (list, item, step) => list.at((list.indexOf(item) + step) % list.length);

export const stepPaper = (step) => showPaper(after(desk.papers, desk.paper, step));
export const stepMention = (step) => select(after(desk.paper.mentions, desk.mention, step));

function nextUnreviewed() {
  const { mentions } = desk.paper;
  const place = mentions.findIndex((mention) => mention.key === desk.mention?.key) + 1;
  return [...mentions.slice(place), ...mentions.slice(0, place)].find((mention) => !mention.decision);
}

export function goToUnreviewed() {
  const [mention, paper] = [nextUnreviewed(), desk.papers.find((each) => each.reviewed < each.mentions.length)];
  if (mention) select(mention);
  else if (paper) showPaper(paper);
  else say("Every mention is reviewed.");
}

/** The selected mention, or all that are like it. */
export const targets = (forAll = desk.forAll) => (forAll ? desk.paper.alike(desk.mention) : [desk.mention]);

/** A mention that has other genes as well gets `wanted` in place of the selected one's, and still waits for its review. */
function decide(verb, forAll, wanted, change) {
  const [mentions, { genes }] = [targets(forAll), desk.mention];
  const isShared = (mention) => mention.genes.length > genes.length;
  const replaced = (mention) => linkedTo(distinct([...wanted, ...without(mention.genes, genes)]));
  desk.paper.edit(mentions, (mention) =>
    !isShared(mention) ? change(mention) : wanted === genes ? {} : replaced(mention),
  );
  const waiting = mentions.filter((mention) => isShared(mention) && !mention.decision).length;
  say(
    `${verb} ${counted(mentions.length, "mention")}.${waiting ? ` The other genes of ${waiting} are still to review.` : ""}`,
  );
}

export function accept(forAll) {
  decide("Accepted", forAll, desk.mention.genes, (mention) => ({
    decision: (isLive(mention) && mention.decision) || "accepted",
  }));
  select(nextUnreviewed() ?? desk.mention);
}

export function reject(forAll) {
  decide("Rejected", forAll, [], () => ({ decision: "rejected" }));
  select(nextUnreviewed() ?? desk.mention);
}

/** A gene that the curator chose has no name that matched, unless it was one of the alternatives. */
export function chosen({ gene_id, symbol, tax_id }) {
  return { gene_id, symbol, tax_id, confidence: 1, name: "", column: "curator", via: null };
}

const linkedTo = (genes) => ({ type: "gene", genes, members: [], tax_ids: [...new Set(genes.map((g) => g.tax_id))] });

export function setGenes(wanted, forAll) {
  const genes = distinct(wanted);
  const fields = linkedTo(genes);
  decide(`Gave ${answerOf(fields)} to`, forAll, genes, (mention) => ({
    ...fields,
    decision: mention.decision === "added" ? "added" : "changed",
    alternatives: without(distinct([...mention.genes, ...mention.alternatives]), genes),
    species_evidence: mention.species_evidence.filter((why) => fields.tax_ids.includes(why.tax_id)),
  }));
  select(desk.mention);
}

export function setSpan({ start, end }) {
  desk.paper.edit([desk.mention], () => ({ start, end, text: desk.paper.slice(start, end), decision: "changed" }));
  say("Changed the span.");
  select(desk.mention);
}

export function addMentions(places, gene) {
  const added = desk.paper.add(places, { ...linkedTo([gene]), decision: "added" });
  say(`Marked ${counted(added.length, "mention")} as ${answerOf(added[0])}.`);
  select(added[0]);
}

export function undo() {
  if (!desk.paper.history.length) return say("There is nothing to undo in this document.");
  select(desk.paper.undo() ?? desk.paper.mentions[0]);
  say("Undone.");
}
