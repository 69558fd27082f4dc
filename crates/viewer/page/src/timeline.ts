// Playback controls, and the run's happenings: as marks over the slider and as a list.
import { button, byId, Changes, element, onClick, seconds, setText } from "./dom";
import { TimedList, timedLine } from "./timed-list";
import { SPEEDS, type View } from "./view";

/** Minor happenings closer together than this share of the run get one mark. */
const MARK_SPACING = 1 / 250;

export class Timeline {
  private readonly scrub = byId("scrub", HTMLInputElement);
  private readonly speed = byId("speed", HTMLSelectElement);
  private readonly clock = byId("clock", HTMLOutputElement);
  private readonly play: HTMLButtonElement;
  private readonly trails: HTMLButtonElement;
  private readonly listed = new Changes();
  private readonly marked = new Changes();
  private list: TimedList | undefined;

  constructor(private readonly view: View) {
    onClick("step-back", () => view.step(-1));
    onClick("step-on", () => view.step(1));
    this.play = onClick("play", () => view.togglePlay());
    this.trails = onClick("trails", () => view.toggleTrails());
    this.scrub.addEventListener("input", () => view.seek(this.scrub.valueAsNumber));
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    this.speed.addEventListener("input", () => view.setSpeed(Number(this.speed.value)));
  }

  private fillList(): void {
    const [{ view }, list] = [this, byId("happening-list", HTMLOListElement)];
    const { happenings } = view.run.scene;
    const lines = happenings.map((happening) => {
      const line = timedLine(happening, happening.major ? "major" : "", () => view.visit(happening));
      const person = view.run.byName.get(happening.person);
      const open = () => {
        view.visit(happening);
        view.select(person);
      };
      if (person !== undefined)
        line.append(Object.assign(button("link why", open, "Why"), { ariaLabel: `Open ${happening.person}` }));
      return line;
    });
    list.replaceChildren(
      ...(lines.length > 0 ? lines : [element("li", "empty", "Nothing notable. Click anyone for their story.")]),
    );
    this.list = new TimedList(list, happenings);
  }

  private addMarks(): void {
    const { start, end, happenings } = this.view.run.scene;
    [this.scrub.min, this.scrub.max] = [String(start), String(end)];
    byId("marks", HTMLDivElement).replaceChildren();
    let previous = -Infinity;
    for (const happening of happenings) {
      const share = Math.min(1, Math.max(0, (happening.time - start) / (end - start || 1)));
      if (!happening.major && share - previous < MARK_SPACING) continue;
      previous = share;
      const mark = button(happening.major ? "major" : "", () => this.view.visit(happening));
      mark.title = `${seconds(happening.time)}: ${happening.text}`;
      mark.style.left = `${100 * share}%`;
      // The list offers the same to the keyboard.
      mark.tabIndex = -1;
      byId("marks", HTMLDivElement).append(mark);
    }
  }

  update(): void {
    const { time, playing, speed, trails, run } = this.view;
    if (this.listed.in(run.scene.happenings)) this.fillList();
    if (this.marked.in(run.scene.happenings, run.scene.end)) this.addMarks();
    setText(this.play, playing ? "Pause" : "Play");
    setText(this.clock, `${time.toFixed(1)} / ${seconds(run.scene.end)}`);
    this.scrub.valueAsNumber = time;
    if (this.speed.value !== String(speed)) this.speed.value = String(speed);
    this.trails.ariaPressed = String(trails > 0);
    this.list?.mark(time)?.scrollIntoView({ block: "nearest" });
  }
}
