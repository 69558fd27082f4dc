// The studio: the view of a running scene, with the panels for asking, directing and editing.
import { App } from "../app";
import { explainKeys } from "../controls";
import { button, byId, Changes, onClick, seconds, setText } from "../dom";
import type { Baked } from "../solid/baked";
import { Stage } from "../stage";
import type { CameraKind } from "../view";
import { DirectPanel } from "./direct";
import { Files } from "./files";
import { Inspector } from "./inspector";
import { Live } from "./live";
import { NetworkEditor } from "./networks";
import { tell } from "./notices";
import { Placer } from "./placing";
import { SceneEditor } from "./scene";
import { Takeover } from "./takeover";
import { TrainPanel } from "./train";
import { Welcome } from "./welcome";

const MODES = { watch: "Watch", networks: "Networks", scene: "Scene" };
type Mode = keyof typeof MODES;
/** Below this share of the speed that was asked for, the pace is shown. */
const KEEPING_UP = 0.9;

/** The takes, and how the simulation is keeping up. */
class Takes {
  private readonly picker = byId("takes", HTMLSelectElement);
  private readonly changes = new Changes();

  constructor(private readonly live: Live) {
    this.picker.addEventListener("change", () => void live.command({ do: "switch", take: this.picker.selectedIndex }));
    onClick("branch", () => {
      const time = Math.round(10 * live.time) / 10;
      void live.command({ do: "branch", time }).then((done) => done && tell(`A new take from ${seconds(time)}.`));
    });
  }

  update(): void {
    const { status, state, run } = this.live;
    const { takes = [], take = 0 } = state?.session ?? {};
    if (this.changes.in(takes.join(), take))
      this.picker.replaceChildren(...takes.map((title, at) => new Option(title, "", false, at === take)));
    if (!status) return;
    const { sought, time, pace, speed, playing, reached } = status;
    const lagging = playing && pace !== null && pace < KEEPING_UP * speed ? `reaching ${pace.toFixed(1)}×` : "";
    setText(
      byId("pace", HTMLOutputElement),
      sought !== null && sought > time + 1 ? `simulating, ${seconds(time)}` : lagging,
    );
    byId("marks", HTMLDivElement).style.setProperty("--played", `${Math.min(100, (100 * reached) / run.scene.end)}%`);
  }
}

class Modes {
  private mode: Mode = "watch";
  private readonly panel = byId("editor", HTMLElement);
  private readonly buttons = Object.entries(MODES).map(([mode, label]) => ({
    mode,
    button: button("", () => this.use(mode as Mode), label),
  }));
  private readonly networks: NetworkEditor;
  private readonly scene: SceneEditor;
  private readonly placer: Placer;
  /** The camera to go back to, since a scene is edited on the plan. */
  private camera: CameraKind = "orbit";

  constructor(
    private readonly live: Live,
    stage: Stage,
  ) {
    byId("modes", HTMLElement).append(...this.buttons.map((it) => it.button));
    this.networks = new NetworkEditor(live, this.panel);
    this.scene = new SceneEditor(live, this.panel);
    this.placer = new Placer(live, this.scene, stage);
  }

  use(mode: Mode): void {
    const { live } = this;
    if (mode === this.mode) return;
    if (mode === "scene") this.camera = live.cameraKind === "plan" ? "plan" : "orbit";
    if (this.mode === "scene") {
      live.useCamera(this.camera);
      live.fit();
    }
    document.body.dataset.mode = this.mode = mode;
    this.panel.replaceChildren();
    [this.panel.hidden, byId("graph", HTMLDivElement).hidden, byId("tools", HTMLDivElement).hidden] = [
      mode === "watch",
      mode !== "networks",
      mode !== "scene",
    ];
    this.networks.open();
    this.scene.open(mode === "scene");
    this.placer.use("select");
    live.changed();
  }

  update(): void {
    for (const { mode, button } of this.buttons)
      [button.ariaPressed, button.disabled] = [String(mode === this.mode), mode === "networks" && !this.live.setting];
    if (this.mode === "networks") this.networks.update();
    if (this.mode !== "scene") return;
    this.live.useCamera("plan");
    this.scene.update();
    this.placer.update();
  }
}

export async function startStudio(baked: Baked): Promise<void> {
  document.body.dataset.mode = "watch";
  const live = new Live();
  const stage = new Stage(live, baked, "walking");
  const [app, modes] = [new App(live, stage), new Modes(live, stage)];
  const inspector = new Inspector(live, app.story);
  const takeover = new Takeover(live, inspector, stage);
  app.panels.unshift(modes);
  app.panels.push(
    inspector,
    takeover,
    new TrainPanel(live, inspector, takeover),
    new DirectPanel(live, stage),
    new Takes(live),
    new Files(live),
    new Welcome(live, () => modes.use("scene")),
  );
  explainKeys([
    ["Ctrl Z, Y", "undo, redo an edit"],
    ["Ctrl S", "save the files"],
  ]);
  [live.seen, live.changed] = [() => stage.seen(), () => app.redraw()];
  await live.poll();
  app.draw();
  void live.keepPolling();
}
