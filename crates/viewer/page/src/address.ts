// A replay's address, which follows the view and sets it.
import { type Fragment, formatFragment, parseFragment } from "./fragment";
import { CAMERAS, PANELS, type View } from "./view";

/** Browsers limit how often the address may change, so it follows once the view has been still this long. */
const DELAY_MS = 300;

function show(view: View, fragment: Fragment): void {
  const { origin, levels } = view.run.scene;
  const named = levels.findIndex((level) => level.name === fragment.level);
  view.playing = fragment.t === undefined;
  view.trails = Math.max(0, fragment.trails ?? 0);
  view.level = Math.max(0, named);
  view.panel = PANELS.find((panel) => panel === fragment.panel && panel !== "direct") ?? view.usualPanel;
  view.showDensity(fragment.density);
  view.seek(fragment.t ?? 0);
  view.cameraKind = "plan";
  view.fit();
  view.select(fragment.person === undefined ? undefined : view.run.byName.get(fragment.person));
  if (view.selected !== undefined && (fragment.t === undefined || view.selectedBody)) view.find(view.selected);
  if (named >= 0) view.level = named;
  view.useCamera(CAMERAS.find((kind) => kind === fragment.camera) ?? "plan");
  view.orbit((fragment.yaw ?? view.yaw) - view.yaw, (fragment.pitch ?? view.pitch) - view.pitch);
  const [x, y] = view.camera.centre;
  view.camera.centre = [
    fragment.x === undefined ? x : fragment.x - origin[0],
    fragment.y === undefined ? y : fragment.y - origin[1],
  ];
  view.camera.width = fragment.width ?? view.camera.width;
}

function fragmentOf(view: View): Fragment {
  const { origin, levels, people } = view.run.scene;
  return {
    t: view.time,
    x: view.camera.centre[0] + origin[0],
    y: view.camera.centre[1] + origin[1],
    width: view.camera.width,
    trails: view.trails || undefined,
    level: levels.length > 1 ? levels[view.level]?.name : undefined,
    density: view.density,
    ...(view.cameraKind === "plan" ? {} : { camera: view.cameraKind, yaw: view.yaw, pitch: view.pitch }),
    panel: view.panel === view.usualPanel ? undefined : view.panel,
    person: view.selected === undefined ? undefined : people[view.selected]?.name,
  };
}

export class Address {
  private shown = location.hash;
  private timer: number | undefined;

  constructor(private readonly view: View) {
    const follow = () => show(view, parseFragment((this.shown = location.hash)));
    addEventListener("hashchange", follow);
    follow();
  }

  update(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      // An address that someone else has just changed is about to be shown, and must not be overwritten.
      if (this.view.playing || location.hash !== this.shown) return;
      history.replaceState(null, "", formatFragment(fragmentOf(this.view)));
      this.shown = location.hash;
    }, DELAY_MS);
  }
}
