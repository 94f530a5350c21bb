import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { closeDialog, showDialog } from "../core/overlays";
import { messageOf } from "../core/pending";
import { Button, TextField } from "./controls";

interface FormProps {
  /** The label of the button that submits. */
  submit: string;
  disabled?: boolean;
  /** The dialog closes when this succeeds; otherwise it shows the error and keeps the input. */
  onSubmit: () => unknown;
  children: ComponentChildren;
}

/** The body of a dialog. */
export function Form({ submit, disabled, onSubmit, children }: FormProps) {
  const [error, setError] = useState("");
  const isSending = useRef(false);
  const send = async (event: Event) => {
    event.preventDefault();
    // A double click must not act twice.
    if (isSending.current) return;
    isSending.current = true;
    try {
      await onSubmit();
      closeDialog();
    } catch (cause) {
      setError(messageOf(cause));
    } finally {
      isSending.current = false;
    }
  };
  return (
    <form class="stack padded scroll" onSubmit={send}>
      {children}
      {error && (
        <p class="danger" role="alert">
          {error}
        </p>
      )}
      <footer class="inline">
        <Button onClick={closeDialog}>Cancel</Button>
        <Button kind="primary" disabled={disabled}>
          {submit}
        </Button>
      </footer>
    </form>
  );
}

interface Prompt {
  title: string;
  submit: string;
  /** Each field's label and first text. */
  fields: Record<string, string>;
  onSubmit: (...texts: string[]) => unknown;
}

function PromptForm({ submit, fields, onSubmit }: Prompt) {
  const [texts, setTexts] = useState(Object.values(fields));
  return (
    <Form submit={submit} onSubmit={() => onSubmit(...texts.map((text) => text.trim()))}>
      <div class="form">
        {Object.keys(fields).map((label, at) => (
          <TextField
            key={label}
            label={label}
            value={texts[at]!}
            onChange={(text) => setTexts((before) => before.with(at, text))}
          />
        ))}
      </div>
    </Form>
  );
}

/** Asks for a few lines of text in a dialog. */
export function showPrompt(prompt: Prompt): void {
  showDialog(prompt.title, <PromptForm {...prompt} />);
}
