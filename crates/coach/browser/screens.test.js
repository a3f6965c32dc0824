// Small screens, and the keys.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Learner, launch } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** The lessons whose task and praise are longest, and the moves that do their first step. */
const LESSONS = { goal: ["Ra8"], board: ["Ra4", "Re4", "Re6"], draws: ["Qg6"] };

/** Fails unless all of each element is on the screen, with no scrolling. @param {Learner} learner @param {string[]} selectors */
async function assertInView({ page }, ...selectors) {
  const share = (element) => new Promise((resolve) => new IntersectionObserver(([seen]) => resolve(seen.intersectionRatio)).observe(element));
  for (const selector of selectors) {
    assert.ok(await page.locator(selector).isVisible(), `${page.url()}: ${selector} is not shown`);
    assert.ok((await page.locator(selector).evaluate(share)) > 0.995, `${page.url()}: ${selector} is cut off`);
  }
  assert.deepEqual(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth <= innerWidth]), [0, true]);
}

/** Clicks where `target` is now. Playwright's own click may scroll first. @param {Learner} learner @param {import("playwright-core").Locator} target */
async function clickInPlace(learner, target) {
  const { x, y, width, height } = await target.boundingBox();
  await learner.page.mouse.click(x + width / 2, y + height / 2);
  await learner.settle();
}

/** Moves by clicks, since the box for typing may be below the fold. @param {Learner} learner @param {string} move */
async function click(learner, move) {
  await clickInPlace(learner, learner.page.locator(`[aria-label$="white ${{ R: "rook", Q: "queen" }[move[0]]}"]`));
  await clickInPlace(learner, learner.square(move.slice(1)));
}

for (const [width, height] of [[844, 390], [640, 360], [375, 553]]) {
  test(`at ${width}×${height} the board, the task, the note and the buttons are in view together`, async (t) => {
    const learner = await Learner.arrive(t, browser, { viewport: { width, height } });
    for (const [lesson, moves] of Object.entries(LESSONS)) {
      await learner.open(`learn#${lesson}`);
      await assertInView(learner, "nav", ".board", ".task");
      await click(learner, `${moves[0][0]}b8`);
      await assertInView(learner, ".board", ".task", ".note");
      for (const move of moves) await click(learner, move);
      await assertInView(learner, ".board", ".note", ".actions .primary");
    }
    await learner.resumeGame("e2e4 e7e5 g1f3 b8c6");
    await clickInPlace(learner, learner.button("Hint"));
    assert.equal(await learner.page.locator(".arrow").count(), 1);
    await assertInView(learner, ".board", ".note", ".panel > .actions");
    for (const path of ["puzzles", "endgames#rook"]) {
      await learner.open(path);
      await assertInView(learner, ".board", ".note", ".panel > .actions");
    }
    for (const path of ["", "games", "play#new"]) {
      await learner.open(path);
      await assertInView(learner, "nav");
    }
  });
}

test("every lesson's task is in view on the smallest screen", async (t) => {
  const learner = await Learner.arrive(t, browser, { viewport: { width: 375, height: 553 } });
  const lessons = readFileSync(new URL("../lessons.toml", import.meta.url), "utf8").matchAll(/^id = "(.+)"/gm);
  for (const [, id] of lessons) {
    await learner.open(`learn#${id}`);
    await assertInView(learner, ".board", ".task");
  }
});

test("the arrow keys choose the piece of a promotion", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.resumeGame("a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 b8c6");
  await learner.drag("b7", "a8");
  for (const key of ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp", "Enter"]) await learner.page.keyboard.press(key);
  await learner.settle();
  assert.equal((await learner.moves())[8], "bxa8=N");
});

test("an earlier position says why it takes no move, and leads back", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.resumeGame("e2e4 e7e5 g1f3 b8c6");
  await learner.page.keyboard.press("ArrowLeft");
  await learner.drag("d2", "d4");
  await learner.type("d4");
  assert.equal(await learner.note(), "This is an earlier position, so you cannot move here.");
  assert.equal((await learner.moves()).length, 4);
  await learner.press("Back to the current position");
  assert.equal(await learner.note(), "Your move.");
  await learner.drag("d2", "d4");
  assert.equal((await learner.moves())[4], "d4");
});
