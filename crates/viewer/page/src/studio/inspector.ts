// The selected person's mind and traits, beside their story.
import { button, byId, Changes, element, seconds, setText, spoken } from "../dom";
import type { StoryPanel } from "../story";
import { ask, type Mind } from "./api";
import { named, note, refill, row, section } from "./form";
import type { Live } from "./live";
import { tell } from "./notices";

const FACETS = { "story-body": "Why", mind: "Mind", sliders: "Traits", train: "Train" };
/** Milliseconds between looks at a mind. */
const LOOK_MS = 250;
/** A trait with a wider range than this is typed, not slid. */
const WIDEST_SLIDER = 200;

export class Inspector {
  mind: Mind | undefined;
  facet = "story-body";
  private readonly tabs;
  private readonly parts = {
    now: element("div", ""),
    goals: element("div", ""),
    sees: element("div", ""),
    beliefs: element("div", ""),
    unstarted: element("div", ""),
  };
  private readonly shown = new Map<HTMLElement, string>();
  private readonly changes = { world: new Changes(), story: new Changes(), sliders: new Changes() };
  private sliders = new Map<string, (value: number) => void>();
  private isLooking = false;

  constructor(
    private readonly live: Live,
    private readonly story: StoryPanel,
  ) {
    this.tabs = Object.entries(FACETS).map(([id, label]) => ({ id, tab: button("", () => (this.facet = id), label) }));
    byId("facets", HTMLDivElement).append(...this.tabs.map(({ tab }) => tab));
    byId("mind", HTMLDivElement).append(...Object.values(this.parts));
    story.actionsFor = ({ time }) => [
      button("link again", () => void this.branchFrom(time), "↻ Branch and decide again"),
    ];
  }

  private async branchFrom(time: number): Promise<void> {
    if (!(await this.live.command({ do: "branch", time }))) return;
    tell(`A new take from ${seconds(time)}, with your changes to traits and networks.`);
    this.live.play(true);
  }

  private person(person: number): HTMLElement {
    return button("link", () => this.live.find(person), this.live.run.scene.people[person]?.name ?? "");
  }

  /** Rebuilds a part only if what it shows has changed. */
  private fill(part: HTMLElement, title: string, data: unknown, lines: () => HTMLElement[], otherwise: string): void {
    if (this.shown.get(part) === JSON.stringify(data)) return;
    this.shown.set(part, JSON.stringify(data));
    const made = lines();
    refill(part, section(title, ...(made.length > 0 ? made : [note(otherwise)])));
  }

  private showMind({
    actions,
    primed,
    response,
    attending,
    companions,
    goals,
    seen,
    seenCount,
    beliefs,
    unstarted,
  }: Mind): void {
    const { parts } = this;
    const fact = (label: string, ...content: (Node | string)[]) =>
      element("div", "field", element("span", "", label), element("div", "", ...content));
    const now = () => [
      fact(
        "Attends to",
        ...(attending
          ? [this.person(attending.person), attending.startled ? " (startled)" : ""]
          : ["nobody in particular"]),
      ),
      fact("Primed as", spoken(primed ?? "nothing in particular")),
      ...(response ? [fact("Responds", `to ${response[0]}: ${spoken(response[1])}`)] : []),
      ...(companions.length > 0 ? [fact("With", ...companions.flatMap((other) => [this.person(other), " "]))] : []),
      ...actions.map(({ what, purpose, since }, at) =>
        fact(
          at === 0 ? "Doing" : "",
          what,
          purpose && `, to ${purpose}`,
          element("small", "", ` since ${seconds(since)}`),
        ),
      ),
    ];
    this.fill(parts.now, "Now", [actions, primed, response, attending, companions], now, "");
    const goal = ({ name, topic, urgency, set_aside, activity }: Mind["goals"][number]) => {
      const fill = element("div", "");
      fill.style.width = `${100 * Math.min(1, urgency)}%`;
      const standing = set_aside ? "set aside" : activity || "waiting";
      const words = element("span", "", spoken(name), topic && ` (${topic})`, element("small", "", ` · ${standing}`));
      return element(
        "div",
        set_aside || !activity ? "bar goal" : "bar goal chosen",
        words,
        element("div", "gauge", fill),
        element("span", "", urgency.toFixed(2)),
      );
    };
    this.fill(parts.goals, "Goal stack, by urgency", goals, () => goals.map(goal), "No goals.");
    const sights = seen.map(({ person, metres, liking }) => ({
      person,
      words: `${metres.toFixed(0)} m${liking === null ? "" : `, liked ${liking.toFixed(1)}`}`,
    }));
    const chips = () =>
      sights.length > 0
        ? [
            element(
              "div",
              "traits",
              ...sights.map(({ person, words }) => element("span", "", this.person(person), ` ${words}`)),
            ),
          ]
        : [];
    this.fill(
      parts.sees,
      `Sees ${seenCount} ${seenCount === 1 ? "person" : "people"}`,
      [sights, seenCount],
      chips,
      "Nobody is in view.",
    );
    const belief = ({ time, about, question, believed, truth, right }: Mind["beliefs"][number]) =>
      element(
        "div",
        "item",
        row(
          element("span", "", about === null ? "" : this.person(about), `${about === null ? "" : ": "}${question}`),
          element("small", "", seconds(time)),
        ),
        row(
          element("span", "", "Believes ", element("b", "", believed), " · truth: ", element("b", "", truth)),
          element("span", right ? "good" : "bad", right ? "✓ right" : "✗ wrong"),
        ),
      );
    this.fill(
      parts.beliefs,
      "Believes about others",
      beliefs,
      () => beliefs.map(belief),
      "They have not read or remembered anyone yet.",
    );
    const role = ({ behaviour, goal, why, condition, time }: Mind["unstarted"][number]) =>
      element(
        "div",
        "item",
        row(
          element("span", "", element("b", "", spoken(goal)), element("small", "", ` ${behaviour}`)),
          element("small", "", time === null ? "" : seconds(time)),
        ),
        note(why),
        condition && element("code", "", condition),
      );
    this.fill(
      parts.unstarted,
      "Why not: behaviours that are not running",
      unstarted,
      () => unstarted.map(role),
      "All are running.",
    );
  }

  private slider(person: string, name: string, [min, max]: [number, number]): HTMLElement {
    const type = max - min > WIDEST_SLIDER ? "number" : "range";
    const input = Object.assign(named(element("input", ""), spoken(name)), {
      type,
      min,
      max,
      step: max - min > 10 ? 1 : 0.01,
    });
    const output = element("output", "");
    let touched = -Infinity;
    const show = (value: number) => setText(output, type === "range" ? value.toFixed(max - min > 10 ? 0 : 2) : "");
    input.addEventListener(type === "range" ? "input" : "change", () => {
      touched = performance.now();
      show(input.valueAsNumber);
      void this.live.give({ do: "trait", person, name, value: input.valueAsNumber || 0 });
    });
    this.sliders.set(name, (value) => {
      if (performance.now() < touched + 3 * LOOK_MS || (type === "number" && input === document.activeElement)) return;
      input.valueAsNumber = Number(value.toFixed(2));
      show(value);
    });
    return element("label", "slider", element("span", "", spoken(name)), input, output);
  }

  private showTraits({ traits }: Mind, person: string): void {
    const words = traits.flatMap(({ name, word }) => (word === undefined ? [] : [`${spoken(name)}: ${word}`]));
    if (this.changes.sliders.in(person, this.live.run.scene, words.join())) {
      this.sliders = new Map();
      const sliders = traits.flatMap(({ name, range }) => (range ? [this.slider(person, name, range)] : []));
      const advice = note(
        "A change holds at once, for the decisions still to come. To have one taken again, branch from it under Why.",
      );
      refill(
        byId("sliders", HTMLDivElement),
        section("Traits", element("div", "traits", ...words.map((it) => element("span", "", it))), advice, ...sliders),
      );
    }
    for (const { name, value = 0 } of traits) this.sliders.get(name)?.(value);
  }

  private async look(person: string): Promise<void> {
    const mind = await ask<Mind>("inspect", person);
    if (mind.person !== this.live.selected) return;
    this.live.insight = this.mind = mind;
    this.showMind(mind);
    this.showTraits(mind, person);
    if (this.changes.story.in(mind.person, mind.storyMark)) await this.story.retell();
  }

  update(): void {
    const { live } = this;
    for (const { id, tab } of this.tabs) {
      tab.ariaPressed = String(id === this.facet);
      byId(id, HTMLDivElement).hidden = id !== this.facet;
    }
    if (this.mind?.person !== live.selected) this.mind = undefined;
    const person = live.selectedName;
    if (
      this.isLooking ||
      !this.changes.world.in(person, live.status?.serial, live.run.scene, !live.insight) ||
      person === undefined
    )
      return;
    this.isLooking = true;
    // A look fails only if the scene has just been replaced or the server has gone, and both are shown elsewhere.
    void this.look(person)
      .catch(() => undefined)
      .then(() => {
        live.changed();
        setTimeout(() => {
          this.isLooking = false;
          this.update();
        }, LOOK_MS);
      });
  }
}
