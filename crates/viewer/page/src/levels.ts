// The levels from the top down, with how many people are on each now.
import type { Body } from "./data";
import { button, byId, element, setText } from "./dom";
import type { View } from "./view";

export class Levels {
  private readonly rows;

  constructor(private readonly view: View) {
    const { levels } = view.run.scene;
    this.rows = view.levelsUpwards.map((level) => {
      const count = element("output", "");
      const row = button("", () => view.showLevel(level), element("span", "", levels[level]?.name ?? ""), count);
      return { level, row, count };
    });
    const card = byId("levels", HTMLDivElement);
    card.hidden = levels.length < 2;
    card.replaceChildren(...this.rows.map(({ row }) => row).reverse());
  }

  /** `bodies` are the people on every level. */
  update(bodies: Body[]): void {
    const counts = this.rows.map(() => 0);
    for (const { look } of bodies) counts[look.level] = (counts[look.level] ?? 0) + 1;
    const selectedLevel = this.view.selectedBody?.look.level;
    for (const { level, row, count } of this.rows) {
      setText(count, (counts[level] ?? 0).toLocaleString("en"));
      row.ariaPressed = String(level === this.view.level);
      row.classList.toggle("has-selected", level === selectedLevel);
    }
  }
}
