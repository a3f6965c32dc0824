// The learner's own games: from a file to a review, to puzzles, and to the next step.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Learner, launch, savedGame } from "./support.js";

const browser = await launch();
after(() => browser.close());

const pgn = (white, black, date, moves) => `[White "${white}"]\n[Black "${black}"]\n[Date "${date}"]\n\n${moves}\n\n`;
const HUNG_BISHOP = pgn("Zoë", "<b>Ben</b>", "2026.03.01", "1. e3 e5 2. Ba6 Nxa6 0-1");
const HUNG_QUEEN = pgn("Cy", "Zoë", "2026.03.02", "1. e4 e5 2. Nf3 Qg5 3. Nxg5 1-0");

/** @param {Learner} learner @param {string} text */
async function drop({ page }, text) {
  await page.locator(".drop").evaluate((zone, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "games.pgn"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, text);
}

test("a dropped file is reviewed, and its missed moves come back as puzzles", async (t) => {
  const learner = await Learner.arrive(t, browser);
  const { page } = learner;
  await learner.open("games");
  const release = await learner.hold("play/review");
  await drop(learner, HUNG_BISHOP + HUNG_QUEEN + pgn("Zoë", "Di", "2026.03.03", "1. e5 1-0"));
  await page.getByLabel("Reviewing game 1 of 2").waitFor();
  assert.equal(await learner.note(), "2 games of Zoë added, 1 skipped.");
  assert.match(await page.locator(".own").innerText(), /the file:17: game 3 skipped: 1\.e5 is illegal/);
  await release();
  await page.getByText("2 puzzles, 0 solved. 2 to try now.").waitFor();

  await page.getByRole("link", { name: "You lost against <b>Ben</b> 2026.03.01 · 1 turning point" }).click();
  await page.getByText("2. Ba6 was a blunder").waitFor();
  assert.equal(await page.locator("h1").innerText(), "Against <b>Ben</b>");

  await learner.open("");
  assert.match(await page.locator(".next .card").first().innerText(), /^Puzzles: hanging piece\s+In 2 recent games of yours, 2 turning points left a piece/);
  await page.getByRole("link", { name: "Your missed moves" }).click();
  await page.waitForSelector(".table:not(.busy)");
  assert.equal(await learner.note(), "You played Qg5 here. Find a better move.");
  await learner.type("Nc6");
  assert.match(await learner.note(), /^Yes! Nc6/);
  assert.equal(await page.locator(".extra").innerText(), "This one comes back tomorrow.");
  await learner.press("Next puzzle");
  assert.equal(await learner.note(), "You played Ba6 here. Find a better move.");
  await learner.press("Show a better move");
  assert.equal(await page.locator(".extra").innerText(), "This one comes back in 10 minutes.");
});

test("a puzzle that is missed comes back soon, and one that is due again waits longer", async (t) => {
  const learner = await Learner.arrive(t, browser);
  const game = (card) => ({ ...savedGame("e2e3 e7e5 f1a6 b8a6"), resigned: true, missed: { 2: card } });
  await learner.restart({ format: 2, games: [game({ streak: 2, due: "2020-01-01T00:00:00" }), game({ streak: 2, due: "2020-01-02T00:00:00" })] });
  await learner.open("puzzles#mine");
  for (const [moves, again] of [[["d4"], "in 7 days"], [["Ba6", "d4"], "in 10 minutes"]]) {
    for (const move of moves) await learner.type(move);
    assert.equal(await learner.page.locator(".extra").innerText(), `This one comes back ${again}.`);
    await learner.press("Next puzzle");
  }
  assert.match(await learner.page.locator(".page").innerText(), /2 puzzles, 1 solved\. The next comes back in (9|10) minutes\./);
});

test("a pasted game asks who the learner is, and a site's download does not", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("games");
  await learner.page.getByLabel("Games as PGN").fill(HUNG_QUEEN);
  await learner.button("Add the pasted games").click();
  await learner.button("Zoë").click();
  await learner.page.getByText("1 game of Zoë added.").waitFor();

  const games = [HUNG_QUEEN, HUNG_BISHOP].map((text) => ({ pgn: text, rules: "chess" }));
  await learner.page.locator("[type=file]").setInputFiles({ name: "03.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify({ games })) });
  await learner.page.getByText("1 game of Zoë added, 1 already here.").waitFor();
  await drop(learner, "PK\x03\x04");
  await learner.page.getByText("this file is a zip archive").waitFor();
});

test("the home screen's step leads to a lesson, a theme or the next level", async (t) => {
  const learner = await Learner.arrive(t, browser);
  const follow = async (title) => {
    await learner.open("");
    await learner.page.locator(".next").getByRole("link", { name: title }).click();
    await learner.page.waitForSelector(".set-up, .table:not(.busy)");
  };
  await follow("Lesson: The goal");
  assert.equal(await learner.page.locator("h1").innerText(), "The goal");

  const won = savedGame("e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7");
  await learner.restart({ games: [won, won, won] });
  await follow("Play level 600");
  assert.ok(await learner.page.getByLabel("600", { exact: true }).isChecked());

  const forked = { ...won, helped: true, review: [{ ply: 0, played: "e2e4", title: "", text: "", reason: "allowed_fork" }] };
  await learner.restart({ format: 2, games: [forked, forked] });
  await follow("Puzzles: fork");
  assert.equal(await learner.page.getByLabel("Theme").inputValue(), "fork");
});
