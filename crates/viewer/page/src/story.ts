// The panel with the selected person's story.
import type { Bars, Entry, Reasoning, Story } from "./data";
import { byId, element, onClick, seconds, setText } from "./dom";
import { latest } from "./sorted";
import { TimedList, timedLine } from "./timed-list";
import type { View } from "./view";

/** Routine decisions are shown while they are this fresh. */
const ROUTINE_SECONDS = 1;
/** Only so many decisions start unfolded, which keeps a long story quick to open. */
const MOST_UNFOLDED = 40;

export function barsOf({ title, basis, bars }: Bars, className: string): HTMLElement {
  const rows = bars.map(({ label, text, length, chosen }) => {
    const fill = element("div", "");
    fill.style.width = `${100 * length}%`;
    const cells = [element("span", "", label), element("div", "gauge", fill), element("span", "", text)];
    return element("div", chosen ? "bar chosen" : "bar", ...cells);
  });
  return element(
    "div",
    className,
    element("div", "node", element("span", "", title), element("small", "", basis)),
    ...rows,
  );
}

function reasoningOf({ network, beliefs, options, remarks }: Reasoning, unfolded: boolean): HTMLElement {
  const kind = options.basis === "weight" ? "ensemble" : "network";
  const details = element("details", "reasoning", element("summary", "", `Why (${kind}: ${network})`));
  const fill = () => {
    if (details.children.length > 1) return;
    const sentences = remarks.map((remark) => element("p", "", remark));
    details.append(...beliefs.map((bars) => barsOf(bars, "")), barsOf(options, "options"), ...sentences);
  };
  details.addEventListener("toggle", fill);
  details.open = unfolded;
  if (unfolded) fill();
  return details;
}

export class StoryPanel {
  private readonly panel = byId("story", HTMLElement);
  private readonly body = byId("story-body", HTMLDivElement);
  private readonly now = byId("story-now", HTMLParagraphElement);
  private readonly follow: HTMLButtonElement;
  private readonly routineList = element("ol", "entries");
  private shown: number | undefined;
  private list: TimedList | undefined;
  private routine: Entry[] = [];
  private routineShown: Entry[] | undefined;
  /** Lines are kept while a story grows, so that what has been unfolded stays so. */
  private lines = new Map<string, HTMLElement>();
  /** What can be done about a decision. */
  actionsFor: (decision: Entry) => HTMLElement[] = () => [];

  constructor(private readonly view: View) {
    this.follow = onClick("follow", () => view.toggleFollow());
    onClick("close", () => view.select(undefined));
  }

  update(): void {
    const { selected, selectedBody, time, following, run, playing } = this.view;
    this.panel.hidden = selected === undefined;
    if (selected !== this.shown) void this.open(selected);
    if (selected === undefined) return;
    this.follow.ariaPressed = String(following);
    const [from, to] = run.stay(selected);
    const { activity, posture } = selectedBody?.look ?? {};
    const gone = time > to ? `Last seen at ${seconds(to)}` : "Not here now";
    const absent = time < from ? `Enters at ${seconds(from)}` : gone;
    const { levels } = run.scene;
    const level = levels.length > 1 ? ` · ${levels[selectedBody?.look.level ?? -1]?.name ?? ""}` : "";
    setText(
      this.now,
      selectedBody ? `${activity ?? ""} · ${posture ?? ""} · ${selectedBody.speed.toFixed(1)} m/s${level}` : absent,
    );
    const reached = this.list?.mark(time);
    if (playing) reached?.firstElementChild?.scrollIntoView({ block: "nearest" });
    this.showRoutine();
  }

  private async open(person: number | undefined): Promise<void> {
    [this.shown, this.list, this.routine, this.routineShown] = [person, undefined, [], undefined];
    this.body.replaceChildren();
    this.lines.clear();
    setText(byId("story-name", HTMLHeadingElement), this.view.run.scene.people[person ?? -1]?.name ?? "");
    await this.retell();
    this.showPresent();
  }

  /** Scrolls to the last decision before the moment in view. */
  showPresent(): void {
    const past = [...this.body.querySelectorAll("li.decision:not(.current ~ li, .not-begun li)")];
    past.at(-1)?.scrollIntoView({ block: "start" });
  }

  /** Asks for the story again. */
  async retell(): Promise<void> {
    const person = this.shown;
    if (person === undefined) return;
    const story = await this.view.run.story(person);
    if (person !== this.shown) return;
    if (story) this.fill(story);
    else this.body.replaceChildren(element("p", "empty", "This story did not fit in the page; passerby why tells it."));
    this.update();
  }

  private line(entry: Entry, unfolded: boolean): HTMLElement {
    const line = timedLine(entry, entry.kind, () => this.view.seekWithSelected(entry.time));
    if (entry.reasoning) line.append(reasoningOf(entry.reasoning, unfolded), ...this.actionsFor(entry));
    return line;
  }

  private fill(story: Story): void {
    const entries = story.entries.filter((entry) => entry.kind !== "routine");
    this.routine = story.entries.filter((entry) => entry.kind === "routine");
    let decisions = 0;
    const [before, scrolled, focused] = [this.lines, this.body.scrollTop, document.activeElement];
    this.lines = new Map();
    const lines = entries.map((entry) => {
      const [key, unfolded] = [JSON.stringify(entry), !!entry.reasoning && decisions++ < MOST_UNFOLDED];
      const line = (this.lines.has(key) ? undefined : before.get(key)) ?? this.line(entry, unfolded);
      line.classList.remove("current");
      this.lines.set(key, line);
      return line;
    });
    const list = element("ol", "entries", ...lines);
    this.list = new TimedList(list, entries);
    const traits = story.traits.map(({ name, value }) => element("span", "", `${name} `, element("b", "", `${value}`)));
    this.body.replaceChildren(
      element("p", "about", story.about),
      element("div", "traits", ...traits),
      element("h3", "", "Story"),
      list,
      ...(this.routine.length > 0 ? [element("h3", "", "Routine decisions of this moment"), this.routineList] : []),
      ...story.omitted.map((sentence) => element("p", "empty", sentence)),
    );
    this.body.scrollTop = scrolled;
    if (focused instanceof HTMLElement && this.body.contains(focused)) focused.focus({ preventScroll: true });
  }

  /** The routine decisions of the last tick that had any. */
  private showRoutine(): void {
    const { time } = this.view;
    const last = latest(this.routine, time);
    const tick = this.routine[last]?.time ?? -Infinity;
    const fresh =
      time - tick <= ROUTINE_SECONDS ? this.routine.slice(latest(this.routine, tick - 0.01) + 1, last + 1) : [];
    if (this.routineShown && fresh[0] === this.routineShown[0]) return;
    this.routineShown = fresh;
    const lines = fresh.map((entry) => this.line(entry, true));
    this.routineList.replaceChildren(...(lines.length > 0 ? lines : [element("li", "empty", "None just now.")]));
  }
}
