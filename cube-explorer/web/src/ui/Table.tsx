import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Cell } from "../core/files";
import { formatNumber } from "../core/format";
import { Button } from "./controls";
import { SaveTableButton } from "./saving";

export interface TableColumn<Row> {
  title: string;
  /** What is sorted and exported, and shown unless there is `render`. */
  value: (row: Row) => Cell;
  render?: (row: Row) => ComponentChildren;
  numeric?: boolean;
}

interface TableProps<Row> {
  /** Names the table for screen readers, and its file. */
  name: string;
  columns: readonly TableColumn<Row>[];
  rows: readonly Row[];
  onSelect?: (row: Row) => void;
  isSelected?: (row: Row) => boolean;
}

const collator = new Intl.Collator(undefined, { numeric: true });
const rowsAtOnce = 500;

function compare(a: Cell, b: Cell): number {
  if (a == null || b == null) return Number(a != null) - Number(b != null);
  return typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`);
}

function show(cell: Cell): ComponentChildren {
  return typeof cell === "string" ? cell : formatNumber(cell, { integer: true });
}

/** A table that sorts by a click on a heading and saves itself as CSV or JSON. */
export function Table<Row>({ name, columns, rows, onSelect, isSelected }: TableProps<Row>) {
  const [order, setOrder] = useState({ column: -1, sign: 1 });
  const [limit, setLimit] = useState(rowsAtOnce);
  const key = columns[order.column]?.value;
  const sorted = key ? rows.toSorted((a, b) => order.sign * compare(key(a), key(b))) : rows;
  const sortBy = (column: number) => {
    const first = columns[column]?.numeric ? -1 : 1;
    setOrder({ column, sign: column === order.column ? -order.sign : first });
  };
  const cells = () => [
    columns.map((column) => column.title),
    ...sorted.map((row) => columns.map((column) => column.value(row))),
  ];
  const align = (column: TableColumn<Row>) => (column.numeric ? "number" : undefined);

  return (
    <div class="scroll">
      <table class="table" aria-label={name}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} class={align(column)}>
                <button type="button" class="sorter" onClick={() => sortBy(index)}>
                  {column.title}
                  {index === order.column && (order.sign > 0 ? " ↑" : " ↓")}
                </button>
              </th>
            ))}
            <th style={{ width: "32px", padding: 0 }}>
              <SaveTableButton name={name} cells={cells} />
            </th>
          </tr>
        </thead>
        <tbody>
          {sorted.slice(0, limit).map((row, index) => (
            <tr
              key={index}
              tabIndex={onSelect && 0}
              aria-selected={isSelected?.(row)}
              onClick={() => onSelect?.(row)}
              onKeyDown={(event) =>
                event.key === "Enter" && event.target === event.currentTarget && onSelect?.(row)
              }
            >
              {columns.map((column, at) => (
                <td key={at} class={align(column)}>
                  {column.render ? column.render(row) : show(column.value(row))}
                </td>
              ))}
              <td />
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <div class="padded">
          <Button onClick={() => setLimit(2 * limit)}>
            Show more ({show(rows.length - limit)} left)
          </Button>
        </div>
      )}
    </div>
  );
}
