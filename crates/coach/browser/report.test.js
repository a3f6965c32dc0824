// Steps through a report's first board with scripts turned off. tests/e2e/reports.rs makes the
// report, and gives the board's positions as FENs, seen from the side of White or Black.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./support.js";

const { report, positions, bottom } = JSON.parse(process.env.PLYLAB_REPORT);

/** Runs in the page: the pieces that show, as the first field of a FEN. */
function placement(board, bottom) {
  const squares = Array(64).fill("1");
  for (const piece of board.querySelectorAll("use")) {
    if (getComputedStyle(piece).opacity === "0") continue;
    const [, colour, role] = piece.getAttribute("href");
    const square = (8 * piece.getAttribute("y")) / 100 + piece.getAttribute("x") / 100;
    const place = bottom === "white" ? square : 63 - square;
    squares[place] = squares[place] !== "1" ? "?" : colour === "w" ? role : role.toLowerCase();
  }
  return squares.join("").match(/.{8}/g).join("/").replace(/1+/g, (empty) => empty.length);
}

test("the keys, the buttons and the graph step the board through the game", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(pathToFileURL(report).href);
  const [viewer, other] = [0, 1].map((place) => page.locator(".viewer").nth(place));
  const shown = (within) => within.locator(".board").evaluate(placement, bottom);
  const shows = async (ply) => assert.equal(await shown(viewer), positions[ply].split(" ")[0]);
  const untouched = await shown(other);

  await viewer.getByRole("radio").first().click();
  for (let ply = 0; ply < positions.length - 1; ply += 1) {
    await shows(ply);
    await page.keyboard.press("ArrowRight");
  }
  await shows(positions.length - 1);

  await viewer.getByRole("radio").nth(10).click();
  await shows(10);
  const [back, , forth] = [0, 1, 2].map((place) => viewer.locator(".plies b:visible").nth(place));
  await back.click();
  await shows(9);
  await forth.click();
  await page.keyboard.press("ArrowRight");
  await shows(11);
  assert.equal(await shown(other), untouched);
});
