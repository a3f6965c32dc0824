// Shows the section that the path names. What follows `#` picks a lesson, a game or a drill in it.

import { h } from "./dom.js";
import { endgames } from "./endgames.js";
import { learn } from "./learn.js";
import { play } from "./play.js";
import { puzzles } from "./puzzles.js";

/** @type {Record<string, (choice: string) => Promise<HTMLElement>>} */
const SECTIONS = { "/learn": learn, "/play": play, "/puzzles": puzzles, "/endgames": endgames };

async function route() {
  const [section, link, hash] = [SECTIONS[location.pathname], document.querySelector(`nav a[href="${location.pathname}"]`), location.hash];
  if (!section || !link) return;
  link.setAttribute("aria-current", "page");
  document.title = `${link.textContent} · plylab`;
  const main = document.querySelector("main");
  main?.replaceChildren();
  const page = await section(hash.slice(1)).catch((error) => h("p", { class: "page note bad", role: "alert" }, error.message));
  if (hash === location.hash) main?.replaceChildren(page);
}

addEventListener("hashchange", route);
route();
