import type { Answer, Surface } from "../../api";
import { drawAxisTitle, drawIndexAxis } from "../plotting/axes";
import type { Box } from "../plotting/scene";

export type Iterations = Answer<"iterations">;

/** Room below a plot for the axis of iterations. */
export const axisHeight = 36;

export function columnTitle({ labels, step }: Iterations, column: number): string {
  return step > 1 ? `Mean of up to ${step} iterations from ${labels[column]}` : labels[column]!;
}

/** Ticks show the number in an iteration's name, so that they agree with the call tree. */
export function drawIterationAxis(
  context: CanvasRenderingContext2D,
  surface: Surface,
  area: Box,
  { labels, step }: Iterations,
): void {
  const numbers = labels.map((label) => label.match(/\d+/g)?.at(-1));
  const areDistinct = !numbers.includes(undefined) && new Set(numbers).size === labels.length;
  const tickOf = (column: number) => (areDistinct ? numbers[column]! : `${column * step}`);
  drawIndexAxis(context, surface, "bottom", area, labels.length, tickOf);
  drawAxisTitle(context, surface, area, "Iteration");
}

export function captionOf({ scale, isEstimate }: Iterations): string {
  const unit = scale.unit && `, in ${scale.unit}`;
  return `${scale.subject}${unit}${isEstimate ? " (estimates)" : ""}`;
}
