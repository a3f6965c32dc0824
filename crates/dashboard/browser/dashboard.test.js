// The dashboard, left open while a queue works.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { PLYLAB, launch, listen } from "../../coach/browser/support.js";

const JOBS = [
  "sprt --base builtin,nodes=300 --new builtin,nodes=301,name=<i>new</i> --elo1 0.001 --concurrency 1",
  "spsa --param futility_margin --param reverse_futility_margin --games 1000000 --nodes 300 --concurrency 1",
  "datagen --games 200 --soft-nodes 50 --out runs/data",
  "--after last train runs/data/games.viri --hidden 16 --plain --epochs 1000 --threads 1",
];

test("each kind of run is followed live, and its report opens", async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "plylab-"));
  /** @param {string} line */
  const plylab = (line) => execFileSync(PLYLAB, line.split(" "), { cwd, stdio: "pipe" });
  const [browser, server] = [await launch(), await listen(["dashboard", cwd, "--queue", join(cwd, "runs/queue")])];
  const runner = spawn(PLYLAB, ["queue", "run", "--wait"], { cwd, stdio: "ignore" });
  t.after(async () => {
    runner.kill();
    await Promise.all([once(runner, "exit"), browser.close(), server.kill()]);
    rmSync(cwd, { recursive: true });
  });
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(server.url);
  await page.getByText("No job is waiting.").waitFor();

  JOBS.forEach((job) => plylab(`queue add ${job}`));
  const running = page.locator("#running");
  await page.locator("#queue").getByText("waiting for job 3 to pass").waitFor();
  await running.getByText("Time left").waitFor();
  await running.getByText("Log-likelihood ratio").waitFor();
  assert.match(await running.innerText(), /<i>new<\/i> vs plylab/);
  const games = () => running.locator(".value").first().innerText();
  const before = await games();
  await page.waitForFunction((old) => document.querySelector("#running .value")?.textContent !== old, before);

  plylab("queue remove 1");
  await running.locator("figcaption", { hasText: "reverse_futility_margin" }).waitFor();
  assert.equal(await running.locator("figure").count(), 2);
  plylab("queue remove 2");
  await page.locator("figcaption", { hasText: "Loss" }).waitFor();
  await page.setViewportSize({ width: 360, height: 740 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it fits a phone");

  await page.locator("#runs table").getByRole("link", { name: "runs/data" }).click();
  assert.match(await page.locator(".answer").innerText(), /200 games/);
  await page.goBack();
  assert.deepEqual(errors, []);
  await server.kill();
  await page.getByRole("alert").waitFor();
});
