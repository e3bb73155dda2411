// The page's frame: its tabs, the bar above a document, and which view shows.

import { closePaper, desk, onChange, showPaper, undo } from "./desk.js";
import { arrowsMoveFocus, byId, fill, h, showProblems } from "./dom.js";
import { showExport } from "./exporting.js";
import "./keys.js";
import { outsideLink } from "./labels.js";
import "./lookup.js";
import "./opening.js";
import { markMissed } from "./picker.js";
import { drawRanked } from "./ranked.js";
import { loadSettings } from "./settings.js";
import { drawText, focusText } from "./text.js";
import { drawWhy } from "./why.js";

const TITLE_CHARACTERS = 60;

/** `view` is "start", "desk" or "lookup". */
function show(view) {
  for (const panel of ["review", "lookup"]) {
    const isShown = (panel === "lookup") === (view === "lookup");
    byId(panel).hidden = !isShown;
    Object.assign(byId(`${panel}-tab`), { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
  }
  byId("start").hidden = view !== "start";
  byId("desk").hidden = byId("add-text").hidden = view !== "desk";
  byId("show-export").hidden = byId("back").hidden = !desk.paper;
}

function paperOption(paper) {
  const isDone = paper.reviewed === paper.mentions.length;
  const [first] = paper.passages;
  const title =
    first.section === "title"
      ? ` · ${paper.slice(first.start, Math.min(first.end, first.start + TITLE_CHARACTERS))}`
      : "";
  return h("option", {}, `${isDone ? "✓ " : ""}${paper.id}${title}`);
}

function drawPaperBar() {
  const { paper, papers } = desk;
  const { pmid, retracted } = paper.metadata;
  fill(byId("papers"), papers.map(paperOption)).selectedIndex = papers.indexOf(paper);
  byId("papers").hidden = papers.length < 2;
  fill(
    byId("citation"),
    papers.length < 2 ? h("b", {}, paper.id) : `${papers.indexOf(paper) + 1} of ${papers.length}`,
    pmid ? outsideLink(`https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(pmid)}`, "PubMed") : null,
    retracted === "true" && h("span.pill.rejected", {}, "retracted"),
  );
  Object.assign(byId("progress"), { max: paper.mentions.length || 1, value: paper.reviewed });
  byId("progress-words").textContent = `${paper.reviewed} of ${paper.mentions.length} reviewed`;
  byId("undo").disabled = !paper.history.length;
}

function showStart() {
  show("start");
  byId("pasted").focus();
}

onChange((follow) => {
  if (!desk.paper) return showStart();
  show("desk");
  drawPaperBar();
  drawRanked();
  drawWhy();
  drawText(follow);
});

byId("review-tab").onfocus = byId("review-tab").onclick = () =>
  byId("review").hidden && show(desk.paper ? "desk" : "start");
byId("lookup-tab").onfocus = () => show("lookup");
byId("lookup-tab").onclick = () => {
  show("lookup");
  byId("names").focus();
};
byId("add-text").onclick = showStart;
byId("back").onclick = () => {
  show("desk");
  focusText();
};
byId("papers").onchange = ({ target }) => showPaper(desk.papers[target.selectedIndex], target.matches(":hover"));
byId("show-export").onclick = showExport;
byId("undo").onclick = undo;
byId("close-paper").onclick = closePaper;
byId("mark-missed").onclick = markMissed;
byId("problems").lastElementChild.onclick = () => showProblems([]);
arrowsMoveFocus(document.querySelector("[role=tablist]"), "ArrowLeft", "ArrowRight");
arrowsMoveFocus(byId("genes"));
loadSettings().catch((error) => showProblems([error.message]));
