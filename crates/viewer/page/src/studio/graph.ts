// A network as a diagram of belief bars. A click on a state makes it a finding.
import type { Point } from "../data";
import { button, element, spoken } from "../dom";
import type { Network, NetworkChange, NetworkNode } from "./api";
import { named, refill } from "./form";

/** Pixels: a node's width, its height above its states and for each, and the room round the diagram. */
const [WIDTH, HEAD, STATE, MARGIN] = [200, 36, 22, 40];
const NUDGES = new Map<string, Point>([
  ["ArrowLeft", [-20, 0]],
  ["ArrowRight", [20, 0]],
  ["ArrowUp", [0, -20]],
  ["ArrowDown", [0, 20]],
]);
export const SIGNS = { chance: "●", decision: "■", utility: "◆" };

export interface GraphHost {
  selected: string | undefined;
  findings: Record<string, string>;
  select(node: string): void;
  toggleFinding(node: string, state: string): void;
  change(change: NetworkChange): void;
}

function heightOf(node: NetworkNode): number {
  return HEAD + STATE * node.states.length;
}

function svg(tag: string, attributes: Record<string, string>, ...children: Element[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Where the line from a node's centre to a point leaves its box. */
function edgeOf(node: NetworkNode, [x, y]: Point): Point {
  const [dx, dy] = [x - node.position[0], y - node.position[1]];
  const share = Math.min((WIDTH / 2 + 3) / Math.abs(dx), (heightOf(node) / 2 + 3) / Math.abs(dy), 1);
  return [node.position[0] + share * dx, node.position[1] + share * dy];
}

export class Graph {
  private readonly arcs = svg("g", {});
  private nodes: NetworkNode[] = [];
  private corner: Point = [0, 0];
  private zoom = 1;

  constructor(
    private readonly holder: HTMLElement,
    private readonly host: GraphHost,
  ) {}

  /** `loose` is an arc that is being drawn. */
  private drawArcs(loose?: [NetworkNode, Point]): void {
    const arrow = (from: Point, to: Point, kind: string) =>
      svg("path", { d: `M${from.join()}L${to.join()}`, class: kind, "marker-end": "url(#arrow)" });
    const arcs = this.nodes.flatMap((to) =>
      this.nodes
        .filter((from) => to.parents.includes(from.name))
        .map((from) => arrow(edgeOf(from, to.position), edgeOf(to, from.position), to.kind)),
    );
    this.arcs.replaceChildren(...arcs, ...(loose ? [arrow(edgeOf(...loose), loose[1], "loose")] : []));
  }

  private put(box: HTMLElement, node: NetworkNode): void {
    box.style.left = `${node.position[0] - WIDTH / 2 - this.corner[0]}px`;
    box.style.top = `${node.position[1] - heightOf(node) / 2 - this.corner[1]}px`;
  }

  private keepPositions(): void {
    this.host.change({ do: "place", positions: this.nodes.map(({ name, position }) => [name, position]) });
  }

  /** `move` gets how far the pointer has gone. `drop` is called only if it has moved. */
  private onDrag(handle: HTMLElement, move: (by: Point) => void, drop: (event: PointerEvent) => void): void {
    handle.addEventListener("pointerdown", (down) => {
      let hasMoved = false;
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = ({ clientX, clientY }) => {
        const by: Point = [(clientX - down.clientX) / this.zoom, (clientY - down.clientY) / this.zoom];
        if ((hasMoved ||= Math.hypot(...by) > 4)) move(by);
      };
      handle.onpointerup = (up) => {
        handle.onpointermove = handle.onpointerup = null;
        if (hasMoved) drop(up);
      };
    });
  }

  private box(node: NetworkNode): HTMLElement {
    const [{ host }, [x, y]] = [this, node.position];
    const head = named(
      button(
        "head",
        () => host.select(node.name),
        element("i", "", SIGNS[node.kind]),
        element("span", "", spoken(node.title)),
      ),
      `${node.kind} ${node.name}`,
    );
    [head.ariaPressed, head.title] = [String(host.selected === node.name), node.name];
    const states = node.states.map((state, at) => {
      const [{ length = 0, figure = "", is_best_option = false } = {}, fill] = [node.bars[at], element("div", "")];
      const isFound = Object.hasOwn(host.findings, node.name) && host.findings[node.name] === state;
      fill.style.width = `${100 * length}%`;
      const label = element("span", "", isFound ? "✓ " : is_best_option ? "▸ " : "", spoken(state));
      const made = button(
        is_best_option || isFound ? "bar chosen" : "bar",
        () => host.toggleFinding(node.name, state),
        label,
        element("div", "gauge", fill),
        element("span", "", figure),
      );
      return Object.assign(made, {
        ariaLabel: `${node.name} is ${state}`,
        ariaDescription: figure,
        ariaPressed: String(isFound),
      });
    });
    const box = element("div", `net-node ${node.kind}`, head, ...states);
    box.dataset.name = node.name;
    const moveTo = (position: Point) => {
      node.position = position;
      this.put(box, node);
      this.drawArcs();
    };
    this.onDrag(
      head,
      (by) => moveTo([x + by[0], y + by[1]]),
      () => this.keepPositions(),
    );
    head.addEventListener("keydown", (event) => {
      const by = NUDGES.get(event.key);
      if (!by) return;
      event.preventDefault();
      moveTo([node.position[0] + by[0], node.position[1] + by[1]]);
      this.keepPositions();
    });
    const port = Object.assign(element("div", "port"), {
      title: "Drag to another node for an arc",
      hidden: node.kind === "utility",
    });
    this.onDrag(
      port,
      (by) => this.drawArcs([node, [x + by[0], y + heightOf(node) / 2 + by[1]]]),
      ({ clientX, clientY }) => {
        const to = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".net-node")?.dataset.name;
        this.drawArcs();
        if (to !== undefined && to !== node.name) host.change({ do: "link", from: node.name, to });
      },
    );
    box.append(port);
    this.put(box, node);
    return box;
  }

  /** A diagram that is larger than its room is made smaller, as far as it stays readable, and then scrolls. */
  show({ nodes }: Network): void {
    this.nodes = nodes;
    const extent = (axis: 0 | 1, sign: number) => {
      const reach = (node: NetworkNode) => sign * node.position[axis] + (axis === 0 ? WIDTH : heightOf(node)) / 2;
      return sign * (nodes.map(reach).reduce((a, b) => Math.max(a, b), nodes.length > 0 ? -Infinity : 0) + MARGIN);
    };
    this.corner = [extent(0, -1), extent(1, -1)];
    const [width, height] = [extent(0, 1) - this.corner[0], extent(1, 1) - this.corner[1]];
    this.zoom = Math.max(
      0.65,
      Math.min(1.2, this.holder.clientWidth / width, this.holder.clientHeight / height) - 0.01,
    );
    const marker = {
      id: "arrow",
      viewBox: "0 0 10 10",
      refX: "9",
      refY: "5",
      markerWidth: "7",
      markerHeight: "7",
      orient: "auto",
    };
    const lines = svg(
      "svg",
      { viewBox: `${this.corner.join(" ")} ${width} ${height}`, "aria-hidden": "true" },
      svg("marker", marker, svg("path", { d: "M0 0L10 5L0 10z" })),
      this.arcs,
    );
    const sheet = element("div", "sheet", lines, ...nodes.map((node) => this.box(node)));
    Object.assign(sheet.style, { width: `${width}px`, height: `${height}px`, zoom: this.zoom });
    this.drawArcs();
    refill(this.holder, sheet);
  }
}
