// Builds elements. Text always goes in as text.

/** @typedef {Node | string | false | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean>} [attributes] One that is `false` is left out.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== null));
}

/** @param {string} label @param {() => unknown} action @param {Record<string, string | boolean>} [attributes] */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} name A piece, like `white-knight`. */
export function icon(name) {
  return h("img", { src: `/pieces/${name}.svg`, alt: "", draggable: "false" });
}

/** A link in a menu. @param {string} href @param {string} piece @param {string} title @param {string} status @param {boolean} isDone */
export function card(href, piece, title, status, isDone) {
  const text = h("span", {}, h("b", {}, title), h("small", {}, status));
  return h("a", { class: isDone ? "card done" : "card", href }, icon(piece), text);
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
