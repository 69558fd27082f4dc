// Does an author's work in the studio, in Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import { openBrowser, program, scratchFolder, shows } from "./browser";

const HOSTILE = "<script>alert(1)</script>";

async function openStudio(context: TestContext, dir: string, ...target: string[]) {
  const server = spawn(program(), ["studio", ...target, "--no-open"], {
    cwd: dir,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const address = String(((await once(server.stdout, "data")) as unknown[])[0]).trim();
  const opened = await openBrowser(context, address).finally(() => context.after(() => server.kill()));
  await opened.page.goto(address);
  await opened.page.locator("body[data-ready]").waitFor();
  return opened;
}

function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

async function enter(page: Page, label: string, text: string): Promise<void> {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

async function seek(page: Page, time: number): Promise<void> {
  await page.locator("#scrub").fill(String(time));
  await shows(page, "#clock", new RegExp(`^${time.toFixed(1)} /`));
}

/** Leaves them in the middle of the view, and nobody selected. */
async function centreOn(page: Page, name: string): Promise<void> {
  await enter(page, "Find a person", name);
  await shows(page, "#story-name", name);
  await press(page, "Close the story");
}

test("in the station, an author changes a mind and then a network", async (context) => {
  const dir = scratchFolder(context);
  const { page, trouble } = await openStudio(context, dir, "station");
  const decision = page.locator("#story li.decision", { hasText: "how to respond" }).first();

  await context.test("a collapse is started with a click", async () => {
    await page.locator("#solid[data-draw-calls]").waitFor();
    await seek(page, 5);
    await centreOn(page, "busker-1");
    await press(page, "Direct");
    await page.getByLabel("Kind of event").selectOption("collapse");
    await press(page, "Place…");
    await page.click("#plan");
    await shows(page, "#direct-list .line", "Started “collapse” at busker-1");
    await seek(page, 14);
    await page.locator("#marks .major").waitFor();
  });

  await context.test("a bystander who lacked only courage chooses otherwise with it, in a branch", async () => {
    const bystander = await page.evaluate(async () => {
      const headers = { "Content-Type": "application/json" };
      const { scene } = (await (await fetch("/api/scene", { method: "POST", headers })).json()) as {
        scene: { people: { name: string }[] };
      };
      for (const { name } of scene.people) {
        const story = await (await fetch("/api/story", { method: "POST", headers, body: JSON.stringify(name) })).text();
        if (/if “courage: strong” had been given above/.test(story)) return name;
      }
      return "";
    });
    assert.notEqual(bystander, "");
    await centreOn(page, bystander);
    await page.click("#plan");
    await shows(page, "#story-name", bystander);
    await decision.getByText(/It would have been .* if “courage: strong”/).waitFor();
    const chosen = async () => (await decision.locator(".options .chosen span").first().textContent()) ?? "";
    const before = await chosen();
    await press(page, "Mind");
    await shows(page, "#mind", /Goal stack.*Sees \d+.*Why not.*its condition did not hold/s);
    await press(page, "Traits");
    await page.getByLabel("courage", { exact: true }).fill("1");
    await press(page, "Why");
    await decision.getByRole("button", { name: "Branch and decide again" }).click();
    await decision.locator(".options .chosen", { hasNotText: before }).waitFor();
    await press(page, "Pause");
    context.diagnostic(`${bystander} chose “${before}”, and then “${await chosen()}”`);
    await page.selectOption("#takes", { index: 0 });
    await decision.locator(".options .chosen", { hasText: before }).waitFor();
  });

  await context.test(
    "the node of figure 6.8 is added, changes the choice, and outlasts a save and a reload",
    async () => {
      await press(page, "Networks");
      await enter(page, "Name of a new node", "depressed");
      await page.getByRole("button", { name: "chance depressed" }).waitFor();
      for (const child of ["decision response", "utility preference"]) {
        await press(page, child);
        await page.getByLabel("New parent").selectOption("depressed");
        await press(page, "Add parent");
        await page.getByRole("button", { name: "Remove the arc from depressed" }).waitFor();
      }
      for (const state of ["yes", "no"])
        assert.equal(await page.getByLabel(`${state}, yes, yes, weak, observe`).inputValue(), "4");
      for (const finding of ["serious is yes", "helpful is yes", "courage is weak", "depressed is yes"]) {
        await press(page, finding);
        await page.getByRole("button", { name: finding, pressed: true }).waitFor();
      }
      await shows(page, ".decision .chosen", "observe");
      await enter(page, "yes, yes, yes, weak, ignore", "6");
      await shows(page, ".decision .chosen", "ignore");
      await press(page, "Expect this");
      await shows(page, "#editor .item", "✓ holds");
      await page.keyboard.press("Control+s");
      await shows(page, "#saved", "Saved in station-copy");
      const saved = readFileSync(join(dir, "station-copy/networks/respond.toml"), "utf8");
      assert.match(
        saved,
        /^# Yu's figure 6\.1.*\[chance\.depressed\].*"\*, yes, yes, weak" = \[-1, 4, 0\].*"yes, yes, yes, weak" = \[6, 4, 0\]/s,
      );
      await page.reload();
      await press(page, "Networks");
      await press(page, "utility preference");
      assert.equal(await page.getByLabel("yes, yes, yes, weak, ignore").inputValue(), "6");
    },
  );

  await context.test("a broken edit outside is shown, and goes once it is mended", async () => {
    const path = join(dir, "station-copy/scene.toml");
    const text = readFileSync(path, "utf8");
    writeFileSync(path, text.replace('kind = "collapse"', 'kind = "colapse"'));
    await shows(page, "#problems", /last good version.*scene\.toml:\d+.*did you mean `collapse`/s);
    writeFileSync(path, text.replace("A collapse in the station", "Mended"));
    await shows(page, "#title", "Mended");
    await page.locator("#problems .banner").waitFor({ state: "detached" });
  });
  assert.deepEqual(trouble, []);
});

test("in an empty folder, an author opens a DXF, places an exit and a crowd, and runs it", async (context) => {
  const dir = scratchFolder(context);
  const { page, trouble } = await openStudio(context, dir);
  const corners = [
    [0, 0],
    [20, 0],
    [20, 10],
    [0, 10],
  ]
    .map(([x = 0, y = 0]) => `10\n${x}\n20\n${y}\n`)
    .join("");
  const entities = `0\nLWPOLYLINE\n8\nBAU_01\n90\n4\n70\n1\n${corners}0\nLINE\n8\nBAU_02\n10\n2\n20\n2\n11\n3\n21\n2\n`;
  const dxf = `0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n6\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n${entities}0\nENDSEC\n0\nEOF\n`;
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a plan…")]);
  await chooser.setFiles({ name: "hall.dxf", mimeType: "image/vnd.dxf", buffer: Buffer.from(dxf) });
  await shows(page, "#problems", "BAU_01");
  await page.getByLabel("Role of BAU_01").selectOption("walkable");
  await page.locator("#welcome").waitFor({ state: "hidden" });

  await press(page, "Exit");
  await page.mouse.move(780, 300);
  await page.mouse.down();
  await page.mouse.move(860, 480, { steps: 3 });
  await page.mouse.up();
  await shows(page, "#editor h2", "exit-1");
  await press(page, "Crowd");
  await page.keyboard.press("Enter");
  await enter(page, "Name of the crowd", HOSTILE);
  await shows(page, "#editor h2", HOSTILE);
  await press(page, "Undo");
  await shows(page, "#editor h2", "crowd-1");
  await press(page, "Redo");
  await shows(page, "#editor h2", HOSTILE);
  await press(page, "Save");
  await shows(page, "#saved", "Saved in");
  assert.match(
    readFileSync(join(dir, "scene.toml"), "utf8"),
    /layers = \{ walkable = "BAU_01" \}.*kind = "exit".*goal = "exits"/s,
  );

  await press(page, "Watch");
  await press(page, "Plan");
  await shows(page, "#legend div", /^people here18$/);
  await press(page, "People");
  await enter(page, "Filter the people", `${HOSTILE}-1`);
  await shows(page, "#story-name", `${HOSTILE}-1`);
  await page.selectOption("#speed", "4");
  await press(page, "Take over");
  await page.keyboard.down("KeyA");
  await shows(page, "#legend div", /^people here1$/);
  await page.keyboard.up("KeyA");
  await page.keyboard.press("Escape");
  await shows(page, "#legend div", /^people here0$/);
  await shows(page, "#story .line", "Left by exit-1");
  assert.deepEqual(trouble, []);
});

test("in the station, a commuter is trained by scripted ratings alone, and then by playing", async (context) => {
  const dir = scratchFolder(context);
  const { page, trouble } = await openStudio(context, dir, "station");
  // They start in the waiting room, near benches and a vending machine.
  const [person, decisions] = ["commuters-184", page.locator("#train .decisions .line")];
  /** Runs a take for half a minute, and returns its first decision. */
  const rehearse = async (name: string) => {
    const takes = await page.locator("#takes option").count();
    await press(page, name);
    await page.locator("#takes option").nth(takes).waitFor({ state: "attached" });
    await press(page, "Pause");
    await seek(page, 30);
    await page.getByRole("button", { name, pressed: true }).waitFor();
    await decisions.first().waitFor();
    return (await decisions.first().locator("span").textContent()) ?? "";
  };
  const rate = async (value: string, count: number) => {
    await page.getByLabel("Rating", { exact: true }).fill(value);
    await press(page, "Rate");
    await shows(page, "#train h3", new RegExp(`^${count} rating`));
  };

  await press(page, "Plan");
  await enter(page, "Find a person", person);
  await press(page, "Train");
  await press(page, "Give them one");

  await context.test("they come to sit, as was liked, and no longer wander", async () => {
    assert.match(await rehearse("Run the ensemble"), /^wander/);
    assert.doesNotMatch((await page.locator("#story-now").textContent()) ?? "", /sitting/);
    assert.equal(await rehearse("Run habit alone"), "wander, by habit");
    await rate("0.1", 1);
    assert.equal(await rehearse("Run idler alone"), "sit down, by idler");
    await rate("1", 2);
    assert.equal(await rehearse("Run the ensemble"), "sit down, by idler");
    await shows(page, "#story-now", "sitting");
    await shows(page, "#train .weights", /habit: wander0\.\d\didler: sit down1\.00/);
    await press(page, "Why");
    await shows(page, "#story li.decision", /Chose “sit down” by the model “idler”.*“habit”: rated 0\.10/s);
    await press(page, "Train");
  });

  await context.test("a dislike brings the alternatives, and the one that is preferred takes over", async () => {
    await press(page, "Dislike, and offer others");
    await shows(page, "#train .item", "habit: wander");
    await press(page, "Prefer habit");
    await shows(page, "#toast", "Retrained");
    await seek(page, 10);
    await shows(page, "#train .decisions .line", /^0\.0 swander/);
    await page.keyboard.press("Control+s");
    await shows(page, "#saved", "Saved in station-copy");
    assert.match(readFileSync(join(dir, "station-copy/pastime-ratings.csv"), "utf8"), /format 1.*habit,1,preferred/s);
  });

  await context.test("once handed back, they choose as the player did", async () => {
    await press(page, "Take over");
    await press(page, "Choose get refreshment");
    await shows(page, "#train", "You have made 1 choice");
    await press(page, "Let go");
    await shows(page, "#train .decisions .line", "get refreshment, by imitator");
    await page.getByLabel("Learn from benefit").check();
    await shows(page, "#takes", "with edited files");
  });
  assert.deepEqual(trouble, []);
});
