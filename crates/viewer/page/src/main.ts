// A page with a run in it is a replay. One without is the studio, and asks the server that it came from.
import { Address } from "./address";
import { App } from "./app";
import { byId } from "./dom";
import { embeddedJson, hasEmbeddedRun, loadEmbeddedRun } from "./embedded";
import type { Baked } from "./solid/baked";
import { Stage } from "./stage";
import { startStudio } from "./studio/studio";
import { View } from "./view";

async function start(): Promise<void> {
  const baked = await embeddedJson<Baked>("figures");
  if (!hasEmbeddedRun) return startStudio(baked);
  const view = new View(await loadEmbeddedRun());
  const app = new App(view, new Stage(view, baked));
  app.panels.push(new Address(view));
  app.draw();
  app.redraw();
}

const status = byId("status", HTMLParagraphElement);
start()
  .then(() => {
    status.hidden = true;
    document.body.dataset.ready = "true";
  })
  .catch((error: unknown) => {
    const what = hasEmbeddedRun
      ? "This replay cannot be shown. The file may be incomplete."
      : "The studio cannot start.";
    status.textContent = `${what} (${String(error)})`;
  });
