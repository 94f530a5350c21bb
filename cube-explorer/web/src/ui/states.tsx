import type { ComponentChildren } from "preact";
import type { Pending } from "../core/pending";
import { Icon } from "./Icon";

interface StateProps {
  title: string;
  children?: ComponentChildren;
  /** A button that gets the user out of this state. */
  action?: ComponentChildren;
}

export function Empty({ title, children, action }: StateProps) {
  return (
    <div class="state">
      <h3>{title}</h3>
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Failure({ title, children, action }: StateProps) {
  return (
    <div class="state" role="alert">
      <Icon name="alert" />
      <h3>{title}</h3>
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Loading({ title = "Loading" }: { title?: string }) {
  return (
    <div class="state loading" aria-busy="true">
      <span class="spinner" />
      {title}…
    </div>
  );
}

/** Shows a pending value's error, or that it is loading, or what `children` makes of it. */
export function Await<T>(props: { value: Pending<T>; children: (value: T) => ComponentChildren }) {
  const { value, error } = props.value;
  if (error !== undefined) return <Failure title="This view cannot be shown">{error}</Failure>;
  return value === undefined ? <Loading /> : <>{props.children(value)}</>;
}
