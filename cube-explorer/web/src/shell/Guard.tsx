import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { withPlace } from "../core/pending";
import { Button } from "../ui/controls";
import { Failure } from "../ui/states";

/** Keeps a plugin's fault from taking the whole page down. */
export function Guard({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((cause) => console.error(cause));
  if (!error) return <>{children}</>;
  const action = <Button onClick={retry}>Try again</Button>;
  return (
    <Failure title="This view failed" action={action}>
      {withPlace(error)}
    </Failure>
  );
}
