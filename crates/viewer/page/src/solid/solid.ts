// The 3D cameras' picture. Levels above the one in view are cut away.
import * as THREE from "three";
import type { Bounds } from "../camera";
import type { Body, Point } from "../data";
import type { Sheet } from "../density";
import { Changes } from "../dom";
import { isShut } from "../fixtures";
import { Labels } from "../labels";
import { arc, type Ink, type Locate, sketchFloor, speakers, writeCaptions } from "../sketch";
import type { Moment, Painter } from "../stage";
import { thingsAt } from "../things";
import type { View } from "../view";
import type { Baked } from "./baked";
import { Building } from "./building";
import { Crowd, type Sighted } from "./crowd";
import { Eye } from "./eye";
import { Props } from "./props";
import { type Corner, Soup } from "./soup";

const SKY = "#d5dce6";
/** Metres: a wall, and one that is cut down so that people show over it. */
const [WALL, LOW_WALL] = [2.8, 1.2];
/** Metres above the floor of the density map and of marks. */
const [SHEET, MARKS] = [0.025, 0.04];
const PICK_PIXELS = 10;
const MOST_PIXEL_RATIO = 2;

/** A square metre of floor. */
function tile(): THREE.Texture {
  const side = 64;
  const shade = (_: number, at: number) => (at % 4 < 3 && (at < 4 * side || at % (4 * side) < 4) ? 226 : 255);
  const texture = new THREE.DataTexture(new Uint8Array(4 * side * side).map(shade), side, side);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  [texture.minFilter, texture.magFilter] = [THREE.LinearMipmapLinearFilter, THREE.LinearFilter];
  return Object.assign(texture, { generateMipmaps: true, anisotropy: 4, needsUpdate: true });
}

function unlit(more: THREE.MeshBasicMaterialParameters): THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial> {
  const material = new THREE.MeshBasicMaterial({ vertexColors: true, side: THREE.DoubleSide, ...more });
  material.forceSinglePass = true;
  return Object.assign(new THREE.Mesh(new THREE.BufferGeometry(), material), { frustumCulled: false });
}

function replace(mesh: THREE.Mesh, geometry: THREE.BufferGeometry): void {
  mesh.geometry.dispose();
  mesh.geometry = geometry;
}

export class Solid implements Painter {
  private readonly scene = new THREE.Scene();
  private readonly eye = new Eye();
  private readonly props = new Props();
  private readonly crowd: Crowd;
  private readonly floors = unlit({ map: tile() });
  private readonly walls = unlit({});
  private readonly sheet = unlit({ vertexColors: false, transparent: true, depthWrite: false });
  private readonly marks = unlit({ transparent: true, depthWrite: false });
  private readonly changes = {
    scene: new Changes(),
    building: new Changes(),
    sheet: new Changes(),
    size: new Changes(),
  };
  private building: Building;
  private sighted: Sighted[] = [];

  /** Null if this browser has no WebGL 2. */
  static on(canvas: HTMLCanvasElement, overlay: CanvasRenderingContext2D, view: View, baked: Baked): Solid | null {
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    // Colours are given and mixed as they are shown, as on the plan.
    THREE.ColorManagement.enabled = false;
    return context && new Solid(new THREE.WebGLRenderer({ canvas, context }), overlay, view, baked);
  }

  private constructor(
    private readonly renderer: THREE.WebGLRenderer,
    private readonly overlay: CanvasRenderingContext2D,
    private readonly view: View,
    baked: Baked,
  ) {
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    renderer.setClearColor(SKY);
    this.crowd = new Crowd(baked);
    this.building = new Building(view.run.scene);
    const sun = new THREE.DirectionalLight("white", 1.2);
    sun.position.set(-0.4, -0.6, 0.9);
    this.marks.renderOrder = 1;
    this.scene.add(
      sun,
      new THREE.AmbientLight("white", 2.3),
      this.floors,
      this.walls,
      this.sheet,
      this.marks,
      this.props.mesh,
      this.crowd.group,
    );
  }

  private get ground(): number {
    return this.building.elevation(this.view.level);
  }

  private heightOf(body: Body): number {
    return this.building.heightOnFlight(body) ?? this.building.elevation(body.look.level);
  }

  pick([left, top]: Point): number | undefined {
    let [nearest, least]: [number | undefined, number] = [undefined, 1];
    for (const it of this.sighted) {
      const [wide, tall] = it.body.look.posture === "lying" ? [0.9, 0.6] : [0.4, 0.95];
      const off = Math.hypot(
        (it.left - left) / Math.max(PICK_PIXELS, wide * it.scale),
        (it.top - top) / Math.max(PICK_PIXELS, tall * it.scale),
      );
      if (off < least && it.body.look.level === this.view.level) [nearest, least] = [it.body.person, off];
    }
    return nearest;
  }

  floorAt(pixel: Point): Point | undefined {
    const [at, lands] = this.eye.cast(pixel, this.ground);
    return lands ? at : undefined;
  }

  seen(): Bounds {
    return this.eye.seen([this.building.elevation(this.view.levelsUpwards[0]), this.ground + WALL]);
  }

  private laySheet(sheet: Sheet | undefined): void {
    this.sheet.visible = !!sheet;
    if (!sheet || !this.changes.sheet.in(sheet)) return;
    const { image, corner, size, smooth } = sheet;
    this.sheet.material.map?.dispose();
    const filter = smooth ? THREE.LinearFilter : THREE.NearestFilter;
    this.sheet.material.map = Object.assign(new THREE.CanvasTexture(image), {
      flipY: false,
      magFilter: filter,
      minFilter: filter,
      generateMipmaps: false,
    });
    replace(
      this.sheet,
      new THREE.PlaneGeometry(...size).translate(corner[0] + size[0] / 2, corner[1] + size[1] / 2, this.ground + SHEET),
    );
  }

  private inkOn(soup: Soup, z: number): Ink {
    return {
      fan: (points, colour) =>
        soup.face(
          points.map((point) => [...point, z]),
          colour,
        ),
      line: (points, pixels, colour) => {
        for (const [at, from] of points.entries()) {
          const to = points[at + 1] ?? from;
          const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
          const beside = ([x, y]: Point, side: number): Corner => {
            const reach = (side * 0.75 * pixels) / this.eye.scaleAt(x, y, z) / length;
            return [x - (to[1] - from[1]) * reach, y + (to[0] - from[0]) * reach, z];
          };
          if (length > 0) soup.face([beside(from, -1), beside(to, -1), beside(to, 1), beside(from, 1)], colour);
        }
      },
    };
  }

  draw({ everyone, bodies, palette, floor, sheet, sketches }: Moment): void {
    const { view, eye, renderer, changes } = this;
    const { run, level, time, cameraKind, selectedBody, camera } = view;
    if (changes.scene.in(run.scene)) this.building = new Building(run.scene);
    const [{ building, ground }, wallHeight] = [this, cameraKind === "eyes" ? WALL : LOW_WALL];
    const isShown = (other: number) => building.elevation(other) <= ground;
    if (changes.building.in(building, level, wallHeight)) {
      const { floors, rest } = building.build(isShown, (other) =>
        building.elevation(other) < ground ? Math.min(WALL, ground - building.elevation(other) - 0.4) : wallHeight,
      );
      replace(this.floors, floors.geometry(true));
      replace(this.walls, rest.geometry());
    }
    if (changes.size.in(...camera.size, devicePixelRatio))
      renderer.setDrawingBufferSize(...camera.size, Math.min(MOST_PIXEL_RATIO, devicePixelRatio));
    eye.aim(view, view.isAttached && selectedBody ? this.heightOf(selectedBody) : ground);

    this.sighted = [];
    for (const body of everyone) {
      const onFlight = building.heightOnFlight(body);
      const z = onFlight ?? building.elevation(body.look.level);
      const isHidden =
        (onFlight === undefined && z > ground) || (cameraKind === "eyes" && body.person === view.selected);
      const found = isHidden
        ? undefined
        : eye.locate(body.x, body.y, z + (body.look.posture === "lying" ? 0.2 : 0.9), 1.2);
      if (found) this.sighted.push({ body, z, left: found[0][0], top: found[0][1], scale: found[1] });
    }
    const near = this.crowd.show(this.sighted, run.scene.likenesses, palette, time, speakers(view));
    const things = thingsAt(
      view,
      (on, at, margin) => isShown(on) && !!eye.locate(...at, building.elevation(on), margin + 2),
    );
    const shut = run.scene.places.filter(
      (place) => place.kind === "door" && isShown(place.level) && isShut(place, time),
    );
    this.props.show(things, shut, (on) => building.elevation(on), wallHeight, time);
    this.laySheet(sheet);

    const [marks, visible] = [
      new Soup(),
      this.sighted.map((it) => it.body).filter((body) => body.look.level === level),
    ];
    for (const { body, z } of near) {
      const usual = palette.isUsual(body.look.activity);
      const colour = usual ? "#1d263326" : `${palette.colour(body.look.activity)}58`;
      this.inkOn(marks, z + MARKS).fan(arc([body.x, body.y], usual ? 0.28 : 0.36, 0, 2 * Math.PI, 20), colour);
    }
    const ink = this.inkOn(marks, ground + MARKS);
    sketchFloor(ink, view, palette, bodies, visible, things);
    for (const sketch of sketches) sketch(ink);
    replace(this.marks, marks.geometry());
    renderer.render(this.scene, eye.camera);
    renderer.domElement.dataset.drawCalls = String(renderer.info.render.calls);

    const labels = new Labels(this.overlay, camera.size[0]);
    const locate: Locate = (at, height) => eye.locate(...at, ground + height);
    writeCaptions(labels, locate, view, palette, visible, things);
    if (!view.isAttached) floor.namePlaces(labels, (at) => locate(at, 0));
  }
}
