// The open documents, as the curator left them, into a file.

import { desk } from "./desk.js";
import { byId, counted, h, say } from "./dom.js";
import { askForFile } from "./service.js";

const [dialog, form] = [byId("export"), byId("export-form")];
const complain = (message) => (dialog.querySelector(".problem").textContent = message);
const chosenFormat = () => form.querySelector("[name=format]:checked");

export function showExport() {
  const mentions = desk.papers.flatMap((paper) => paper.mentions);
  const count = (test) => mentions.filter(({ decision }) => test(decision)).length.toLocaleString("en");
  byId("export-summary").textContent =
    `${counted(desk.papers.length, "document")} with ${counted(mentions.length, "mention")}: ` +
    `${count((d) => d && d !== "rejected")} accepted or corrected, ${count((d) => !d)} not reviewed, ` +
    `${count((d) => d === "rejected")} rejected and left out.`;
  complain("");
  dialog.showModal();
  chosenFormat().focus();
}

async function download() {
  const { value: format, dataset } = chosenFormat();
  const states = new Map(desk.papers.map((paper) => [paper, paper.mentions]));
  const sources = [...new Set(desk.papers.map((paper) => paper.source))].map((source) => ({
    ...source,
    documents: desk.papers
      .filter((paper) => paper.source === source)
      .map((paper) => ({
        number: paper.number,
        species: paper.species,
        mentions: paper.outcome(byId("only-reviewed").checked),
      })),
  }));
  const file = await askForFile("review/export", {
    format,
    rows: byId("rows").disabled ? "mentions" : byId("rows").value,
    sources,
  });
  const stem = sources.length > 1 ? "papers" : sources[0].name.replace(/(\.reviewed)?\.\w+(\.gz)?$/, "");
  const link = h("a", { href: URL.createObjectURL(file), download: `${stem}.reviewed.${dataset.suffix ?? format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  for (const [paper, mentions] of states) paper.exported = mentions;
  dialog.close();
  say(`Exported ${link.download}.`);
}

form.onchange = () => {
  byId("rows").disabled = !chosenFormat().closest("fieldset").contains(byId("rows"));
};
form.onsubmit = async (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  byId("download").disabled = true;
  await download().catch((error) => complain(error.message));
  byId("download").disabled = false;
};
addEventListener("beforeunload", (event) => {
  if (desk.papers.some((paper) => paper.mentions !== paper.exported)) event.preventDefault();
});
