// The panel for directing: instructions, events, doors, and the inputs so far.
import type { Point } from "../data";
import { button, byId, Changes, element, seconds, spoken } from "../dom";
import { isShut } from "../fixtures";
import type { Stage } from "../stage";
import { ask } from "./api";
import { choice, cross, form, note, refill, row, section, textBox } from "./form";
import type { Live } from "./live";
import { hint, report, tell } from "./notices";

export class DirectPanel {
  private readonly parts = { events: element("div", ""), doors: element("div", ""), inputs: element("div", "") };
  private readonly changes = { events: new Changes(), doors: new Changes(), inputs: new Changes() };
  /** The kind of event that the next click starts. */
  private aimed: { name: string; personal: boolean } | undefined;

  constructor(
    private readonly live: Live,
    stage: Stage,
  ) {
    const words = textBox("Instruction", "", undefined, "Officers, go to the concourse");
    const say = async () => {
      if (words.value.trim() !== "" && (await live.give({ do: "instruct", text: words.value }))) words.value = "";
    };
    const record = section(
      "Record",
      note("Writes this take as a run folder, with its inputs, so that it replays exactly."),
      button("", () => void this.record(), "Record this take"),
    );
    const { events, doors, inputs } = this.parts;
    byId("direct-list", HTMLDivElement).append(
      section(
        "Instruct",
        form("Say", () => void say(), words),
      ),
      events,
      doors,
      inputs,
      record,
    );
    stage.clickTakers.push((pixel) => this.start(stage.pick(pixel), stage.floorAt(pixel)));
    addEventListener(
      "keydown",
      (event) => {
        if (!this.aimed || !["Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        if (event.key === "Escape") {
          this.aim(undefined);
          return;
        }
        const [x, y] = live.camera.centre;
        const away = (body: { x: number; y: number }) => Math.hypot(body.x - x, body.y - y);
        const here = live.run.bodiesAt().filter((body) => body.look.level === live.level);
        this.start(here.sort((a, b) => away(a) - away(b))[0]?.person, [x, y]);
      },
      true,
    );
  }

  private aim(kind: typeof this.aimed): void {
    this.aimed = kind;
    hint(
      kind
        ? `Click ${kind.personal ? "someone" : "the floor"} to start “${spoken(kind.name)}”. Enter takes the middle of the view, and Esc cancels.`
        : "",
    );
  }

  /** Returns whether an event was being aimed. */
  private start(picked: number | undefined, at: Point | undefined): boolean {
    const [{ live, aimed }, { people, levels }] = [this, this.live.run.scene];
    if (!aimed) return false;
    const [person, level] = [people[picked ?? -1]?.name, levels[live.level]?.name ?? ""];
    if (aimed.personal && person !== undefined) void live.give({ do: "befall", kind: aimed.name, person });
    else if (!aimed.personal && at) void live.give({ do: "break", kind: aimed.name, level, at: live.onPlan(at) });
    else return true;
    this.aim(undefined);
    return true;
  }

  private async record(): Promise<void> {
    tell("Recording…");
    await ask<{ folder: string }>("record").then(({ folder }) => tell(`Recorded in ${folder}`), report);
  }

  private showEvents(): void {
    const { live } = this;
    const { eventKinds = [], events = [] } = live.setting ?? {};
    const kind = choice(
      "Kind of event",
      eventKinds.map(({ name }) => [name, spoken(name)]),
    );
    const own = events.map((event) =>
      row(
        element("span", "", event),
        Object.assign(
          button("", () => void live.give({ do: "trigger", event }), "Start now"),
          { ariaLabel: `Start ${event}` },
        ),
      ),
    );
    refill(
      this.parts.events,
      section(
        "Events",
        form("Place…", () => this.aim(eventKinds[kind.selectedIndex]), kind),
        ...own,
      ),
    );
  }

  private showInputs(): void {
    const { live } = this;
    const lines = (live.state?.session?.inputs ?? []).map(({ time, text, cues }) =>
      row(
        button("line", () => live.seek(time), element("time", "", seconds(time)), element("span", "", text)),
        cross(`Branch without: ${text}`, () => void live.command({ do: "omit", cues })),
      ),
    );
    refill(
      this.parts.inputs,
      section(
        "Inputs of this take",
        ...(lines.length > 0 ? lines : [note("None yet. To act at a moment that has been played starts a new take.")]),
      ),
    );
  }

  update(): void {
    const { live, changes } = this;
    if (changes.events.in(live.setting)) this.showEvents();
    if (changes.inputs.in(JSON.stringify(live.state?.session?.inputs))) this.showInputs();
    const doors = live.run.scene.places
      .filter((place) => place.kind === "door")
      .map((door) => ({ door: door.name, shut: isShut(door, live.time) }));
    if (!changes.doors.in(JSON.stringify(doors))) return;
    const lines = doors.map(({ door, shut }) => {
      const turn = button("", () => void live.give({ do: "door", door, open: shut }), shut ? "Open" : "Shut");
      return row(
        element("span", "", door, element("small", "", shut ? " is shut" : " is open")),
        Object.assign(turn, { ariaLabel: `Open or shut ${door}` }),
      );
    });
    refill(this.parts.doors, ...(lines.length > 0 ? [section("Doors", ...lines)] : []));
  }
}
