import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface ButtonProps {
  /** The tooltip, and the name of a button that shows only an icon. */
  title?: string;
  icon?: IconName;
  kind?: "plain" | "primary" | "quiet";
  pressed?: boolean;
  disabled?: boolean;
  /** Without it, the button submits its form. */
  onClick?: (event: MouseEvent) => void;
  children?: ComponentChildren;
}

export function Button({ icon, kind, pressed, children, ...rest }: ButtonProps) {
  return (
    <button
      type={rest.onClick ? "button" : "submit"}
      class={`button ${kind ?? (children ? "plain" : "quiet")}`}
      aria-label={children ? undefined : rest.title}
      aria-pressed={pressed}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FieldProps<T> {
  label: string;
  /** Keeps the label for screen readers and the tooltip only. */
  hideLabel?: boolean;
  value: T;
  onChange: (value: T) => void;
}

function Field(props: { label: string; hideLabel?: boolean; children: ComponentChildren }) {
  return (
    <label class="field" title={props.hideLabel ? props.label : undefined}>
      {!props.hideLabel && <span>{props.label}</span>}
      {props.children}
    </label>
  );
}

export interface Option<T> {
  value: T;
  label: string;
}

export function Select<T>(props: FieldProps<T> & { options: readonly Option<T>[] }) {
  const { label, value, options, onChange } = props;
  return (
    <Field {...props}>
      <select
        aria-label={label}
        value={options.findIndex((option) => option.value === value)}
        onChange={(event) => onChange(options[event.currentTarget.selectedIndex]!.value)}
      >
        {options.map((option, index) => (
          <option key={index} value={index}>
            {option.label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function TextField(props: FieldProps<string> & { placeholder?: string }) {
  return (
    <Field {...props}>
      <input
        aria-label={props.label}
        value={props.value}
        placeholder={props.placeholder}
        spellcheck={false}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </Field>
  );
}

/** Reports only numbers within its bounds. */
export function NumberField(props: FieldProps<number> & { min?: number; max?: number }) {
  // What is typed stands until it is committed, however often the page is drawn meanwhile.
  const [typed, setTyped] = useState<string>();
  return (
    <Field {...props}>
      <input
        type="number"
        step="any"
        required
        aria-label={props.label}
        min={props.min}
        max={props.max}
        value={typed ?? props.value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={({ currentTarget: input }) => {
          if (!input.reportValidity()) return;
          props.onChange(input.valueAsNumber);
          setTyped(undefined);
        }}
      />
    </Field>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="inline">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function Toolbar({ children }: { children: ComponentChildren }) {
  return <div class="toolbar">{children}</div>;
}

/** Names and their values; those without a value are left out. */
export function Facts({ facts }: { facts: readonly (readonly [string, ComponentChildren])[] }) {
  return (
    <dl class="form">
      {facts
        .filter(([, value]) => value != null && value !== "")
        .flatMap(([name, value], i) => [<dt key={`t${i}`}>{name}</dt>, <dd key={i}>{value}</dd>])}
    </dl>
  );
}
