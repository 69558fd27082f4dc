// Drives replays of the record crate's made-up run and of an example in Chromium, from disk.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { built, openBrowser, program, scratchFolder, shows } from "./browser";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
/** Where jane lies from 12 s on, in the plan's own metres. */
const JANE = "x=3500030&y=5400020";

test("a replay can be watched, searched and asked why", async (context) => {
  const dir = scratchFolder(context);
  execFileSync(built("synthetic"), [dir, "40", "30"]);
  const address = pathToFileURL(join(dir, "replay.html")).href;
  const { page, trouble } = await openBrowser(context, pathToFileURL(dir).href);

  await context.test("the fragment sets the view, and a click opens the person there", async () => {
    await page.goto(`${address}#t=16&${JANE}&width=12`);
    await shows(page, "#clock", "16.0 / 29.9 s");
    await shows(page, "#play", "Play");
    await shows(page, "#legend div", /^walking35$/);
    await page.click("#plan");
    await shows(page, "#story-name", "jane");
    await shows(page, "#story-now", "unconscious · lying");
    await page.waitForURL(/person=jane/);
  });

  await context.test("search opens a story with bars, and the view can follow", async () => {
    await page.keyboard.press("/");
    await page.keyboard.type("bob");
    await page.keyboard.press("Enter");
    await shows(page, ".bar.chosen", "run over80.0");
    await shows(page, ".routine", "which side is free");
    await page.click("#follow");
    await page.locator(".line", { hasText: "Saw jane's collapse" }).click();
    await page.waitForURL(/t=11&x=3500030&y=5400010&/);
  });

  await context.test("a happening jumps to its time and place, and keys play and step", async () => {
    await page.keyboard.press("Escape");
    await page.locator("#marks .major").click();
    await page.waitForURL(/t=10&x=3500030&y=5400020&/);
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press(".");
    await shows(page, "#clock", "11.1 /");
    await page.keyboard.press("Space");
    await page.waitForFunction(() => Number.parseFloat(document.querySelector("#clock")?.textContent ?? "") > 11.3);
    await page.keyboard.press("Space");
    await shows(page, "#play", "Play");
    await page.locator("#scrub").fill("20");
    await shows(page, "#clock", "20.0 /");
  });

  await context.test("the wheel zooms, a drag pans, and the level can be changed", async () => {
    await page.mouse.move(400, 400);
    await page.mouse.wheel(0, 1000);
    await shows(page, "#scale", "10 m");
    await page.waitForURL((url) => !url.hash.includes("width=12"));
    const zoomed = page.url();
    await page.mouse.down();
    await page.mouse.move(500, 400, { steps: 4 });
    await page.mouse.up();
    await page.waitForURL((url) => url.href !== zoomed);
    await shows(page, "#levels button", /^ground39$/);
    await page.locator("#levels button", { hasText: /^gallery1$/ }).click();
    await shows(page, "#legend div", /^people here1$/);
    await page.keyboard.press("PageDown");
    await shows(page, "#legend div", /^people here39$/);
  });

  await context.test("the same file shows the run in 3D, where a click opens a person too", async () => {
    await page.goto(`${address}#t=16&${JANE}&width=12&camera=orbit&pitch=1.5`);
    await page.locator("#solid[data-draw-calls]").waitFor();
    await page.click("#plan");
    await shows(page, "#story-name", "jane");
    await page.keyboard.press("3");
    await page.waitForURL(/camera=follow/);
  });

  await context.test("users' text stays text", async () => {
    await page.goto(`${address}#t=15.5&person=${encodeURIComponent(`${HOSTILE}\u001b[2J`)}`);
    for (const selector of ["#story-name", "#story .line", "#legend span"]) await shows(page, selector, HOSTILE);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.title(), "A made-up hall </title> · Passerby");
  });

  await context.test("measures are plotted, a plot sets the time, and the density map colours the floor", async () => {
    const run = ["run", "../../../examples/bottleneck", "--out", join(dir, "measured"), "--duration", "20"];
    execFileSync(program(), run);
    await page.goto(`${pathToFileURL(join(dir, "measured", "replay.html")).href}#t=0&panel=measures`);
    await shows(page, "#measure-list p", /people crossed from/);
    await shows(page, ".plot figcaption", /^Have crossed0 people$/);
    await page.locator(".graph").first().click();
    await shows(page, "#clock", /^(9\.9|10\.[01]) \//);
    await shows(page, ".plot figcaption", /^Have crossed[1-9]\d* people$/);
    const plan = () => page.evaluate(() => document.querySelector<HTMLCanvasElement>("#plan")?.toDataURL());
    const bare = await plan();
    await page.selectOption("#density", "peak");
    await shows(page, "#density-key", "worst 10 s");
    await page.waitForURL(/density=peak/);
    assert.notEqual(await plan(), bare);
  });
  assert.deepEqual(trouble, []);
});
