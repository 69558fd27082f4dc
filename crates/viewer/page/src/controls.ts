// Mouse, touch and keyboard on the view.
import type { Point } from "./data";
import { byId, element, onClick } from "./dom";
import type { Stage } from "./stage";
import { CAMERAS, type View } from "./view";

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 80;
/** Radians. */
const [ORBIT_PER_PIXEL, ORBIT_STEP] = [0.006, 0.2];
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 5;

export function connectPointer(view: View, stage: Stage): void {
  const { canvas } = stage;
  const pressed = new Map<number, Point>();
  const pixelOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];
  const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    if (pressed.size === 1) dragged = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [pressed.get(event.pointerId), pixelOf(event)];
    if (!before) {
      view.hovered = stage.pick(now);
      canvas.style.cursor = view.hovered === undefined ? "" : "pointer";
      return;
    }
    pressed.set(event.pointerId, now);
    dragged += distance(before, now);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) view.camera.zoom((distance(now, other) + 1) / (distance(before, other) + 1), other);
    else if (dragged < CLICK_PIXELS) return;
    else if (view.cameraKind === "plan" || event.shiftKey || event.buttons > 1)
      view.pan(now[0] - before[0], now[1] - before[1]);
    else view.orbit((before[0] - now[0]) * ORBIT_PER_PIXEL, (now[1] - before[1]) * ORBIT_PER_PIXEL);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || dragged >= CLICK_PIXELS || event.button > 0) return;
    if (!stage.clickTakers.some((take) => take(pixelOf(event)))) view.select(stage.pick(pixelOf(event)));
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => (view.hovered = undefined));
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.camera.zoom(
      Math.exp(-pixels / 500),
      view.following || view.cameraKind !== "plan" ? undefined : pixelOf(event),
    );
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
  onClick("zoom-in", () => view.camera.zoom(ZOOM_STEP));
  onClick("zoom-out", () => view.camera.zoom(1 / ZOOM_STEP));
  onClick("fit", () => view.fit());
}

type Binding = [keys: string, meaning: string, actions: Record<string, (shift: boolean) => void>];

function bindings(view: View): Binding[] {
  const { camera } = view;
  const skip = (sign: number) => (shift: boolean) => view.seek(view.time + sign * (shift ? 10 : 1));
  const step = (sign: number) => () => view.step(sign);
  const orbit = (left: number, down: number) => () => view.orbit(left * ORBIT_STEP, down * ORBIT_STEP);
  const pan = (right: number, down: number) => () => view.pan(right * PAN_PIXELS, down * PAN_PIXELS);
  const zoomIn = () => camera.zoom(ZOOM_STEP);
  return [
    ["Space", "play or pause", { " ": () => view.togglePlay() }],
    ["← →", "a second; with Shift, ten", { arrowleft: skip(-1), arrowright: skip(1) }],
    [", .", "a tenth of a second", { ",": step(-1), ".": step(1) }],
    ["[ ]", "slower, faster", { "[": () => view.changeSpeed(-1), "]": () => view.changeSpeed(1) }],
    [
      "P N",
      "previous, next happening",
      { p: () => view.visitAdjacent("previous"), n: () => view.visitAdjacent("next") },
    ],
    ["W A S D", "pan", { w: pan(0, 1), a: pan(1, 0), s: pan(0, -1), d: pan(-1, 0) }],
    [
      "+ − 0",
      "zoom in, out, to fit",
      { "+": zoomIn, "=": zoomIn, "-": () => camera.zoom(1 / ZOOM_STEP), 0: () => view.fit() },
    ],
    [
      "1 2 3 4",
      "plan, orbit, follow, first person",
      Object.fromEntries(CAMERAS.map((kind, at) => [at + 1, () => view.useCamera(kind)])),
    ],
    ["Q E, Z X", "turn and tilt in 3D", { q: orbit(1, 0), e: orbit(-1, 0), z: orbit(0, -0.5), x: orbit(0, 0.5) }],
    [
      "V G R",
      "view sector, gazes, route",
      {
        v: () => view.toggleOverlay("sector"),
        g: () => view.toggleOverlay("gaze"),
        r: () => view.toggleOverlay("route"),
      },
    ],
    ["F", "follow the selected person", { f: () => view.toggleFollow() }],
    ["T", "everyone's trails", { t: () => view.toggleTrails() }],
    ["M", "the density maps in turn", { m: () => view.nextDensity() }],
    [
      "PgUp PgDn",
      "the level above, below",
      { pageup: () => view.changeLevel(1), pagedown: () => view.changeLevel(-1) },
    ],
    ["/", "find a person", { "/": () => byId("search", HTMLInputElement).focus() }],
    ["Esc", "close the story", { escape: () => view.select(undefined) }],
  ];
}

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches("input:not(#scrub), select, textarea");
}

export function explainKeys(lines: [keys: string, meaning: string, ...unknown[]][]): void {
  byId("keys", HTMLDListElement).append(
    ...lines.flatMap(([keys, meaning]) => [element("dt", "", keys), element("dd", "", meaning)]),
  );
}

export function connectKeyboard(view: View): void {
  const all = bindings(view);
  explainKeys(all);
  const actions = new Map(all.flatMap(([, , actions]) => Object.entries(actions)));
  // The space bar presses a button that was reached by Tab, and plays or pauses after one was clicked.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);
  document.addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab";
    const act = actions.get(event.key.toLowerCase());
    const pressing =
      tabbed && event.key === " " && event.target instanceof Element && event.target.matches("button, summary");
    if (!act || pressing || isTyping(event) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    event.preventDefault();
    act(event.shiftKey);
  });
}
