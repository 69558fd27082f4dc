// The plan camera: floor, people and labels, on a 2D canvas.
import type { Bounds } from "./camera";
import type { Body, Point } from "./data";
import { drawPeople } from "./figures";
import { Fixtures } from "./fixtures";
import { pathOf } from "./floor";
import { Labels } from "./labels";
import { MeasureMarks } from "./marks";
import { type Ink, type Locate, sketchFloor, writeCaptions } from "./sketch";
import type { Moment, Painter } from "./stage";
import { drawThings, isEvent, nameThings, thingsAt } from "./things";
import type { View } from "./view";

const PICK_PIXELS = 12;

export class Plan implements Painter {
  private readonly levels: { fixtures: Fixtures; marks: MeasureMarks }[];
  private visible: Body[] = [];

  constructor(
    private readonly view: View,
    private readonly context: CanvasRenderingContext2D,
  ) {
    const { scene } = view.run;
    this.levels = scene.levels.map((_, level) => ({
      fixtures: new Fixtures(scene, level),
      marks: new MeasureMarks(scene, level),
    }));
  }

  pick(pixel: Point): number | undefined {
    const [x, y] = this.view.camera.toPlan(pixel);
    let [nearest, least]: [number | undefined, number] = [undefined, Infinity];
    for (const body of this.visible) {
      const distance = Math.hypot(body.x - x, body.y - y);
      const reach = Math.max(body.look.posture === "lying" ? 0.9 : 0.45, PICK_PIXELS / this.view.camera.scale);
      if (distance <= reach && distance < least) [nearest, least] = [body.person, distance];
    }
    return nearest;
  }

  floorAt(pixel: Point): Point {
    return this.view.camera.toPlan(pixel);
  }

  seen(): Bounds {
    const { camera } = this.view;
    return { min: camera.toPlan([0, camera.size[1]]), max: camera.toPlan([camera.size[0], 0]) };
  }

  draw({ bodies, everyone, palette, floor, sheet, sketches }: Moment): void {
    const { context, view } = this;
    const { camera } = view;
    this.visible = bodies.filter((body) => camera.sees(body.x, body.y, 1.5));
    context.save();
    context.transform(camera.scale, 0, 0, -camera.scale, ...camera.toScreen(0, 0));
    const level = this.levels[view.level];
    floor.draw(context, camera);
    level?.fixtures.draw(context, camera, view.time);
    if (sheet) {
      context.save();
      context.clip(floor.underfoot, "nonzero");
      context.imageSmoothingEnabled = sheet.smooth;
      context.drawImage(sheet.image, ...sheet.corner, ...sheet.size);
      context.restore();
    }
    const all = thingsAt(view, (on, at, margin) => on === view.level && camera.sees(...at, margin));
    const things = all.filter((it) => !isEvent(it));
    drawThings(context, things, false, camera.scale);
    const ink: Ink = {
      line(points, pixels, colour) {
        [context.strokeStyle, context.lineWidth] = [colour, pixels / camera.scale];
        context.stroke(pathOf([points], false));
      },
      fan(points, colour) {
        context.fillStyle = colour;
        context.fill(pathOf([points], true));
      },
    };
    sketchFloor(ink, view, palette, bodies, this.visible, all);
    const draw = (people: Body[]) => drawPeople(context, people, palette, view.time, camera.scale);
    level?.fixtures.drawFarHalves(context, camera, everyone, draw);
    draw(this.visible);
    drawThings(context, things, true, camera.scale);
    level?.marks.draw(context, camera);
    for (const sketch of sketches) sketch(ink);
    context.restore();

    const labels = new Labels(context, camera.size[0]);
    const locate: Locate = (at) => (camera.sees(...at) ? [camera.toScreen(...at), camera.scale] : undefined);
    writeCaptions(labels, locate, view, palette, this.visible, all);
    nameThings(labels, things, camera);
    level?.marks.name(labels, camera);
    level?.fixtures.name(labels, camera, view.time);
    floor.namePlaces(labels, (at) => locate(at, 0));
  }
}
