/** A path that remembers its text, so that what is drawn with it can be saved as SVG. */
export class Path extends Path2D {
  constructor(readonly text: string) {
    super(text);
  }
}

type Attributes = Record<string, string | number>;

const anchors: Record<string, string> = { center: "middle", right: "end", end: "end" };
const pixelsOnly = ["drawImage", "putImageData", "strokeRect", "strokeText"];

function element(name: string, attributes: Attributes): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, `${value}`);
  return made;
}

function unsupported(): never {
  throw new Error("This picture can only be saved as PNG.");
}

/** Gives the SVG of what `draw` does. `context` keeps the state meanwhile, and measures text. */
export function recordSvg(
  context: CanvasRenderingContext2D,
  { width, height }: { width: number; height: number },
  draw: (context: CanvasRenderingContext2D) => void,
): string {
  const root = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  const saved: SVGElement[] = [];
  let [group, clips] = [root, 0];

  const placed = (name: string, attributes: Attributes) => {
    const matrix = context.getTransform();
    return element(name, {
      ...attributes,
      ...(!matrix.isIdentity && { transform: `${matrix}` }),
      ...(context.globalAlpha < 1 && { opacity: context.globalAlpha }),
    });
  };
  const filled = (name: string, attributes: Attributes) =>
    group.appendChild(placed(name, { ...attributes, fill: `${context.fillStyle}` }));
  const textOf = (path: unknown) => (path instanceof Path ? path.text : unsupported());

  const recorded = {
    ...Object.fromEntries(pixelsOnly.map((name) => [name, unsupported])),
    save() {
      saved.push(group);
      context.save();
    },
    restore() {
      group = saved.pop() ?? root;
      context.restore();
    },
    clip(path: unknown) {
      const id = `clip${++clips}`;
      group.appendChild(element("clipPath", { id })).append(placed("path", { d: textOf(path) }));
      group = group.appendChild(element("g", { "clip-path": `url(#${id})` }));
    },
    fill: (path: unknown) => filled("path", { d: textOf(path) }),
    fillRect: (x: number, y: number, width: number, height: number) =>
      filled("path", { d: `M${x} ${y}h${width}v${height}h${-width}z` }),
    stroke(path: unknown) {
      const pen = {
        stroke: `${context.strokeStyle}`,
        "stroke-width": context.lineWidth,
        "stroke-dasharray": context.getLineDash().join() || "none",
      };
      group.append(placed("path", { d: textOf(path), fill: "none", ...pen }));
    },
    fillText(text: string, x: number, y: number) {
      const look = {
        style: `font: ${context.font}`,
        "text-anchor": anchors[context.textAlign] ?? "start",
        "dominant-baseline": "central",
      };
      // XML has no way to spell a control character.
      filled("text", { x, y, ...look }).textContent = text.replace(/\p{Cc}/gu, " ");
    },
  };
  draw(
    new Proxy(context, {
      get(_, name) {
        const member = Reflect.get(recorded, name) ?? Reflect.get(context, name);
        return typeof member === "function" ? member.bind(context) : member;
      },
      set: (_, name, value) => Reflect.set(context, name, value),
    }),
  );
  return new XMLSerializer().serializeToString(root);
}
