import { type RowId, shared, useState, type View } from "../../api";

/** A state that holds only as long as `subject` stays the same. */
export function useStateOf<T>(subject?: string): [T | undefined, (value?: T) => void] {
  const [held, hold] = useState<{ subject?: string; value?: T }>({});
  return [held.subject === subject ? held.value : undefined, (value) => hold({ subject, value })];
}

/** The row that a plot is zoomed to. It is forgotten when a step may have renumbered the rows. */
export function zoomedRow(name: string) {
  const zoom = shared<{ row?: RowId; steps?: string }>(name, {}, { holdsRows: true });
  const stepsOf = (view: View) => JSON.stringify(view.report.steps ?? []);
  return (view: View): [RowId | undefined, (row?: RowId) => void] => [
    zoom.value.steps === stepsOf(view) ? zoom.value.row : undefined,
    (row) => (zoom.value = row === undefined ? {} : { row, steps: stepsOf(view) }),
  ];
}
