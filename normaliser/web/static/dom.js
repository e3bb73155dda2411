// Building the page. Strings only ever become text nodes, so nothing that a document holds is parsed as HTML.

export const byId = (id) => document.getElementById(id);

/** h("button.quiet", {onclick}, "Undo"). Children may be nested lists; false and null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) element.append(child);
  return element;
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

let fading;

/** A passing message, which screen readers speak. One that `stays` lasts until the next. */
export function say(message, stays = false) {
  byId("status").textContent = message;
  clearTimeout(fading);
  if (!stays) fading = setTimeout(() => say("", true), 3500);
}

export function showProblems(lines) {
  fill(
    byId("problems").firstElementChild,
    lines.map((line) => h("li", {}, line)),
  );
  byId("problems").hidden = !lines.length;
}

/** Arrow keys move among a container's buttons. */
export function arrowsMoveFocus(container, back = "ArrowUp", forward = "ArrowDown") {
  container.addEventListener("keydown", (event) => {
    const step = { [back]: -1, [forward]: 1 }[event.key];
    const buttons = [...container.querySelectorAll("button")];
    if (!step || !buttons.includes(event.target)) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  });
}
