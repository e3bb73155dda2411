// What the service says of itself: its species, its wording and its limits.

import { byId, fill, h } from "./dom.js";
import { ask } from "./service.js";

const SUGGESTED_SPECIES = 200;

export const settings = {};
export const speciesNames = new Map([[0, "not in the index"]]);

export async function loadSettings() {
  if (settings.species) return;
  Object.assign(settings, await ask("review/settings"));
  for (const [taxId, name] of settings.species) speciesNames.set(taxId, name);
  fill(
    byId("species-names"),
    settings.species.slice(0, SUGGESTED_SPECIES).map(([, name]) => h("option", {}, name)),
  );
}
