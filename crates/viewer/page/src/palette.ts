// Colours for activities and badges for roles. The usual ones recede, so that the unusual stand out in a crowd.
import type { Run } from "./data";

export const INK = "#1d2633";
export const ACCENT = "#1f5fd6";
export const ALERT = "#d3302f";
const USUAL = "#7d8ca3";
// prettier-ignore
const COLOURS = [
  "#e8830c", "#0f9d8a", "#d6336c", "#7c4dd8", "#1c8fe0", "#6a9a10",
  "#c9a400", "#9a5b2e", "#d857d0", "#2743a8", "#e0452b", "#14665a",
];
const BADGE_CORNERS = [4, 3, 5, 6];
/** Moments at which activities are counted to find the usual one. */
const SAMPLES = 24;

export function tally(words: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function commonestFirst(words: string[]): string[] {
  return [...tally(words)].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

export class Palette {
  /** Every activity of the run, commonest first. */
  readonly colours = new Map<string, string>();
  /** The corners of the outline drawn round people of each role but the usual one. */
  readonly badges: Map<string, number>;
  private readonly usualActivity: string | undefined;

  /** A run that is still going cannot tell its `usual` activity. */
  constructor(run: Run, usual?: string) {
    const { start, end, looks, people } = run.scene;
    const moments = Array.from({ length: SAMPLES }, (_, at) => start + ((end - start) * (at + 0.5)) / SAMPLES);
    const seen = moments.flatMap((time) => run.bodiesAt(time).map((body) => body.look));
    const activities = commonestFirst([...seen, ...looks].map((look) => look.activity));
    this.usualActivity = usual ?? activities[0];
    this.learn([this.usualActivity ?? "", ...activities]);
    const roles = commonestFirst(people.map((person) => person.role)).filter((role, at) => at > 0 && role !== "");
    this.badges = new Map(roles.map((role, at) => [role, BADGE_CORNERS[at % BADGE_CORNERS.length] ?? 4]));
  }

  learn(activities: string[]): void {
    for (const activity of activities) {
      if (!this.colours.has(activity))
        this.colours.set(activity, COLOURS[(this.colours.size - 1) % COLOURS.length] ?? USUAL);
    }
  }

  colour(activity: string): string {
    return this.colours.get(activity) ?? USUAL;
  }

  isUsual(activity: string): boolean {
    return activity === this.usualActivity;
  }
}
