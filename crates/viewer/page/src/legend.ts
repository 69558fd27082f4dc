// The key to colours and badges, with how many people on the level each stands for now.
import type { Body, Scene } from "./data";
import { byId, element, setText } from "./dom";
import { drawBadge } from "./figures";
import type { Palette } from "./palette";

/** A swatch's side in canvas pixels, twice its size on the page. */
const SIDE = 32;

class Row {
  private readonly output = element("output", "");
  readonly element: HTMLElement;
  count = 0;

  constructor(label: string, paint: (context: CanvasRenderingContext2D) => void) {
    const swatch = element("canvas", "");
    swatch.width = swatch.height = SIDE;
    const context = swatch.getContext("2d");
    context?.setTransform(1, 0, 0, -1, SIDE / 2, SIDE / 2);
    if (context) paint(context);
    this.element = element("div", "", swatch, element("span", "", label || "no activity"), this.output);
  }

  showAndReset(): void {
    this.element.hidden = this.count === 0;
    setText(this.output, this.count.toLocaleString("en"));
    this.count = 0;
  }
}

export class Legend {
  private readonly activities = new Map<string, Row>();
  private readonly roles = new Map<string, Row>();
  private readonly total = new Row("people here", () => undefined);
  private readonly rows: Row[];

  constructor(
    private readonly scene: Scene,
    palette: Palette,
  ) {
    for (const [activity, colour] of palette.colours) {
      const paint = (context: CanvasRenderingContext2D) => {
        context.fillStyle = colour;
        context.arc(0, 0, 10, 0, 2 * Math.PI);
        context.fill();
      };
      this.activities.set(activity, new Row(activity, paint));
    }
    for (const [role, corners] of palette.badges) {
      const paint = (context: CanvasRenderingContext2D) => {
        context.lineWidth = 3;
        drawBadge(context, 0, 0, 12, corners);
      };
      this.roles.set(role, new Row(role, paint));
    }
    this.rows = [this.total, ...this.activities.values(), ...this.roles.values()];
    byId("legend", HTMLDivElement).replaceChildren(...this.rows.map((row) => row.element));
  }

  update(bodies: Body[]): void {
    this.total.count = bodies.length;
    for (const { look, person } of bodies) {
      const [activity, role] = [
        this.activities.get(look.activity),
        this.roles.get(this.scene.people[person]?.role ?? ""),
      ];
      if (activity) activity.count++;
      if (role) role.count++;
    }
    for (const row of this.rows) row.showAndReset();
    this.total.element.hidden = false;
  }
}
