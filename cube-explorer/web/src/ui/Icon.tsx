const paths = {
  alert: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.1",
  check: "m3 8.5 3.2 3L13 4.5",
  close: "m4 4 8 8M12 4l-8 8",
  columns: "M2 3h12v10H2zM6 3v10M10 3v10",
  down: "m4.5 6.5 3.5 3.5 3.5-3.5",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  file: "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3",
  flame:
    "M8 1.5c.5 3 4.5 4.5 4.5 8.5a4.5 4.5 0 0 1-9 0c0-1.5.7-2.7 1.7-3.5.2 1 .6 1.6 1.3 2C6.3 6 6.5 3.5 8 1.5z",
  folder: "M1.5 3h4.5l1.5 2h7v8h-13z",
  left: "m9.5 4.5-3.5 3.5 3.5 3.5",
  maximize: "M9.5 3H13v3.5M13 3 9.5 6.5M6.5 13H3V9.5M3 13l3.5-3.5",
  minus: "M3.5 8h9",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  plus: "M3.5 8h9M8 3.5v9",
  right: "m6.5 4.5 3.5 3.5-3.5 3.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5 14 14",
  side: "M2 3h12v10H2zM10 3v10",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M8 5.5l2.7-2.7M8 9l4.7-4.7M8 12.5 14 6.7",
  timeline: "M2 4h5M9.5 4H14M2 8h2M6.5 8H12M2 12h7.5M12 12h2",
  up: "m4.5 9.5 3.5-3.5 3.5 3.5",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
