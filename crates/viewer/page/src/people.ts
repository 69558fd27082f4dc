// The list of people, with what each is doing now.
import { button, byId, Changes, element, setText } from "./dom";
import type { View } from "./view";

const MOST_ROWS = 100;
/** The list follows the run this often, in milliseconds, and not while the pointer or the keyboard is in it. */
const REFRESH_MS = 700;

export class PeopleList {
  private readonly filter = byId("people-filter", HTMLInputElement);
  private readonly rows = byId("people-rows", HTMLUListElement);
  private readonly asked = new Changes();
  private readonly moments = new Changes();

  constructor(private readonly view: View) {
    this.filter.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      this.update();
      this.rows.querySelector("button")?.click();
    });
  }

  update(): void {
    const { panel, selected, run, time, playing } = this.view;
    if (panel !== "people" || selected !== undefined) return;
    const wanted = this.filter.value.trim().toLowerCase();
    const moment = playing ? Math.floor(performance.now() / REFRESH_MS) : run.bodiesAt(time).length + time;
    const isHeld = playing && this.rows.matches(":hover, :focus-within");
    if (!this.asked.in(wanted, run.scene) && (isHeld || !this.moments.in(moment))) return;
    const all = run.scene.people.map(({ name, role }, person) => ({
      name,
      role,
      person,
      doing: run.bodyAt(person, time)?.look.activity,
    }));
    const found = all.filter(({ name, role, doing }) =>
      `${name} ${role} ${doing ?? ""}`.toLowerCase().includes(wanted),
    );
    const rank = ({ name, doing }: (typeof all)[number]) =>
      name.toLowerCase() === wanted ? 0 : doing === undefined ? 2 : 1;
    const rows = found
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MOST_ROWS)
      .map(({ name, role, person, doing }) => {
        const cells = [
          element("b", "", name),
          element("small", "", role),
          element("span", "", doing ?? "not here now"),
        ];
        return element(
          "li",
          "",
          button("line", () => this.view.find(person), ...cells),
        );
      });
    this.rows.replaceChildren(...rows);
    const count = found.length.toLocaleString("en");
    const sentence =
      found.length > MOST_ROWS
        ? `The first ${MOST_ROWS} of ${count} people.`
        : `${count} of ${all.length.toLocaleString("en")} people.`;
    setText(byId("people-count", HTMLParagraphElement), sentence);
  }
}
