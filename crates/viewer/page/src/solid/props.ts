// Objects, shut doors and events, as boxes in one draw call. A run has only an object's kind and footprint, so heights
// and colours are the page's.
import { BoxGeometry, Color, InstancedMesh, MeshLambertMaterial, Object3D } from "three";
import type { Place, Point } from "../data";
import { ALERT } from "../palette";
import { hue, isEvent, isFaint, type Shown } from "../things";

const MOST_BOXES = 16_000;
const [WOOD, IRON, GLASS, STEEL] = ["#c39a6b", "#525a68", "#33506a", "#c9d0d9"];
/** Metres above the floor. */
const HAND = 0.72;

/** From back to front as shares of the depth, the share of the width, the bottom and top in metres, and a colour. */
type Part = [back: number, front: number, width: number, bottom: number, top: number, colour?: string];

const FORMS: [kinds: RegExp, parts: Part[]][] = [
  [
    /bench|seat|chair|sofa/,
    [
      [0, 1, 1, 0.39, 0.45, WOOD],
      [0, 0.1, 1, 0.5, 0.88, WOOD],
      [0.1, 0.7, 0.8, 0, 0.39, IRON],
    ],
  ],
  [
    /table|desk/,
    [
      [0, 1, 1, 0.7, 0.75, WOOD],
      [0.35, 0.65, 0.5, 0, 0.7, IRON],
    ],
  ],
  [
    /machine|locker/,
    [
      [0, 1, 1, 0, 1.85],
      [0.9, 1.02, 0.7, 0.6, 1.7, GLASS],
    ],
  ],
  [
    /window|counter|seller|kiosk/,
    [
      [0, 0.9, 1, 0, 0.94],
      [0, 1, 1, 0.94, 0.98, WOOD],
      [0, 0.08, 1, 0.98, 2, GLASS],
    ],
  ],
  [
    /train|bus\b|vehicle|tram/,
    [
      [0, 1, 1, 0.1, 3, STEEL],
      [0.02, 0.98, 1.01, 1.3, 2.2, GLASS],
      [-0.001, 1.001, 1.01, 0.7, 1],
    ],
  ],
  [/stage|mat\b/, [[0, 1, 1, 0, 0.03]]],
  [/door|handle/, []],
];

export class Props {
  readonly mesh = new InstancedMesh(new BoxGeometry(), new MeshLambertMaterial(), MOST_BOXES);
  private readonly box = new Object3D();
  private readonly colour = new Color();

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.setColorAt(0, this.colour);
  }

  private add(
    [x, y]: Point,
    heading: number,
    [depth, width]: Point,
    bottom: number,
    top: number,
    colour: string,
    tilt = 0,
  ): void {
    const { mesh, box } = this;
    if (mesh.count === MOST_BOXES) return;
    box.position.set(x, y, (bottom + top) / 2);
    box.rotation.set(tilt, tilt, heading, "ZYX");
    box.scale.set(depth, width, top - bottom);
    box.updateMatrix();
    mesh.setMatrixAt(mesh.count, box.matrix);
    mesh.setColorAt(mesh.count++, this.colour.set(colour));
  }

  private addThing({ thing, now, at, heading }: Shown, z: number): void {
    const [[depth, width], own] = [thing.size, `hsl(${hue(thing.kind)}, 38%, 56%)`];
    const height = Math.min(0.9, Math.max(depth, width, 0.08));
    if (now.holder !== "") {
      this.add(at, heading, [0.5 * depth, 0.5 * width], z + HAND - height / 2, z + HAND, own);
      return;
    }
    const parts = FORMS.find(([kinds]) => kinds.test(thing.kind))?.[1] ?? [[0, 1, 1, 0, height]];
    for (const [back, front, share, bottom, top, colour = own] of parts) {
      const ahead = ((back + front - 1) / 2) * depth;
      const middle: Point = [at[0] + ahead * Math.cos(heading), at[1] + ahead * Math.sin(heading)];
      this.add(middle, heading, [(front - back) * depth, share * width], z + bottom, z + top, colour);
    }
  }

  /** Across the longest side of its footprint. */
  private addDoor({ rings: [ring = []] }: Place, z: number, height: number): void {
    const [a, b, c] = ring;
    if (!a || !b || !c) return;
    const sides = [
      [b[0] - a[0], b[1] - a[1]],
      [c[0] - b[0], c[1] - b[1]],
    ] as Point[];
    const [dx, dy] = sides.sort((one, other) => Math.hypot(...other) - Math.hypot(...one))[0] ?? [0, 0];
    this.add(
      [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2],
      Math.atan2(dy, dx),
      [Math.hypot(dx, dy), 0.07],
      z,
      z + height,
      "#b5654a",
    );
  }

  show(
    things: Shown[],
    shutDoors: Place[],
    elevation: (level: number) => number,
    wallHeight: number,
    time: number,
  ): void {
    this.mesh.count = 0;
    for (const shown of things) {
      const z = elevation(shown.now.level);
      if (isEvent(shown)) this.add(shown.at, time, [0.5, 0.5], z + 1.7, z + 2.2, ALERT, 0.7);
      else if (!isFaint(shown.now)) this.addThing(shown, z);
    }
    for (const door of shutDoors) this.addDoor(door, elevation(door.level), Math.min(2.1, wallHeight));
    for (const buffer of [this.mesh.instanceMatrix, this.mesh.instanceColor]) {
      buffer?.addUpdateRange(0, Math.max(1, this.mesh.count) * buffer.itemSize);
      if (buffer) buffer.needsUpdate = true;
    }
  }
}
