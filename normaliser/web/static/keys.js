// The keyboard. One table makes both the shortcuts and their help.

import { accept, desk, goToUnreviewed, reject, stepMention, stepPaper, undo } from "./desk.js";
import { byId, fill, h } from "./dom.js";
import { showExport } from "./exporting.js";
import { changeGene, markMissed } from "./picker.js";

const onMention = (action) => (event) => desk.mention && action(event.shiftKey || desk.forAll);
const SIGNS = { ArrowRight: "→", ArrowLeft: "←" };
const KEYS = [
  [["ArrowRight", "J"], "Next mention", () => stepMention(1)],
  [["ArrowLeft", "K"], "Previous mention", () => stepMention(-1)],
  [["N"], "Next mention that is not reviewed", goToUnreviewed],
  [["A"], "Accept; with Shift, every mention of the gene", onMention(accept)],
  [["R"], "Reject; with Shift, every mention of the gene", onMention(reject)],
  [["C"], "Change the gene; with Shift, in every mention", onMention(changeGene)],
  [["M"], "Mark a missed gene", markMissed],
  [["U"], "Undo", undo],
  [["]"], "Next document", () => stepPaper(1)],
  [["["], "Previous document", () => stepPaper(-1)],
  [["E"], "Export", showExport],
];

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches?.("textarea, select, input:not([type=checkbox])");
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.defaultPrevented || isTyping || isChord || document.querySelector("dialog[open]")) return;
  if (event.key === "?") return byId("keys").showModal();
  if (byId("review").hidden || byId("desk").hidden) return;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const entersEvidence = event.target.matches?.("mark") && ["Enter", " "].includes(key);
  const action = entersEvidence ? () => byId("accept").focus() : KEYS.find(([keys]) => keys.includes(key))?.[2];
  if (!action) return;
  event.preventDefault();
  action(event);
});

const help = [...KEYS, [["Enter"], "From a mention to its buttons and evidence"]];
const keyCaps = (keys) => keys.map((key) => h("kbd", {}, SIGNS[key] ?? key));
fill(
  byId("keys").querySelector("dl"),
  help.map(([keys, meaning]) => [h("dt", {}, keyCaps(keys)), h("dd", {}, meaning)]),
);
byId("show-keys").onclick = () => byId("keys").showModal();
