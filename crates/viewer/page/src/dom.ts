// Making and finding elements. Text goes in only as text nodes.

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function onClick(id: string, act: () => void): HTMLButtonElement {
  const found = byId(id, HTMLButtonElement);
  found.addEventListener("click", act);
  return found;
}

/** Leaves the element alone if it already says this, so that a frame causes no needless layout. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function seconds(time: number): string {
  return `${time.toFixed(1)} s`;
}

/** Tells whether anything that a piece of the page is made from has been replaced since it last asked. */
export class Changes {
  private last: unknown[] | undefined;

  in(...now: unknown[]): boolean {
    const [before] = [this.last, (this.last = now)];
    return !before || now.some((value, at) => value !== before[at]);
  }
}

export function spoken(name: string): string {
  return name.replaceAll("_", " ");
}
