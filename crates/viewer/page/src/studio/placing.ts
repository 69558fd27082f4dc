// The scene editor's tools on the plan: drawing areas, placing things and dragging them.
import { isTyping } from "../controls";
import type { Point } from "../data";
import { button, byId } from "../dom";
import { ACCENT } from "../palette";
import { arc, type Ink } from "../sketch";
import type { Stage } from "../stage";
import { type Item, itemAt, moved, pointsOf, rectangle, type Tool, TOOLS } from "./items";
import type { Live } from "./live";
import { hint } from "./notices";
import type { SceneEditor } from "./scene";

const REACH_PIXELS = 10;
const EVENT = "#d3302f";

export class Placer {
  private tool: Tool = "select";
  /** In the plan's own metres. With `item` it moves that, and otherwise draws a new one. */
  private drag: { from: Point; to: Point; item?: Item } | undefined;
  private readonly buttons = Object.entries(TOOLS).map(([tool, label]) => ({
    tool,
    button: button("", () => this.use(tool as Tool), label),
  }));
  private readonly bar = byId("tools", HTMLDivElement);

  constructor(
    private readonly live: Live,
    private readonly editor: SceneEditor,
    { canvas, clickTakers, sketches }: Stage,
  ) {
    this.bar.append(...this.buttons.map((it) => it.button));
    const pointOf = ({ offsetX, offsetY }: MouseEvent) => live.onPlan(live.camera.toPlan([offsetX, offsetY]));
    // Before the view's own listeners, which would pan.
    const listen = (
      type: "pointerdown" | "pointermove" | "pointerup",
      act: (at: Point, event: PointerEvent) => boolean,
    ) =>
      canvas.addEventListener(
        type,
        (event) => !this.bar.hidden && act(pointOf(event), event) && event.stopImmediatePropagation(),
        true,
      );
    listen("pointerdown", (at, event) => {
      const item = this.tool === "select" ? this.itemAt(at, editor.selected ? [editor.selected] : []) : undefined;
      if (event.button > 0 || (this.tool === "select" && !item)) return false;
      canvas.setPointerCapture(event.pointerId);
      return !!(this.drag = { from: at, to: at, item });
    });
    listen("pointermove", (at) => !!this.drag && !!(this.drag.to = at));
    listen("pointerup", () => this.drop());
    clickTakers.push((pixel) => {
      if (!this.bar.hidden) editor.select(this.itemAt(live.onPlan(live.camera.toPlan(pixel)), editor.placed));
      return !this.bar.hidden;
    });
    sketches.push((ink) => this.sketch(ink));
    addEventListener(
      "keydown",
      (event) => {
        if (this.bar.hidden || this.tool === "select" || isTyping(event) || !["Enter", "Escape"].includes(event.key))
          return;
        event.preventDefault();
        const middle = live.onPlan(live.camera.centre);
        if (event.key === "Enter") editor.place(this.tool, middle, middle);
        this.use("select");
      },
      true,
    );
  }

  private itemAt(at: Point, items: Item[]): Item | undefined {
    return itemAt(items, at, REACH_PIXELS / this.live.camera.scale);
  }

  use(tool: Tool): void {
    [this.tool, this.drag] = [tool, undefined];
    const how =
      tool === "object" ? "Click the plan to place an object" : `Drag on the plan to draw the ${tool}, or click`;
    hint(tool === "select" ? "" : `${how}. Enter takes the middle of the view, and Esc cancels.`);
  }

  private drop(): boolean {
    const { drag, tool, editor } = this;
    if (!drag) return false;
    const by: Point = [drag.to[0] - drag.from[0], drag.to[1] - drag.from[1]];
    if (tool !== "select") editor.place(tool, drag.from, drag.to);
    else if (drag.item && Math.hypot(...by) * this.live.camera.scale > 3) editor.change(moved(drag.item, by));
    else editor.select(this.itemAt(drag.to, editor.placed));
    this.use("select");
    return true;
  }

  private sketch(ink: Ink): void {
    if (this.bar.hidden) return;
    const [{ drag, editor }, { origin }, pixel] = [this, this.live.run.scene, 1 / this.live.camera.scale];
    const outline = (points: Point[], colour: string, [dx, dy]: Point = [0, 0]) => {
      const local = points.map(([x, y]): Point => [x + dx - origin[0], y + dy - origin[1]]);
      const ring = local.length === 1 && local[0] ? arc(local[0], REACH_PIXELS * pixel) : local;
      ink.fan(ring, `${colour}22`);
      ink.line(ring, 2, colour);
    };
    for (const event of editor.placed.filter((item) => item.list === "event")) outline(pointsOf(event), EVENT);
    if (editor.selected)
      outline(
        editor.extentOf(editor.selected),
        ACCENT,
        drag?.item ? [drag.to[0] - drag.from[0], drag.to[1] - drag.from[1]] : undefined,
      );
    if (drag && !drag.item) outline(this.tool === "object" ? [drag.to] : rectangle(drag.from, drag.to), ACCENT);
  }

  update(): void {
    for (const { tool, button } of this.buttons)
      [button.ariaPressed, button.disabled] = [String(tool === this.tool), !this.live.setting];
  }
}
