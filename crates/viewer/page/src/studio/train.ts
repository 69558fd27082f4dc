// The panel for training someone's ensemble by ratings: run, scrub, rate a stretch, and run again.
import { button, byId, Changes, element, seconds, setText, spoken } from "../dom";
import { barsOf } from "../story";
import type { Command, Decision, Stretch, Training } from "./api";
import { choice, cross, named, note, refill, row, section } from "./form";
import { imitation } from "./imitation";
import type { Inspector } from "./inspector";
import type { Live } from "./live";
import type { Takeover } from "./takeover";

const PARTS = ["run", "decisions", "rate", "offer", "imitation", "ratings"] as const;

function wordsFor({ option, models }: Decision): string {
  return spoken(option ?? "nothing") + (models.length > 0 ? `, by ${spoken(models.join(" › "))}` : "");
}

/** The first of each run of like decisions. */
function withoutRepeats(decisions: Decision[]): Decision[] {
  return decisions.filter((it, at) => at === 0 || wordsFor(it) !== wordsFor(decisions[at - 1] ?? it));
}

function timeBox(name: string, placeholder: string): HTMLInputElement {
  return Object.assign(named(element("input", ""), name), { type: "number", min: 0, step: 0.1, placeholder });
}

export class TrainPanel {
  private readonly panel = byId("train", HTMLDivElement);
  private readonly parts = new Map(PARTS.map((name) => [name, element("div", "")]));
  private readonly shown = new Map<string, string>();
  private readonly from = timeBox("Start of the stretch", "start");
  private readonly to = timeBox("End of the stretch", "now");
  private readonly changes = { person: new Changes(), layout: new Changes() };

  constructor(
    private readonly live: Live,
    private readonly inspector: Inspector,
    private readonly takeover: Takeover,
  ) {
    for (const box of [this.from, this.to]) box.addEventListener("input", () => live.changed());
    this.parts.get("rate")?.append(this.rater());
  }

  private get person(): string {
    return this.live.selectedName ?? "";
  }

  private get now(): number {
    return this.live.status?.time ?? 0;
  }

  private get stretch(): Stretch {
    return [this.from.valueAsNumber || 0, this.to.value === "" ? this.now : this.to.valueAsNumber];
  }

  private rater(): HTMLElement {
    const { live } = this;
    const bound = (label: string, box: HTMLInputElement) => {
      const mark = () => (box.value = this.now.toFixed(1));
      return row(element("span", "", label), box, named(button("", mark, "Here"), `${box.ariaLabel ?? ""} is here`));
    };
    const slider = Object.assign(named(element("input", ""), "Rating"), { type: "range", min: 0, max: 1, step: 0.05 });
    const output = element("output", "", "0.50");
    slider.valueAsNumber = 0.5;
    slider.addEventListener("input", () => setText(output, slider.valueAsNumber.toFixed(2)));
    const rate = () =>
      live.train({ do: "rate", person: this.person, stretch: this.stretch, value: slider.valueAsNumber });
    const dislike = () => live.train({ do: "dislike", person: this.person, stretch: this.stretch });
    return section(
      "Rate a stretch",
      element("div", "bounds", bound("From", this.from), bound("to", this.to)),
      element("div", "rating", element("span", "", "dislike"), slider, element("span", "", "like"), output),
      element(
        "div",
        "choices",
        button("", () => void rate(), "Rate"),
        button("", () => void dislike(), "Dislike, and offer others"),
      ),
    );
  }

  private async play(command: Command): Promise<void> {
    if (!(await this.live.command(command))) return;
    this.live.play(true);
  }

  private runner({ ensemble, models, soloist, weights }: Training): HTMLElement {
    const run = (model: string | null) => {
      const rehearse = () => this.play({ do: "rehearse", person: this.person, model, time: this.stretch[0] });
      const made = button("", () => void rehearse(), spoken(model ?? "Ensemble"));
      made.ariaPressed = String(model === soloist);
      return named(made, model === null ? "Run the ensemble" : `Run ${model} alone`);
    };
    return section(
      `Run “${spoken(ensemble)}”`,
      element("div", "choices", ...[null, ...models].map(run)),
      note("Each starts a take where the stretch starts, with all ratings so far."),
      ...weights.map((bars) => barsOf(bars, "weights")),
    );
  }

  private decisions(decisions: Decision[], [from, to]: Stretch): HTMLElement {
    const lines = decisions.map((decision, at) => {
      const end = decisions[at + 1]?.time;
      const select = () => {
        [this.from.value, this.to.value] = [decision.time.toFixed(1), end?.toFixed(1) ?? ""];
        if (end !== undefined) this.live.seek(decision.time);
      };
      const isMarked = (end ?? Infinity) > from && (decision.time < to || decision.time <= from);
      const words = [element("time", "", seconds(decision.time)), element("span", "", wordsFor(decision))];
      return button(isMarked ? "line marked" : "line", select, ...words);
    });
    const list = lines.length > 0 ? element("div", "scrolls decisions", ...lines) : note("None yet. Play the scene.");
    return section("Decisions in this take", list);
  }

  private offer({ stretch: [from, to], alternatives }: NonNullable<Training["offer"]>): HTMLElement {
    const lines = alternatives.map(({ model, decisions }, alternative) => {
      const options = withoutRepeats(decisions).map(({ option }) => spoken(option ?? "nothing"));
      const watch = button("", () => void this.play({ do: "watch", alternative }), "Watch");
      const prefer = button("", () => void this.live.train({ do: "prefer", alternative }), "Prefer");
      const words = element("span", "", element("b", "", spoken(model)), `: ${options.join(", then ")}`);
      return element("div", "item", row(words, named(watch, `Watch ${model}`), named(prefer, `Prefer ${model}`)));
    });
    const none = note("No other model had anything to propose.");
    return section(`Instead, from ${seconds(from)} to ${seconds(to)}`, ...(lines.length > 0 ? lines : [none]));
  }

  private ratings({ ensemble, ratings, ratingCount }: Training): HTMLElement {
    const lines = ratings.map(({ model, number, value, note: words }) =>
      row(
        element("span", "", element("b", "", `${spoken(model)} ${value.toFixed(2)} `), element("small", "", words)),
        cross(`Take back rating ${number} of ${model}`, () => {
          void this.live.train({ do: "forget", ensemble, model, number });
        }),
      ),
    );
    const rest =
      ratingCount > ratings.length ? [note(`The other ${ratingCount - ratings.length} are in the file.`)] : [];
    return section(`${ratingCount} ${ratingCount === 1 ? "rating" : "ratings"}`, ...lines, ...rest);
  }

  private giver(): HTMLElement {
    const own = this.live.setting?.ensembles ?? [];
    const ensemble = choice("Ensemble", own);
    const give = (crowd: boolean) => () =>
      void this.live.train({ do: "give", person: this.person, crowd, ensemble: ensemble.value || null });
    const starter = "This adds pastime.toml to the project: four models of how to pass the time, which you can change.";
    return section(
      "No ensemble yet",
      note("An ensemble is a set of models that propose what to do. It learns whom to heed from your ratings."),
      own.length > 0 ? ensemble : note(starter),
      element(
        "div",
        "choices",
        button("", give(false), "Give them one"),
        button("", give(true), "Give their crowd one"),
      ),
    );
  }

  /** Rebuilds a part only if what it shows has changed. */
  private fill(name: (typeof PARTS)[number], data: unknown, make: () => HTMLElement[]): void {
    const [part, key] = [this.parts.get(name), JSON.stringify(data)];
    if (!part || this.shown.get(name) === key) return;
    this.shown.set(name, key);
    refill(part, ...make());
  }

  update(): void {
    const { live, person, stretch } = this;
    const { mind } = this.inspector;
    if (this.changes.person.in(person)) [this.from.value, this.to.value] = ["", ""];
    if (this.panel.hidden) return;
    const training = mind?.training;
    if (this.changes.layout.in(!mind, !training, live.setting))
      this.panel.replaceChildren(...(training ? this.parts.values() : mind ? [this.giver()] : []));
    if (!training) return;
    const { ensemble, models, soloist, weights, offer, ratings, ratingCount, options, played, imitators } = training;
    const decisions = withoutRepeats(training.decisions);
    const marks = decisions.map(({ time }) => [time <= stretch[0], time < stretch[1]]);
    this.fill("run", [ensemble, models, soloist, weights], () => [this.runner(training)]);
    this.fill("decisions", [decisions, marks], () => [this.decisions(decisions, stretch)]);
    this.fill("offer", offer, () => (offer ? [this.offer(offer)] : []));
    this.fill("ratings", [ensemble, ratings, ratingCount], () => [this.ratings(training)]);
    this.fill("imitation", [person, options, played, imitators], () =>
      imitation(live, this.takeover, person, training),
    );
  }
}
