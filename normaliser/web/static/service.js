// Requests to the service. A failure is an Error whose message is fit to show.

import { byId } from "./dom.js";

let tokenAsked;

async function send(path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const reply = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The service does not answer. Start genepin serve again: your work on this page is kept.");
  });
  if (reply.ok) return reply;
  if (reply.status === 401 && (await (tokenAsked ??= askForToken(token)))) return send(path, body);
  throw new Error((await reply.json().catch(() => ({}))).error ?? `The service replied with HTTP ${reply.status}.`);
}

function askForToken(refused) {
  const dialog = byId("token");
  dialog.querySelector(".problem").textContent = refused ? "That token is wrong." : "";
  dialog.returnValue = byId("token-text").value = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      sessionStorage.setItem("token", byId("token-text").value.trim());
      tokenAsked = null;
      resolve(dialog.returnValue === "given");
    };
  });
}

export const ask = async (path, body) => (await send(path, body)).json();
export const askForFile = async (path, body) => (await send(path, body)).blob();

const genes = new Map();

/** A gene's record, or null if it cannot be had now. */
export function geneRecord(id) {
  if (!genes.has(id))
    genes.set(
      id,
      ask(`api/genes/${id}`).catch(() => (genes.delete(id), null)),
    );
  return genes.get(id);
}

export async function lookUp(names, species) {
  return (await ask("api/query/batch", { names, species: species.trim() || null, top: 25 })).results;
}
