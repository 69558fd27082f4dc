// What a folder with no scene shows: the ways to start one.
import { button, byId, Changes, element } from "../dom";
import { ask, type Outline } from "./api";
import { note, refill, row } from "./form";
import type { Live } from "./live";
import { report } from "./notices";

const EMPTY_HALL = "POLYGON ((0 0, 40 0, 40 24, 0 24, 0 0))\n";

/** A button that asks for a plan, and hands over its name and its text. */
export function planPicker(label: string, use: (name: string, text: string) => void): HTMLButtonElement {
  const input = Object.assign(element("input", ""), { type: "file", accept: ".dxf,.svg,.geojson,.osm,.wkt" });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    file?.text().then((text) => use(file.name, text), report);
  });
  return button("", () => input.click(), label);
}

export class Welcome {
  private readonly panel = byId("welcome", HTMLDivElement);
  private readonly changes = new Changes();

  constructor(
    private readonly live: Live,
    private readonly started: () => void,
  ) {}

  private start(path: string, text: string | null): void {
    void this.live
      .edit({ do: "scene", changes: [{ do: "plan", path, text, level: null }] })
      .then((done) => done && this.started());
  }

  private show(folder: string, { plans }: Outline): void {
    const open = planPicker("Open a plan…", (name, text) => this.start(name, text));
    open.className = "primary";
    const found = plans.map((path) =>
      button("line", () => this.start(path, null), element("b", "", path), element("small", "", "Use this plan")),
    );
    refill(
      this.panel,
      element(
        "div",
        "card form",
        element("h2", "", "Start a scene"),
        element("p", "", "Bring a floor plan, mark its exits, add a crowd, and watch what each person makes of it."),
        row(
          open,
          button("", () => this.start("hall.wkt", EMPTY_HALL), "Start with an empty hall"),
        ),
        note("DXF, SVG, GeoJSON, OpenStreetMap or WKT."),
        ...(found.length > 0 ? [element("h3", "", "Plans in this folder"), ...found] : []),
        element("hr", ""),
        note("Nothing is written until you save, and then only in ", element("code", "", folder)),
        note("For an example, run ", element("code", "", "passerby studio station")),
      ),
    );
  }

  update(): void {
    const { state, project, setting } = this.live;
    if (!state || !this.changes.in(project, setting)) return;
    const isEmpty = !state.project.hasScene && !state.recorded && !setting;
    this.panel.hidden = !!setting;
    document.body.classList.toggle("empty-project", isEmpty);
    if (isEmpty) ask<Outline>("outline").then((outline) => this.show(state.project.folder, outline), report);
    else
      refill(
        this.panel,
        element(
          "div",
          "card form",
          element("h2", "", "Nothing to show yet"),
          element(
            "p",
            "",
            "The scene appears as soon as its files can be read, whether you mend them here or in your own editor.",
          ),
        ),
      );
  }
}
