// The 3D camera: where the view puts it, and between pixels and the place.
import { Matrix4, PerspectiveCamera, Vector3 } from "three";
import { type Bounds, boundsOf } from "../camera";
import type { Point } from "../data";
import { heightOf } from "../sketch";
import type { View } from "../view";

/** Degrees from the top of the picture to its bottom. */
const [FIELD, OWN_FIELD] = [38, 62];
/** Metres beyond what it looks at that the camera sees, at the least. */
const DEPTH = 250;

export class Eye {
  readonly camera = new PerspectiveCamera();
  private readonly toClip = new Matrix4();
  private size: Point = [1, 1];
  /** Pixels to the metre, a metre away. */
  private focal = 1;

  /** `ground` is the height under the selected person if the camera is with them, and else that of the level. */
  aim(view: View, ground: number): void {
    const [{ camera }, own] = [this, view.cameraKind === "eyes" ? view.selectedBody : undefined];
    this.size = view.camera.size;
    [camera.fov, camera.aspect] = [own ? OWN_FIELD : FIELD, this.size[0] / this.size[1]];
    this.focal = this.size[1] / 2 / Math.tan((camera.fov * Math.PI) / 360);
    const [yaw, pitch] = own ? [view.aiming ? view.yaw : own.gaze, 0.12] : [view.yaw, view.pitch];
    const ahead = new Vector3(Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch));
    const distance = own ? 0 : this.focal / view.camera.scale;
    const target = new Vector3(...view.camera.centre, ground + (own ? heightOf(own) - 0.2 : 1));
    camera.up.set(0, 0, 1);
    camera.position.copy(target).addScaledVector(ahead, -distance);
    camera.lookAt(target.add(ahead));
    [camera.near, camera.far] = [Math.max(0.2, distance / 6), Math.max(DEPTH, 4 * distance) + distance];
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  }

  private row(row: number, x: number, y: number, z: number): number {
    const all = this.toClip.elements;
    return (all[row] ?? 0) * x + (all[row + 4] ?? 0) * y + (all[row + 8] ?? 0) * z + (all[row + 12] ?? 0);
  }

  /** Pixels to the metre at a point. */
  scaleAt(x: number, y: number, z: number): number {
    return this.focal / Math.max(this.camera.near, this.row(3, x, y, z));
  }

  /** If the point is within `margin` metres of the view. */
  locate(x: number, y: number, z: number, margin = 0): [pixel: Point, scale: number] | undefined {
    const depth = this.row(3, x, y, z);
    if (depth < this.camera.near - margin || depth > this.camera.far) return undefined;
    const away = Math.max(this.camera.near, depth);
    const [width, height, scale] = [...this.size, this.focal / away];
    const [right, up] = [(this.row(0, x, y, z) / away) * (width / 2), (this.row(1, x, y, z) / away) * (height / 2)];
    const isIn = Math.abs(right) <= width / 2 + margin * scale && Math.abs(up) <= height / 2 + margin * scale;
    return isIn ? [[width / 2 + right, height / 2 - up], scale] : undefined;
  }

  /** Where a pixel's ray comes down to a height, or else where it leaves the view, and which of the two it is. */
  cast([left, top]: Point, z: number): [at: Point, lands: boolean] {
    const { position } = this.camera;
    const end = new Vector3((2 * left) / this.size[0] - 1, 1 - (2 * top) / this.size[1], 1).unproject(this.camera);
    const share = (z - position.z) / (end.z - position.z);
    const lands = share > 0 && share <= 1;
    const { x, y } = position.clone().lerp(end, lands ? share : 1);
    return [[x, y], lands];
  }

  /** A box round what is in view between two heights. */
  seen(heights: number[]): Bounds {
    const [[width, height], { position }] = [this.size, this.camera];
    const corners: Point[] = [
      [0, 0],
      [width, 0],
      [0, height],
      [width, height],
    ];
    const points = heights.map((z): Point[] =>
      z < position.z ? corners.map((corner) => this.cast(corner, z)[0]) : [[position.x, position.y]],
    );
    return boundsOf(points) ?? { min: [0, 0], max: [0, 0] };
  }
}
