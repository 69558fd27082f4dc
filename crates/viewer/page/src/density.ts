// The density map over the floor, its picker and its key.
import type { Body, DensityMap, Point } from "./data";
import { boundsOf } from "./camera";
import { byId, Changes, setText } from "./dom";
import { scaleTop } from "./plot";
import { DENSITY_NOW, type View } from "./view";

/** Red, green, blue and opacity from no density to the top of the scale. Lightness falls steadily along them. */
const RAMP = [
  [255, 237, 160, 0],
  [254, 217, 118, 200],
  [253, 150, 65, 215],
  [227, 56, 48, 220],
  [128, 0, 58, 225],
];

/** `share` is of the scale, and may be past its top. */
export function colourOf(share: number): number[] {
  const along = Math.min(1, share) * (RAMP.length - 1);
  const [low = [], high = low] = RAMP.slice(Math.floor(along));
  return low.map((channel, at) => channel + (along % 1) * ((high[at] ?? channel) - channel));
}

/** A pixel for each cell. */
function paint(map: DensityMap, layer: number, top: number): HTMLCanvasElement {
  const cells = map.layers[layer] ?? [];
  const pixels = new ImageData(map.columns, cells.length / map.columns);
  cells.forEach((thousandths, at) => thousandths > 0 && pixels.data.set(colourOf(thousandths / 1000 / top), 4 * at));
  const image = document.createElement("canvas");
  [image.width, image.height] = [pixels.width, pixels.height];
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return image;
}

/** Metres, and the most cells each way. */
const [CELL_NOW, MOST_CELLS_NOW] = [2, 512];
/** People to the square metre at the top of the scale. */
const TOP_NOW = 2;

/** Each person is shared among the four cells nearest to them. */
function mapOf(bodies: Body[], rings: Point[][]): DensityMap {
  const { min, max } = boundsOf(rings) ?? { min: [0, 0], max: [0, 0] };
  const cell = Math.max(CELL_NOW, Math.max(max[0] - min[0], max[1] - min[1]) / MOST_CELLS_NOW);
  const [columns, rows] = [Math.ceil((max[0] - min[0]) / cell) + 2, Math.ceil((max[1] - min[1]) / cell) + 2];
  const cells = new Array<number>(columns * rows).fill(0);
  for (const { x, y } of bodies) {
    const [across, up] = [(x - min[0]) / cell + 0.5, (y - min[1]) / cell + 0.5];
    if (across < 0 || up < 0 || across >= columns - 1 || up >= rows - 1) continue;
    for (let corner = 0; corner < 4; corner++) {
      const [column, row] = [Math.floor(across) + (corner % 2), Math.floor(up) + (corner >> 1)];
      const share = (1 - Math.abs(across - column)) * (1 - Math.abs(up - row));
      cells[row * columns + column] = (cells[row * columns + column] ?? 0) + (1000 * share) / cell ** 2;
    }
  }
  return { corner: [min[0] - cell, min[1] - cell], cell_metres: cell, columns, layers: [cells] };
}

/** A picture to lay on the floor, with its south-west corner and its size in metres. */
export interface Sheet {
  image: HTMLCanvasElement;
  corner: Point;
  size: Point;
  smooth: boolean;
}

export class Density {
  sheet: Sheet | undefined;
  private readonly picker = byId("density", HTMLSelectElement);
  private readonly key = byId("density-key", HTMLDivElement);
  private readonly changes = new Changes();

  constructor(private readonly view: View) {
    this.picker.append(...view.densityNames.map((name) => new Option(`Density: ${name}`, name)));
    this.picker.addEventListener("input", () => view.showDensity(this.picker.value));
    const stops = RAMP.map(
      ([red, green, blue, opacity = 0]) => `rgb(${[red, green, blue].join(" ")} / ${opacity / 255})`,
    );
    byId("density-ramp", HTMLDivElement).style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  }

  /** `bodies` are those on the level in view. */
  update(bodies: Body[]): void {
    const { density, level, time, run } = this.view;
    const isNow = density === DENSITY_NOW;
    if (!this.changes.in(density, level, run.scene, isNow && Math.round(10 * time), isNow && bodies.length)) return;
    const at = run.scene.density_layers.findIndex((layer) => layer.name === density);
    const layer = run.scene.density_layers[at];
    const top = layer ? scaleTop(layer.usual_most) : TOP_NOW;
    const map = isNow ? mapOf(bodies, run.scene.levels[level]?.rings ?? []) : layer && run.scene.density_maps[level];
    const image = map && paint(map, Math.max(0, at), top);
    this.sheet = image && {
      image,
      corner: map.corner,
      size: [image.width * map.cell_metres, image.height * map.cell_metres],
      smooth: isNow,
    };
    this.picker.value = density ?? "";
    this.key.hidden = density === undefined;
    setText(byId("density-title", HTMLParagraphElement), layer?.title ?? "People to the square metre, now");
    setText(byId("density-top", HTMLSpanElement), `${top} or more`);
  }
}
