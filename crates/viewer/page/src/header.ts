// The title, the note on thinning and the search for a person.
import type { Scene } from "./data";
import { button, byId, element } from "./dom";
import type { View } from "./view";

const MOST_MATCHES = 10;

/** Positions in `names` of those that hold `query`: the exact name first, then those that start with it. */
export function matching(names: string[], query: string, most = MOST_MATCHES): number[] {
  const wanted = query.trim().toLowerCase();
  const found = names
    .map((name, person) => ({ person, at: name.toLowerCase().indexOf(wanted), length: name.length }))
    .filter(({ at }) => wanted !== "" && at >= 0);
  found.sort((a, b) => a.at - b.at || a.length - b.length);
  return found.slice(0, most).map(({ person }) => person);
}

export function connectSearch(view: View): void {
  const [input, matches] = [byId("search", HTMLInputElement), byId("matches", HTMLDivElement)];
  const choose = (person: number) => {
    view.find(person);
    input.value = "";
    input.blur();
    matches.replaceChildren();
  };
  input.addEventListener("input", () => {
    const names = view.run.scene.people.map((person) => person.name);
    const found = matching(names, input.value).map((person) => button("", () => choose(person), names[person] ?? ""));
    matches.replaceChildren(
      ...(found.length > 0 || input.value === "" ? found : [element("p", "empty", "Nobody by that name.")]),
    );
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") matches.querySelector("button")?.click();
    if (event.key === "Escape" && input.value === "") input.blur();
  });
}

export function showTitle({ title, thinning }: Scene): void {
  document.title = title === "" ? "Passerby" : `${title} · Passerby`;
  byId("title", HTMLHeadingElement).replaceChildren(title);
  byId("thinning", HTMLDetailsElement).hidden = thinning.length === 0;
  byId("thinning-text", HTMLDivElement).replaceChildren(...thinning.map((sentence) => element("p", "", sentence)));
}
