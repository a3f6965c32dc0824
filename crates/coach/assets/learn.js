// Learn: the menu of lessons, and one lesson's steps.

import { call } from "./api.js";
import { button, card, fill, h, plural } from "./dom.js";
import { Table } from "./table.js";

/**
 * @import { Scene } from "./api.js"
 * @typedef {{ id: string, chapter: string, title: string, icon: string, steps: boolean[] }} Lesson
 * @typedef {{ scene: Scene, text: string, task: string, moves: string[], stars: string[], done: boolean }} Step
 */

/** @param {string} id */
export async function learn(id) {
  /** @type {Lesson[]} */
  const lessons = await call("learn/list");
  const index = lessons.findIndex((lesson) => lesson.id === id);
  return index < 0 ? menu(lessons) : walk(lessons[index], lessons[index + 1]);
}

/** @param {Lesson[]} lessons */
function menu(lessons) {
  const link = (/** @type {Lesson} */ { id, icon, title, steps }) => {
    const done = steps.filter(Boolean).length;
    const status = done === steps.length ? "Done" : `${done ? `${done} of ` : ""}${plural(steps.length, "step")}`;
    return card(`#${id}`, icon, title, status, done === steps.length);
  };
  const chapters = [...new Set(lessons.map((lesson) => lesson.chapter))].flatMap((chapter) => [
    h("h2", {}, chapter),
    h("div", { class: "cards" }, ...lessons.filter((lesson) => lesson.chapter === chapter).map(link)),
  ]);
  return h("div", { class: "page" }, h("h1", {}, "Learn"), ...chapters);
}

/** @param {Lesson} lesson @param {Lesson | undefined} following */
async function walk(lesson, following) {
  let step = 0;
  /** @type {string[]} */
  let moves = [];
  const table = new Table((move) => load(step, [...moves, move]), () => load(step, moves));

  /** @param {number} index @param {string[]} tried */
  async function load(index, tried = []) {
    /** @type {Step} */
    const view = await call("learn/step", { lesson: lesson.id, step: index, moves: tried });
    [step, moves] = [index, view.moves];
    lesson.steps[step] ||= view.done;
    const dots = lesson.steps.map((isDone, at) =>
      button(`${at + 1}`, () => table.run(() => load(at)), {
        class: isDone && "done",
        "aria-label": `Step ${at + 1}${isDone ? ", done" : ""}`,
        "aria-current": at === step && "step",
      }),
    );
    const title = h("div", { class: "title" }, h("h1", {}, lesson.title), h("div", { class: "steps" }, ...dots));
    fill(table.header, title, h("p", {}, view.text));
    fill(table.task, view.task);
    table.task.classList.toggle("done", view.done);
    if (!tried.length) {
      table.task.focus({ preventScroll: true });
      table.scrollToTop();
    }
    fill(table.actions);
    table.board.stars(view.stars);
    await table.show(view.scene, tried.length ? undefined : Infinity);
    if (!view.done) return;
    const onward =
      step + 1 < lesson.steps.length
        ? table.button("Next", () => load(step + 1), "primary")
        : h("a", { class: "button primary", href: following ? `#${following.id}` : "/play" }, following ? `Next: ${following.title}` : "Play a game");
    fill(table.actions, onward, table.button("Again", () => load(step)));
    onward.focus({ preventScroll: true });
  }

  await load(Math.max(0, lesson.steps.indexOf(false)));
  return table.element;
}
