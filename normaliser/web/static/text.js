// The document's text, with a mark for each mention.

import { desk, select, targets } from "./desk.js";
import { byId, fill, h, percent } from "./dom.js";
import { answerOf, hueOf, speciesChip } from "./labels.js";
import { isLive } from "./paper.js";
import { settings } from "./settings.js";

const UNBROKEN = 14;
const HEADING = /^[^.|\n]{0,8}(?:\.\d+)*\.?[^.|\n]{1,140}[^.|:;,\s]$/;

// `runs` are the text nodes with their spans. The text is laid out again only when a span changes.
let drawn = { paper: null, spans: "", marks: new Map(), runs: [] };

export function drawText(follow) {
  const { paper, mention } = desk;
  const spans = paper.mentions.map(({ key, start, end }) => [key, start, end]).join();
  if (paper !== drawn.paper) byId("scroller").scrollTop = 0;
  if (paper !== drawn.paper || spans !== drawn.spans) layOut(paper, spans);
  const affected = new Set(mention ? targets() : []);
  for (const each of paper.mentions) paint(drawn.marks.get(each.key), each, affected.has(each));
  underline(mention?.species_evidence.filter((why) => why.text) ?? []);
  drawLegend(paper);
  if (follow) focusText();
}

export function focusText() {
  const mark = drawn.marks.get(desk.mention?.key);
  (mark ?? byId("mark-missed")).focus({ preventScroll: true });
  mark?.scrollIntoView({ block: "nearest" });
}

function layOut(paper, spans) {
  drawn = { paper, spans, marks: new Map(), runs: [] };
  const isArticle = new Set(paper.passages.map((passage) => passage.section)).size > 2;
  let [done, next, shown] = [0, 0, ""];

  // Of mentions that overlap, the later one gets what is left, which may be nothing.
  function textUpTo(end) {
    if (end <= done) return null;
    const node = new Text(paper.slice(done, end));
    drawn.runs.push({ node, start: done, end });
    done = end;
    return node;
  }

  const paragraphs = paper.passages.map(({ section }, number) => {
    const [start, end] = [done, paper.passages[number + 1]?.start ?? paper.points.length];
    const parts = [];
    for (; paper.mentions[next]?.start < end; next++) {
      const mention = paper.mentions[next];
      parts.push(textUpTo(mention.start));
      const attributes = {
        role: "button",
        "data-short": mention.text.length < UNBROKEN,
        onclick: () => select(mention),
      };
      parts.push(h("mark", attributes, textUpTo(mention.end)));
      drawn.marks.set(mention.key, parts.at(-1));
    }
    parts.push(textUpTo(end));
    const isHeading =
      isArticle && !["title", "table", "references"].includes(section) && HEADING.test(paper.slice(start, end).trim());
    const attributes = {
      "data-section": section,
      "data-first": isArticle && section !== shown,
      "data-heading": isHeading,
    };
    shown = section;
    return h("p", attributes, parts);
  });
  fill(byId("text"), paragraphs);
}

function paint(mark, mention, isAffected) {
  const isSelected = mention === desk.mention;
  if (mark.mention !== mention) {
    const confidence = mention.decision ? 1 : mention.confidence;
    const kind = mention.type === "family" ? "family" : mention.genes.length ? "gene" : "unlinked";
    mark.mention = mention;
    mark.className = `${kind} ${mention.decision ?? (confidence < settings.unsure_below ? "unsure" : "")}`;
    mark.style.setProperty("--hue", hueOf(mention.tax_ids[0] ?? 9606));
    mark.style.setProperty("--other-hue", hueOf(mention.tax_ids.at(-1) ?? 9606));
    mark.style.setProperty("--confidence", confidence);
    mark.title = [answerOf(mention), mention.decision ?? (kind !== "unlinked" && percent(confidence))]
      .filter(Boolean)
      .join(", ");
    mark.ariaLabel = `${mention.text}: ${mark.title}`;
  }
  mark.tabIndex = isSelected ? 0 : -1;
  mark.ariaCurrent = isSelected ? "true" : null;
  mark.classList.toggle("affected", isAffected && !isSelected);
}

/** The words that decided the species may lie inside or across marks, so they are a highlight and not an element. */
function underline(evidence) {
  const ranges = evidence.map(({ start, end }) => {
    const range = new Range();
    const first = drawn.runs.find((run) => start < run.end);
    const last = drawn.runs.find((run) => end <= run.end);
    range.setStart(first.node, drawn.paper.slice(first.start, start).length);
    range.setEnd(last.node, drawn.paper.slice(last.start, end).length);
    return range;
  });
  CSS.highlights?.set("evidence", new Highlight(...ranges));
}

function drawLegend(paper) {
  const taxa = new Set(paper.mentions.filter(isLive).flatMap((mention) => mention.tax_ids));
  const sample = (classes, words, confidence = 1) => h(`mark.${classes}`, { "--confidence": confidence }, words);
  fill(
    byId("legend"),
    [...taxa].slice(0, 6).map(speciesChip),
    h("span.end"),
    sample("gene", "confident"),
    sample("gene.unsure", "less so", 0.4),
    sample("family", "family"),
    sample("unlinked", "not linked"),
    h("span.evidence", {}, "decides species"),
  );
}
