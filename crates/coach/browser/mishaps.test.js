// A second click, a second tab and a lost connection do no harm.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Learner, launch, savedGame } from "./support.js";

const browser = await launch();
after(() => browser.close());

const FOUR_MOVES = "e2e4 e7e5 g1f3 b8c6";
const MOVED_ON = /^This had moved on/;

test("a double click starts one game, takes back one move, and does not confirm a resignation", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("play#new");
  await learner.doubleClick(learner.button("Start the game"));
  await learner.page.waitForSelector(".table:not(.busy)");
  assert.equal(learner.saved().games.length, 1);

  await learner.resumeGame(FOUR_MOVES);
  await learner.doubleClick(learner.button("Take back"));
  assert.deepEqual(await learner.moves(), ["e4", "e5"]);
  await learner.doubleClick(learner.button("Resign"));
  assert.equal(await learner.note(), "Give this game up?");
  await learner.doubleClick(learner.button("Previous move"));
  assert.equal(await learner.square("e2").getAttribute("aria-label"), "e2, white pawn");
});

test("a double click on the square of a promotion picks no piece", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("learn#promotion");
  await learner.square("c7").click();
  await learner.doubleClick(learner.square("c8"));
  assert.equal(await learner.page.getByRole("dialog").count(), 1);
  assert.deepEqual(await learner.moves(), []);
});

test("a tab that is behind changes no puzzle, game or drill, and catches up", async (t) => {
  const learner = await Learner.arrive(t, browser);
  /** One tab presses `first`, and then the other presses `late`. */
  async function race(path, first, late) {
    await learner.open(path);
    const other = await learner.secondTab(path);
    await first(other);
    const [saved, moves] = [learner.saved(), await other.moves()];
    await other.page.close();
    await learner.press(late);
    assert.match(await learner.note(), MOVED_ON);
    assert.deepEqual([learner.saved(), await learner.moves()], [saved, moves]);
  }
  await race("puzzles", (tab) => tab.press("Show the solution").then(() => tab.press("Next puzzle")), "Show the solution");
  await race("endgames#rook", (tab) => tab.press("New position"), "Hint");
  await learner.resumeGame(FOUR_MOVES);
  await race("play#1", (tab) => tab.press("Take back"), "Take back");
});

test("a game goes on by itself when the server is back", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.resumeGame(FOUR_MOVES);
  const release = await learner.hold("play/reply");
  for (const square of ["f1", "c4"]) await learner.square(square).click();
  await learner.page.getByText("Your opponent is thinking").waitFor();
  await learner.server.kill();
  await release();
  await learner.button("Try again").waitFor();
  assert.match(await learner.note(), /does not answer/);
  await learner.restart();
  await learner.page.getByText("Your move.").waitFor();
  assert.equal((await learner.moves()).length, 6);
  await learner.button("Try again").waitFor({ state: "hidden" });
});

test("the theme box shows what is dealt, though it is changed during a deal or with no server", async (t) => {
  const learner = await Learner.arrive(t, browser);
  const box = learner.page.getByLabel("Theme");
  await learner.open("puzzles");
  const release = await learner.hold("puzzles/next");
  await box.selectOption("fork");
  await box.selectOption("pin");
  await release();
  await learner.settle();
  assert.deepEqual([await box.inputValue(), learner.saved().puzzles.filter], ["pin", "pin"]);
  await learner.press("Show the solution");
  assert.match(await learner.page.locator(".about").innerText(), /Rated \d+ .*pin/);

  await learner.server.kill();
  await box.selectOption("skewer");
  await learner.button("Try again").waitFor();
  assert.equal(await box.inputValue(), "pin");
});

test("a drill that is taken back and won again is done once", async (t) => {
  const learner = await Learner.arrive(t, browser);
  const attempt = { fen: "k7/8/1K6/8/8/8/8/7R w - - 0 1", best: 1, moves: ["h1h8"], note: { tone: "good", text: "Checkmate in 1 move." } };
  await learner.restart({ endgames: { rook: { done: 1, attempt } } });
  await learner.open("endgames#rook");
  await learner.press("Take back");
  await learner.type("Rh8");
  assert.match(await learner.note(), /^Checkmate in 1 move/);
  await learner.open("endgames");
  assert.match(await learner.page.locator(".card.done").innerText(), /Done 1 time$/);
});

test("a game is deleted only when that is confirmed, and the others keep their addresses", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.restart({ games: [savedGame("d2d4 d7d5"), savedGame(FOUR_MOVES)] });
  await learner.open("play#new");
  const remove = learner.page.locator("[data-game='1'] button");
  await learner.doubleClick(remove);
  await learner.page.keyboard.press("Enter");
  assert.equal(await remove.innerText(), "Delete");
  await remove.click();
  await learner.button("Yes, delete").click();
  await remove.first().waitFor({ state: "detached" });
  await learner.restart();
  await learner.open("play#2");
  assert.equal((await learner.moves()).length, 4);
  await learner.open("play#1");
  assert.equal(await learner.page.getByRole("alert").innerText(), "There is no such game.");
});
