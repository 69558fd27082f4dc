// Fields, lists and sections of the studio's panels.
import { button, element } from "../dom";

type Content = (Node | string)[];

/** A field that loses the focus by being replaced has not been left. */
let isRefilling = false;

export function section(title: string, ...content: Content): HTMLElement {
  return element("div", "group", element("h3", "", title), ...content);
}

export function note(...content: Content): HTMLElement {
  return element("p", "note", ...content);
}

export function row(...content: Content): HTMLElement {
  return element("div", "row", ...content);
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  return element("label", "field", element("span", "", label), control);
}

export function named<T extends HTMLElement>(control: T, ariaLabel: string): T {
  return Object.assign(control, { ariaLabel });
}

/** `commit` is called on Enter, and on leaving it, if the text has changed. */
export function textBox(
  name: string,
  value: string,
  commit?: (text: string) => void,
  placeholder = "",
): HTMLInputElement {
  const input = Object.assign(named(element("input", ""), name), {
    defaultValue: value,
    placeholder,
    autocomplete: "off",
    spellcheck: false,
  });
  let committed = value;
  const finish = () => {
    if (!isRefilling && input.value !== committed) commit?.((committed = input.value).trim());
  };
  input.addEventListener("blur", finish);
  input.addEventListener("keydown", (event) => event.key === "Enter" && finish());
  return input;
}

/** Each option is a value, or a value and its label. */
export function choice(
  name: string,
  options: (string | [string, string])[],
  value = "",
  commit?: (value: string) => void,
): HTMLSelectElement {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const select = named(
    element("select", "", ...pairs.map(([known, label]) => new Option(label, known, false, known === value))),
    name,
  );
  select.addEventListener("change", () => commit?.(select.value));
  return select;
}

/** A row of controls that Enter, or its button, submits. */
export function form(label: string, submit: () => void, ...controls: Content): HTMLElement {
  const made = element("form", "row", ...controls, element("button", "", label));
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return made;
}

export function cross(name: string, act: () => void): HTMLElement {
  return named(button("link cross", act, "✕"), name);
}

export function commaList(text: string): string[] {
  return text
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean);
}

/** Replaces a panel's content. The focus, anything half typed and the scrolling stay where they were. */
export function refill(panel: HTMLElement, ...content: Content): void {
  const nameOf = (control: Element) => `${control.tagName} ${control.ariaLabel ?? control.textContent}`;
  const focused = panel.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [panel, ...panel.querySelectorAll(".scrolls")].map((it) => [it.scrollLeft, it.scrollTop] as const);
  isRefilling = true;
  panel.replaceChildren(...content);
  isRefilling = false;
  [panel, ...panel.querySelectorAll(".scrolls")].forEach((it, at) => it.scrollTo(...(scrolled[at] ?? [0, 0])));
  const again =
    focused &&
    [...panel.querySelectorAll<HTMLElement>("input, select, button, summary")].find(
      (it) => nameOf(it) === nameOf(focused),
    );
  again?.focus({ preventScroll: true });
  if (!(again instanceof HTMLInputElement && focused instanceof HTMLInputElement) || again.type !== "text") return;
  if (focused.value !== focused.defaultValue && again.defaultValue === focused.defaultValue)
    again.value = focused.value;
  again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}
