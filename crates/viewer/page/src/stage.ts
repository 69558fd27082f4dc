// The view of the place: which camera paints it, its buttons, and its keys.
import { type Bounds, roundLength } from "./camera";
import type { Body, Point } from "./data";
import { Density, type Sheet } from "./density";
import { button, byId, Changes, setText } from "./dom";
import { Floor } from "./floor";
import { showTitle } from "./header";
import { Legend } from "./legend";
import { Levels } from "./levels";
import { Palette } from "./palette";
import { Plan } from "./plan";
import type { Ink } from "./sketch";
import type { Baked } from "./solid/baked";
import { Solid } from "./solid/solid";
import { CAMERAS, OVERLAYS, type View } from "./view";

const CAMERA_NAMES = { plan: "Plan", orbit: "Orbit", follow: "Follow", eyes: "First person" };
const OVERLAY_NAMES = { sector: "Sector", gaze: "Gaze", route: "Route" };

/** All that one picture is made from. */
export interface Moment {
  everyone: Body[];
  /** Those on the level in view. */
  bodies: Body[];
  palette: Palette;
  floor: Floor;
  sheet: Sheet | undefined;
  sketches: ((ink: Ink) => void)[];
}

export interface Painter {
  draw(moment: Moment): void;
  /** Who was drawn at or next to a pixel. */
  pick(pixel: Point): number | undefined;
  floorAt(pixel: Point): Point | undefined;
  /** A box round all that is in view. */
  seen(): Bounds;
}

export class Stage {
  /** It takes the pointer, and holds the plan or else the labels over the 3D picture. */
  readonly canvas = byId("plan", HTMLCanvasElement);
  /** Each is offered a click before it selects anyone, and returns whether it has taken it. */
  readonly clickTakers: ((pixel: Point) => boolean)[] = [];
  /** Further drawing on the floor. */
  readonly sketches: Moment["sketches"] = [];
  private readonly behind = byId("solid", HTMLCanvasElement);
  private readonly scaleBar = byId("scale", HTMLDivElement);
  private readonly context: CanvasRenderingContext2D;
  private readonly density: Density;
  private readonly scenes = new Changes();
  private readonly legends = new Changes();
  private readonly buttons;
  private parts;
  private legend: Legend | undefined;
  /** Made when first needed; null if this browser cannot draw in 3D. */
  private solid: Solid | null | undefined;

  constructor(
    private readonly view: View,
    private readonly baked: Baked,
    private readonly usualActivity?: string,
  ) {
    const context = this.canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    this.density = new Density(view);
    this.scenes.in(view.run.scene);
    this.parts = this.partsOfScene();
    this.buttons = {
      cameras: CAMERAS.map((kind) => ({ kind, button: button("", () => view.useCamera(kind), CAMERA_NAMES[kind]) })),
      overlays: OVERLAYS.map((kind) => ({
        kind,
        button: button("", () => view.toggleOverlay(kind), OVERLAY_NAMES[kind]),
      })),
    };
    for (const [id, group] of Object.entries(this.buttons))
      byId(id, HTMLDivElement).append(...group.map((it) => it.button));
    this.resize();
  }

  private partsOfScene() {
    const { view } = this;
    const { scene } = view.run;
    showTitle(scene);
    const floors = scene.levels.map((_, level) => new Floor(scene, level));
    return {
      plan: new Plan(view, this.context),
      palette: new Palette(view.run, this.usualActivity),
      levels: new Levels(view),
      floors,
    };
  }

  private get painter(): Painter {
    if (this.view.cameraKind === "plan") return this.parts.plan;
    if (this.solid === undefined) this.solid = Solid.on(this.behind, this.context, this.view, this.baked);
    if (!this.solid) this.view.cameraKind = "plan";
    return this.solid ?? this.parts.plan;
  }

  resize(): void {
    const [width, height] = [Math.max(1, this.canvas.clientWidth), Math.max(1, this.canvas.clientHeight)];
    this.view.camera.size = [width, height];
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
  }

  pick(pixel: Point): number | undefined {
    return this.painter.pick(pixel);
  }

  floorAt(pixel: Point): Point | undefined {
    return this.painter.floorAt(pixel);
  }

  seen(): Bounds {
    return this.painter.seen();
  }

  update(): void {
    const { view, context } = this;
    const { run, camera } = view;
    if (this.scenes.in(run.scene)) this.parts = this.partsOfScene();
    const { palette, floors, levels } = this.parts;
    palette.learn(run.scene.looks.map((look) => look.activity));
    if (this.legends.in(palette, palette.colours.size)) this.legend = new Legend(run.scene, palette);
    const everyone = run.bodiesAt(view.time);
    const bodies = everyone.filter((body) => body.look.level === view.level);
    this.legend?.update(bodies);
    levels.update(everyone);
    this.density.update(bodies);

    const [{ painter }, floor, pixels] = [this, floors[view.level], this.canvas.width / camera.size[0]];
    const flat = view.cameraKind === "plan";
    this.behind.hidden = flat || !floor;
    context.setTransform(pixels, 0, 0, pixels, 0, 0);
    context.clearRect(0, 0, ...camera.size);
    context.lineJoin = context.lineCap = "round";
    const isCovered = !byId("graph", HTMLDivElement).hidden;
    if (floor && !isCovered)
      painter.draw({ everyone, bodies, palette, floor, sheet: this.density.sheet, sketches: this.sketches });

    const metres = roundLength(140 / camera.scale);
    this.scaleBar.style.width = `${metres * camera.scale}px`;
    setText(this.scaleBar, flat && floor ? `${Number(metres.toPrecision(1))} m` : "");
    for (const { kind, button } of this.buttons.overlays) button.ariaPressed = String(view.overlays.has(kind));
    for (const { kind, button } of this.buttons.cameras) {
      const needsSomeone = (kind === "follow" || kind === "eyes") && !view.selectedBody;
      button.ariaPressed = String(kind === view.cameraKind);
      button.disabled = needsSomeone || (kind !== "plan" && this.solid === null);
      button.title = needsSomeone ? "Select someone first" : button.disabled ? "This browser has no WebGL 2" : "";
    }
  }
}
