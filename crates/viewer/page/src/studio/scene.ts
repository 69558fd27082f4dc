// The scene editor's panel: levels with their plans and layers, and the places, crowds, objects and events.
import { boundsOf } from "../camera";
import type { Point } from "../data";
import { button, Changes, element, spoken } from "../dom";
import { ask, type Outline, type SceneChange } from "./api";
import { choice, commaList, labelled, note, refill, row, section, textBox } from "./form";
import { added, type Item, itemsOf, pointsOf, textOf, titleOf, type Tool } from "./items";
import type { Live } from "./live";
import { planPicker } from "./welcome";

const LISTS = { crowd: "Crowds", place: "Places", event: "Events", object: "Objects" };
const ROLES = [
  "walkable",
  "wall",
  "obstacle",
  "room",
  "door",
  "exit",
  "start",
  "region",
  "path",
  "stair",
  "escalator",
  "ramp",
  "lift",
  "ignore",
];
const UNITS = ["m", "mm", "cm", "in", "ft"];

/** A key, its label, and how it is entered: as text, a number, numbers, names, or one of some words. */
type Field = [key: string, label: string, how: "text" | "number" | "numbers" | "names" | string[]];

function parsed(text: string, how: Field[2]): unknown {
  const number = (word: string) => (Number.isFinite(Number(word)) ? Number(word) : word);
  if (text === "") return null;
  if (how === "names") return commaList(text).length === 1 ? text : commaList(text);
  return how === "number" ? number(text) : how === "numbers" ? commaList(text).map(number) : text;
}

export class SceneEditor {
  private outline: Outline | undefined;
  private chosen: { list: string; index: number } | undefined;
  private readonly asked = new Changes();
  private readonly shown = new Changes();
  private isOpen = false;

  constructor(
    private readonly live: Live,
    private readonly panel: HTMLElement,
  ) {}

  open(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.shown.in(undefined);
  }

  private items(list: string): Item[] {
    return this.outline ? itemsOf(this.outline, list) : [];
  }

  get selected(): Item | undefined {
    return this.chosen && this.items(this.chosen.list)[this.chosen.index];
  }

  /** What is on the level in view. */
  get placed(): Item[] {
    const level = this.live.run.scene.levels[this.live.level]?.name;
    return Object.keys(LISTS)
      .flatMap((list) => this.items(list))
      .filter(({ fields }) => (fields.level ?? level) === level);
  }

  /** Its own points, or else those of the place that it starts in. */
  extentOf(item: Item): Point[] {
    const place = this.items("place").find(({ fields }) => fields.name === (item.fields.from ?? item.fields.place));
    return pointsOf(item).length > 0 || !place ? pointsOf(item) : pointsOf(place);
  }

  select(item: Item | undefined): void {
    this.chosen = item;
    this.panel.scrollTop = 0;
  }

  change(...changes: SceneChange[]): void {
    void this.live.edit({ do: "scene", changes }).then(() => this.shown.in(undefined));
  }

  place(tool: Exclude<Tool, "select">, from: Point, to: Point): void {
    const [{ setting, level, run }, last] = [this.live, this.items("object").at(-1)];
    const changes = added(
      tool,
      {
        from,
        to,
        level: run.scene.levels[level]?.name ?? "",
        hasExits: run.scene.places.some((place) => place.kind === "exit"),
        objectKind: last && !last.fields.door && !last.fields.place ? textOf(last.fields.kind) : "bench",
        eventKind: setting?.eventKinds[0] ?? { name: "", personal: false },
      },
      [
        ...Object.keys(LISTS).flatMap((list) => this.items(list).map(titleOf)),
        ...run.scene.places.map((place) => place.name),
      ],
    );
    const list = tool === "exit" || tool === "area" ? "place" : tool;
    this.change(...changes);
    this.select({ list, index: this.items(list).length, fields: {} });
  }

  private field({ list, index, fields }: Item, [key, label, how]: Field): HTMLElement {
    const commit = (text: string) => this.change({ do: "set", list, index, fields: { [key]: parsed(text, how) } });
    const value = textOf(fields[key]);
    if (!Array.isArray(how)) return labelled(label, textBox(`${label} of the ${list || "scene"}`, value, commit));
    const options = [...new Set([...how, value])].map((word): [string, string] => [word, spoken(word) || "not given"]);
    return labelled(label, choice(`${label} of the ${list}`, options, value, commit));
  }

  private fieldsOf(list: string): Field[] {
    const { objectKinds = [], eventKinds = [] } = this.live.setting ?? {};
    const name: Field = ["name", "Name", "text"];
    const all: Record<string, Field[]> = {
      place: [name, ["kind", "Kind", ["area", "exit"]], ["area", "Outline", "text"]],
      crowd: [
        name,
        ["count", "People", "number"],
        ["from", "Start", "names"],
        ["goal", "Goal", "names"],
        ["choose", "Choice of goal", ["quickest", "nearest", "random"]],
        ["rate", "Entering a second", "number"],
        ["acquaintances", "Acquaintances", "number"],
      ],
      object: [name, ["kind", "Kind", objectKinds], ["at", "Position", "numbers"], ["heading", "Heading", "number"]],
      event: [
        name,
        ["kind", "Kind", eventKinds.map((kind) => kind.name)],
        ["at", "Second", "number"],
        ["person", "Person", "text"],
        ["place", "Place", "text"],
        ["position", "Position", "numbers"],
      ],
    };
    return all[list] ?? [];
  }

  private level(item: Item, { levels, plans }: Outline): HTMLElement {
    const [{ index: level, fields }, { layers = [], legend = [] } = {}] = [item, levels[item.index]];
    const layer = ({ name, figures, role }: (typeof layers)[number]) => {
      const commit = (role: string) => this.change({ do: "layer", level, layer: name, role: role || null });
      return row(
        element("span", "", name, element("small", "", ` ${figures}`)),
        choice(`Role of ${name}`, [["", "by its name"], ...ROLES], role ?? "", commit),
      );
    };
    const use = (path: string, text: string | null) => this.change({ do: "plan", path, text, level });
    return section(
      `Level: ${titleOf(item)}`,
      labelled(
        "Plan",
        choice("Plan", [...new Set([textOf(fields.plan), ...plans])], textOf(fields.plan), (path) => use(path, null)),
      ),
      this.field(item, ["elevation", "Elevation", "number"]),
      ...(layers.length > 0 ? [this.field(item, ["units", "Units", ["", ...UNITS]]), ...layers.map(layer)] : []),
      ...legend.map((line) => note(line)),
      row(planPicker("Replace the plan…", use)),
    );
  }

  private entry(item: Item): HTMLElement {
    const { count, kind, name } = item.fields;
    const go = () => {
      const [box, { origin }] = [boundsOf([this.extentOf(item)]), this.live.run.scene];
      const middle = box?.min.map((least, axis) => (least + (box.max[axis] ?? 0)) / 2 - (origin[axis] ?? 0)) as
        Point | undefined;
      if (middle && !this.live.camera.sees(...middle)) this.live.camera.centre = middle;
      this.select(item);
    };
    const detail =
      count === undefined ? (name === undefined ? textOf(item.fields.at) : textOf(kind)) : `${textOf(count)} people`;
    return button("line", go, element("b", "", spoken(titleOf(item))), element("small", "", spoken(detail)));
  }

  private show(outline: Outline): void {
    const { selected } = this;
    const scene: Item = { list: "", index: 0, fields: outline.file };
    const remove = ({ list, index }: Item) => {
      this.select(undefined);
      this.change({ do: "remove", list, index });
    };
    const top = selected
      ? [
          element(
            "div",
            "heading",
            element("h2", "", spoken(titleOf(selected)), element("small", "", ` ${selected.list}`)),
            button("", () => remove(selected), "Delete"),
            button("", () => this.select(undefined), "Done"),
          ),
          element("div", "group", ...this.fieldsOf(selected.list).map((field) => this.field(selected, field))),
        ]
      : [
          element("div", "heading", element("h2", "", "Scene")),
          element(
            "div",
            "group",
            this.field(scene, ["title", "Title", "text"]),
            this.field(scene, ["duration", "Seconds", "number"]),
            this.field(scene, ["seed", "Seed", "number"]),
            ...(this.live.state?.project.notices ?? []).map((it) => note(`Note: ${it}`)),
          ),
          ...this.items("level").map((level) => this.level(level, outline)),
          element(
            "div",
            "group",
            row(planPicker("Add a level…", (path, text) => this.change({ do: "plan", path, text, level: null }))),
          ),
        ];
    const lists = Object.entries(LISTS).map(([list, title]) =>
      section(
        title,
        ...(this.items(list).length > 0
          ? this.items(list).map((item) => this.entry(item))
          : [note("None yet. The tools over the plan place them.")]),
      ),
    );
    refill(this.panel, ...top, ...lists);
  }

  update(): void {
    // A file that cannot be read leaves the last outline, and its problem is shown above.
    if (this.asked.in(this.live.project)) {
      ask<Outline>("outline").then(
        (outline) => {
          this.outline = outline;
          this.live.changed();
        },
        () => undefined,
      );
    }
    if (this.isOpen && this.outline && this.shown.in(this.outline, this.chosen, this.live.setting))
      this.show(this.outline);
  }
}
