import type { Locator } from "@playwright/test";
import { expect, type Explorer } from "./harness";
import type { Report } from "./reports";

/** One call path, whose `time` has these values on as many processes. */
export function spreadOver(time: number[], topologies?: number[][]): Report {
  return {
    metrics: [{ name: "time", unit: "sec" }],
    calls: [{ name: "main", values: { time } }],
    threads: time.map(() => 1),
    topologies,
  };
}

function pixelAt(canvas: HTMLCanvasElement, { x, y }: { x: number; y: number }): string {
  const pixel = canvas.getContext("2d")!.getImageData(x, y, 1, 1).data.slice(0, 3);
  return `#${[...pixel].map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

/** Drives a plot. Places are in pixels from its top left corner. */
export class PlotDriver {
  readonly canvas: Locator;
  readonly tooltip: Locator;

  constructor(
    private readonly explorer: Explorer,
    private readonly name: string,
  ) {
    this.canvas = explorer.page.getByRole("img", { name, exact: true });
    this.tooltip = explorer.page.getByRole("tooltip");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.canvas.press(key);
      await this.explorer.settle();
    }
  }

  /** Expects what the line below the plot says of the item that the arrow keys are on. */
  async expectReading(text: string | RegExp): Promise<void> {
    const reading = this.explorer.page.getByRole("status", { name: `${this.name} reading` });
    await expect(reading).toHaveText(text);
  }

  /** The box around the item that the arrow keys are on, and its middle. */
  cursor(): Promise<{ x: number; y: number; width: number; height: number }> {
    return this.canvas.evaluate((canvas) => {
      const outline = canvas.closest(".plot")!.querySelector<SVGPathElement>(".plot-cursor")!;
      const { x, y, width, height } = outline.getBBox();
      return { x: x + width / 2, y: y + height / 2, width, height };
    });
  }

  async click(position: { x: number; y: number }, clickCount = 1): Promise<void> {
    await this.canvas.click({ position, clickCount });
    await this.explorer.settle();
  }

  async drag(from: { x: number; y: number }, to: { x: number; y: number }): Promise<void> {
    await this.canvas.dragTo(this.canvas, { sourcePosition: from, targetPosition: to, steps: 3 });
    await this.explorer.settle();
  }

  /** The colour that is painted at a place, as "#rrggbb". */
  colorAt({ x, y }: { x: number; y: number }): Promise<string> {
    return this.canvas.evaluate(pixelAt, { x, y });
  }

  async save(format: "PNG" | "SVG"): Promise<Buffer> {
    const { page } = this.explorer;
    await page
      .locator(".plot", { has: this.canvas })
      .getByRole("button", { name: "Save as image" })
      .click();
    return this.explorer.download(() => page.getByRole("menuitem", { name: format }).click());
  }

  /** Expects an SVG file that, when it is drawn, has the plot's colour at a place. Gives its text. */
  async expectSvgAlikeAt(place: { x: number; y: number }): Promise<string> {
    const svg = String(await this.save("SVG"));
    const drawn = await this.canvas.evaluateHandle(async (_, text) => {
      const image = new Image();
      image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), {
        width: image.width,
        height: image.height,
      });
      canvas.getContext("2d")!.drawImage(image, 0, 0);
      return canvas;
    }, svg);
    expect(await drawn.evaluate(pixelAt, place)).toBe(await this.colorAt(place));
    return svg;
  }

  /** Expects a PNG file of the plot's width, with room for a caption below. */
  async expectImage(): Promise<void> {
    const image = await this.save("PNG");
    const { width, height } = (await this.canvas.boundingBox())!;
    expect(image.toString("latin1", 1, 4)).toBe("PNG");
    expect(Math.abs(image.readUInt32BE(16) - width)).toBeLessThanOrEqual(1);
    expect(image.readUInt32BE(20)).toBeGreaterThan(height + 20);
  }
}

/** The colour of the largest value in the default colour map. */
export const hottest = { light: "#8a1f50", dark: "#fbdc7a" };
