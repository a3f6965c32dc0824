// The beginner's page, used as a learner would use it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { IS_FIREFOX, Learner, launch } from "./support.js";

const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

test("a whole game at level 500 is played out with hints, survives a kill, and is downloaded", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.startGame("White");
  assert.equal(await learner.page.locator("h1").innerText(), "Level 500");
  await learner.press("Hint");
  assert.equal(await learner.page.locator(".arrow").count(), 1);
  assert.match(await learner.note(), /^\w+ [a-z]+ .+\.$/);
  await learner.drag("e2", "e5");
  assert.match(await learner.note(), /two on its first move/);
  await learner.drag("a2", "a4");
  await learner.press("Take back");
  assert.deepEqual(await learner.moves(), []);
  await learner.drag("e2", "e4");

  const opening = await learner.moves();
  assert.equal(opening.length, 2);
  await learner.restart();
  await learner.open("play");
  assert.deepEqual(await learner.moves(), opening);

  while (await learner.button("Hint").count()) await learner.followHint();
  const [, standing] = (await learner.note()).match(/^(You won|You lost|A draw)\. [\w -]+: .+\.$/) ?? assert.fail("no ending is named");
  const result = { "You won": "1-0", "You lost": "0-1", "A draw": "1/2-1/2" }[standing];
  const [download] = await Promise.all([learner.page.waitForEvent("download"), learner.page.getByText("Download PGN").click()]);
  const [tags, movetext] = readFileSync(await download.path(), "utf8").split("\n\n");
  assert.match(tags, /\[Black "plylab level 500"\]/);
  assert.deepEqual(movetext.trim().split(/\s+/).filter((word) => !word.endsWith(".")), [...(await learner.moves()), result]);
});

test("a level on Lichess's scale is chosen by name, and is still that after a restart", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("play#new");
  await learner.page.getByLabel("Lichess").check();
  assert.equal(await learner.page.getByLabel("500", { exact: true }).count(), 0);
  assert.match(await learner.page.locator(".set-up .muted").innerText(), /rated 900 in Lichess rapid/);
  await learner.page.getByLabel("Black").check();
  await learner.page.getByLabel("2100").check();
  await learner.button("Start the game").click();
  await learner.page.waitForSelector(".table:not(.busy)");
  assert.equal((await learner.moves()).length, 1);
  await learner.restart();
  await learner.open("play#1");
  assert.equal(await learner.page.locator("h1").innerText(), "Lichess level 2100");
});

test("level 1000 has no hint, on the page or from the server", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.startGame("Black", 1000);
  assert.equal((await learner.moves()).length, 1);
  assert.equal(await learner.button("Resign").count(), 1);
  assert.equal(await learner.button("Hint").count(), 0);
  const ask = () => fetch("/api/play/hint", { method: "POST", body: '{"id": 1}' }).then((response) => response.status);
  assert.equal(await learner.page.evaluate(ask), 403);
});

test("the review of a badly played game has a turning point to retry", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.resumeGame("e2e3 e7e5 f1a6 b8a6 h2h3 d7d5");
  await learner.press("Resign");
  await learner.press("Play on");
  assert.equal(await learner.note(), "Your move.");
  await learner.press("Resign");
  await learner.press("Yes, resign");
  assert.equal(await learner.note(), "You lost. You resigned.");
  await learner.press("Review");
  assert.match(await learner.page.locator(".extra").innerText(), /2\. Ba6 was a blunder\s+It leaves the bishop on a6[^]*Fight for the centre[^]*Not kept/);
  await learner.press("Retry: 2. Ba6 was a blunder");
  assert.equal(await learner.note(), "You played Ba6 here. Find a better move.");
  await learner.type("Ba6");
  assert.match(await learner.note(), /what you played/);
  await learner.type("d4");
  assert.match(await learner.note(), /^Yes! d4/);
});

test("a promotion in a game is called off, and then made to a rook", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.resumeGame("a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 b8c6");
  await learner.drag("b7", "a8");
  await learner.page.keyboard.press("Escape");
  assert.equal((await learner.moves()).length, 8);
  await learner.drag("b7", "a8");
  await learner.press("Promote to rook");
  assert.equal((await learner.moves())[8], "bxa8=R");
});

test("a move made while the level thinks is played after its answer", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.startGame("White");
  const release = await learner.hold("play/reply");
  for (const square of ["g1", "f3", "b1", "c3"]) await learner.square(square).click();
  assert.equal(await learner.page.locator(".queued").count(), 2);
  await release();
  await learner.settle();
  assert.deepEqual((await learner.moves()).filter((_, ply) => ply % 2 === 0), ["Nf3", "Nc3"]);
  await learner.page.keyboard.press("Home");
  assert.equal(await learner.square("g1").getAttribute("aria-label"), "g1, white knight");
});

test("a pawn is under-promoted by touch on a phone, and the lesson stays done", { skip: IS_FIREFOX && "Playwright has no fingers for Firefox" }, async (t) => {
  const learner = await Learner.arrive(t, browser, PHONE);
  await learner.open("learn#promotion");
  await learner.swipe("c7", "c8");
  await learner.button("Promote to queen").tap();
  await learner.press("Next");
  await learner.square("e7").tap();
  assert.equal(await learner.square("e8").getAttribute("aria-label"), "e8, empty, legal move");
  await learner.square("e8").tap();
  await learner.button("Promote to knight").waitFor();
  assert.equal(await learner.page.getByRole("dialog").getByRole("button").count(), 4);
  await learner.button("Promote to knight").tap();
  await learner.page.getByText("A fork!").waitFor();
  assert.deepEqual(await learner.moves(), ["e8=N+"]);
  assert.equal(await learner.page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await learner.open("learn");
  assert.match(await learner.page.locator(".card.done").innerText(), /^Promotion/);
});

test("the board works from the keyboard, and says why castling is illegal", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("learn#castling");
  await learner.press("Step 2");
  await learner.square("e1").focus();
  for (const key of ["Enter", "ArrowRight", "ArrowRight", "Enter"]) await learner.page.keyboard.press(key);
  await learner.settle();
  assert.equal(await learner.note(), "You cannot castle: your king would pass through check.");
  await learner.press("Flip the board");
  await learner.square("e1").click();
  await learner.square("a1").click();
  await learner.settle();
  assert.equal(await learner.page.locator("[aria-live]").innerText(), "White castles queenside.");
  await learner.press("Previous move");
  assert.equal(await learner.square("e1").getAttribute("aria-label"), "e1, white king");
});

test("a click on the king and then on the rook says why that is no castling", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("learn#castling");
  await learner.press("Step 2");
  for (const square of ["e1", "h1"]) await learner.square(square).click();
  await learner.settle();
  assert.equal(await learner.note(), "You cannot castle: your king would pass through check.");
  await learner.type("Kc1");
  assert.deepEqual(await learner.moves(), ["O-O-O"]);
});

test("a short game's review says which golden rules were settled", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.resumeGame("e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7");
  await learner.press("Review");
  assert.deepEqual(await learner.page.locator(".findings .tag").allInnerTexts(), ["Kept", "Not kept", "Game ended first"]);
});

test("stars are collected by dragging, with Black standing still", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("learn#rook");
  await learner.drag("c3", "c7");
  await learner.drag("c7", "f7");
  assert.equal(await learner.page.locator(".star").count(), 1);
  await learner.drag("f7", "f2");
  assert.equal(await learner.button("Next").count(), 1);
});

test("a shipped puzzle is solved, and a loaded one is failed", async (t) => {
  const learner = await Learner.arrive(t, browser);
  const rating = async () => Number(await learner.page.locator(".rating b").innerText());
  const shown = learner.page.waitForResponse(/puzzles\/show/).then((response) => response.json());
  await learner.open("puzzles");
  const { id } = await shown;
  const rows = readFileSync(new URL("../../../data/puzzles.csv", import.meta.url), "utf8").split("\n");
  const line = rows.find((row) => row.startsWith(`${id},`))?.split(",")[2].split(" ") ?? [];
  for (const move of line.filter((_, ply) => ply % 2)) await learner.type(move);
  assert.equal(await learner.note(), "Solved!");
  const afterSolving = await rating();
  assert.ok(afterSolving > 500);

  const buffer = Buffer.from("mine,7k/5ppp/8/8/8/8/8/R5K1 b - - 0 1,h8g8 a1a8,600,80,90,100,mateIn1,,");
  await learner.page.locator("[type=file]").setInputFiles({ name: "mine.csv", mimeType: "text/csv", buffer });
  await learner.page.getByText("1 puzzle added").waitFor();
  await learner.page.getByLabel("Theme").selectOption("loaded");
  await learner.settle();
  await learner.drag("a1", "a7");
  assert.equal(await learner.note(), "Ra7 is not it. Try again.");
  assert.ok((await rating()) < afterSolving);
  await learner.press("Show the solution");
  assert.deepEqual(await learner.moves(), ["Kg8", "Ra8#"]);
});

test("the rook mates against a perfect defence, in the fewest moves", async (t) => {
  const learner = await Learner.arrive(t, browser);
  await learner.open("endgames#rook");
  const best = (await learner.page.locator(".title span").innerText()).split("best ")[1];
  while (await learner.button("Hint").isEnabled()) await learner.followHint();
  assert.equal(await learner.note(), `Checkmate in ${best} moves. That is the best there is!`);
  await learner.open("endgames#lucena");
  assert.match(await learner.page.locator(".extra").innerText(), /the full engine plays Black.+its opinion never ends the drill/);
});
