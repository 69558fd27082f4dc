// The view as the address's fragment, such as `#t=42.5&x=10&y=4&width=30&person=jane`.

const NUMBERS = ["t", "x", "y", "width", "trails", "yaw", "pitch"] as const;
const NAMES = ["level", "person", "density", "panel", "camera"] as const;

/** `x` and `y` are in the plan's own metres. */
export type Fragment = Partial<Record<(typeof NUMBERS)[number], number> & Record<(typeof NAMES)[number], string>>;

/** Keys that are unknown or cannot be read are passed over. */
export function parseFragment(hash: string): Fragment {
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  const fragment: Fragment = {};
  for (const key of NUMBERS) {
    const number = Number.parseFloat(given.get(key) ?? "");
    if (Number.isFinite(number)) fragment[key] = number;
  }
  for (const key of NAMES) {
    const name = given.get(key);
    if (name) fragment[key] = name;
  }
  return fragment;
}

export function formatFragment(fragment: Fragment): string {
  const given = new URLSearchParams();
  for (const key of [...NUMBERS, ...NAMES]) {
    const value = fragment[key];
    if (value !== undefined) given.set(key, typeof value === "number" ? String(Number(value.toFixed(2))) : value);
  }
  return `#${given.toString()}`;
}
