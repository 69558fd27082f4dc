// Everyone in view, in one draw call for each figure and level of detail.
import {
  Group,
  InstancedInterleavedBuffer,
  type InstancedBufferGeometry,
  InterleavedBufferAttribute,
  Mesh,
  type ShaderMaterial,
} from "three";
import type { Body } from "../data";
import type { Palette } from "../palette";
import { type Baked, geometryOf, materialOf, pawn } from "./baked";
import { Player } from "./player";
import { channels } from "./soup";

/** For fine and for coarse figures: the fewest pixels to the metre, and the most people. The rest are pawns. */
const DETAIL = [
  [55, 40],
  [9, 500],
] as const;
/** A pawn is never drawn shorter than so many pixels, unless so many are in view that they would merge. */
const [LEAST_PIXELS, MOST_ENLARGED] = [6, 5000];
/** Radians that a head turns from the body. */
const MOST_GAZE = 1.2;
const FLOATS = 12;
const UNTINTED = [1, 1, 1];

/** Someone in view. */
export interface Sighted {
  body: Body;
  z: number;
  /** The pixel of their middle, and the pixels to the metre there. */
  left: number;
  top: number;
  scale: number;
}

class Batch {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  count = 0;
  private buffer = new InstancedInterleavedBuffer(new Float32Array(), FLOATS);

  constructor(geometry: InstancedBufferGeometry, material: ShaderMaterial) {
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
  }

  add(...numbers: number[]): void {
    if (this.count === this.buffer.count) {
      const [larger, { geometry }] = [new Float32Array(2 * FLOATS * (this.count + 32)), this.mesh];
      larger.set(this.buffer.array);
      // The renderer keeps a geometry's number of instances until it is disposed of.
      geometry.dispose();
      this.buffer = new InstancedInterleavedBuffer(larger, FLOATS);
      ["place", "pose", "tint"].forEach((name, at) =>
        geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * at)),
      );
    }
    this.buffer.array.set(numbers, FLOATS * this.count++);
  }

  finish(): void {
    [this.mesh.visible, this.mesh.geometry.instanceCount, this.buffer.needsUpdate] = [this.count > 0, this.count, true];
    this.count = 0;
  }
}

export class Crowd {
  readonly group = new Group();
  private readonly figures: Batch[][];
  private readonly pawns: Batch;
  private readonly player: Player;

  constructor(private readonly baked: Baked) {
    const material = materialOf(baked);
    this.figures = baked.meshes.map((details) => details.map((mesh) => new Batch(geometryOf(mesh), material)));
    this.pawns = new Batch(geometryOf(pawn()), material);
    this.player = new Player(baked.clips);
    this.group.add(...[...this.figures.flat(), this.pawns].map((batch) => batch.mesh));
  }

  /** Returns those who have limbs, the nearest first. */
  show(
    sighted: Sighted[],
    likenesses: [number, number][],
    palette: Palette,
    time: number,
    speaking: Map<unknown, string>,
  ): Sighted[] {
    const near = sighted.filter(({ scale }) => scale >= DETAIL[1][0]).sort((a, b) => b.scale - a.scale);
    const far = [near.splice(DETAIL[0][1] + DETAIL[1][1]), sighted.filter(({ scale }) => scale < DETAIL[1][0])];
    near.forEach(({ body, z, scale }, rank) => {
      const [figure, size] = likenesses[body.person] ?? [body.person % this.baked.plain, 1];
      const { row, oldRow, oldShare } = this.player.advance(body, time, speaking.has(body.person));
      const turn =
        body.look.posture === "lying"
          ? 0
          : Math.atan2(Math.sin(body.gaze - body.heading), Math.cos(body.gaze - body.heading));
      const gaze = Math.min(MOST_GAZE, Math.max(-MOST_GAZE, turn));
      const batch = this.figures[figure]?.[scale >= DETAIL[0][0] && rank < DETAIL[0][1] ? 0 : 1];
      batch?.add(body.x, body.y, z, body.heading, row, oldRow, oldShare, gaze, ...UNTINTED, size);
    });
    for (const { body, z, scale } of far.flat()) {
      const [red = 0, green = 0, blue = 0] = channels(palette.colour(body.look.activity));
      const size = sighted.length > MOST_ENLARGED ? 1 : Math.max(1, LEAST_PIXELS / (1.7 * scale));
      this.pawns.add(body.x, body.y, z, body.heading, this.player.stillRow(body), 0, 0, 0, red, green, blue, size);
    }
    for (const batch of [...this.figures.flat(), this.pawns]) batch.finish();
    return near;
  }
}
