// From pasted text and dropped files to open documents.

import { desk, showPaper } from "./desk.js";
import { byId, counted, say, showProblems } from "./dom.js";
import { Paper } from "./paper.js";
import { ask } from "./service.js";
import { loadSettings, settings, speciesNames } from "./settings.js";

const LISTED_PROBLEMS = 8;
const EXAMPLE = `Damaged human keratinocytes released IL-1α, which raised IL-6 and cyclooxygenase-2 (COX-2) in \
neighbouring fibroblasts. The response needed MyD88, and an inhibitor of NF-κB blocked it. In mice, deleting Il1r1 or \
Tgfb1 reduced scarring, whereas loss of Trp53 made it worse.`;

let pastes = 0;
// Files that are dropped while others are being read wait for them, so that the limits hold.
let queue = Promise.resolve();

const total = (items, amount) => items.reduce((sum, item) => sum + amount(item), 0);

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Error(`${file.name}: it cannot be read. For a folder, drop the files in it.`));
    reader.readAsDataURL(file);
  });
}

async function read(file, format, open) {
  await loadSettings();
  const refusal = (limit) =>
    new Error(`${file.name}: the page holds up to ${limit} at once. Close some documents, or use genepin annotate.`);
  const sources = [...new Set(open.map((paper) => paper.source))];
  if (!file.size) throw new Error(`${file.name}: there is no text in it`);
  if (total([...sources, file], (each) => each.size) > settings.most_bytes)
    throw refusal(`${settings.most_bytes / 1e6} MB of files`);
  const source = { name: file.name, format, size: file.size, content: await base64(file) };
  const { documents, failures } = await ask("review/open", {
    ...source,
    [byId("force-species").checked ? "species" : "prefer_species"]: byId("species").value.trim() || null,
    keep_annotations: byId("keep-annotations").checked,
  });
  const papers = documents.map((record, number) => new Paper(record, source, number));
  const all = [...open, ...papers];
  if (all.length > settings.most_documents) throw refusal(counted(settings.most_documents, "document"));
  if (total(all, (paper) => paper.points.length) > settings.most_characters)
    throw refusal(counted(settings.most_characters, "character"));
  for (const [taxId, name] of documents.flatMap((record) => record.taxa)) speciesNames.set(taxId, name);
  return { papers, failures };
}

async function openNow(files, format) {
  const [opened, problems] = [[], []];
  byId("find").disabled = true;
  for (const file of files) {
    say(`Reading ${file.name}…`, true);
    try {
      const { papers, failures } = await read(file, format, [...desk.papers, ...opened]);
      opened.push(...papers);
      problems.push(...failures);
    } catch (error) {
      problems.push(error.message);
    }
  }
  byId("find").disabled = false;
  const lines = [...new Set(problems)];
  showProblems([
    ...lines.slice(0, LISTED_PROBLEMS),
    ...(lines[LISTED_PROBLEMS] ? [`And ${lines.length - LISTED_PROBLEMS} more.`] : []),
  ]);
  say(
    opened.length
      ? `${counted(
          total(opened, (paper) => paper.mentions.length),
          "mention",
        )} in ${counted(opened.length, "document")}.`
      : "",
  );
  desk.papers.push(...opened);
  if (opened.length) showPaper(opened[0]);
  return opened.length > 0;
}

const open = (files, format = null) => (queue = queue.then(() => openNow(files, format)));

byId("start").onsubmit = async (event) => {
  event.preventDefault();
  const box = byId("pasted");
  if (!box.value.trim()) return showProblems(["Paste some text first, or open a file."]);
  if (!(await open([new File([box.value], `text-${pastes + 1}.txt`)], "text"))) return;
  pastes += 1;
  box.value = "";
};
byId("pasted").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("find").click();
};
byId("example").onclick = () => open([new File([EXAMPLE], "example.txt")]);
byId("choose-files").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  open([...target.files]);
  target.value = "";
};

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop-sign").hidden = type !== "dragover";
    if (type === "drop") open([...event.dataTransfer.files]);
  });
}
