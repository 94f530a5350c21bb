/** Reads what `src/server/export.rs` has appended to the page. */
import type { NamedFile } from "./worker";

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function unpack(element: HTMLElement): Promise<NamedFile> {
  const path = new TextDecoder().decode(decode(element.dataset.name!));
  const pieces = [];
  try {
    for (const piece of element.children) {
      const zipped = new Blob([decode(piece.textContent!)]).stream();
      const unzipped = new Response(zipped.pipeThrough(new DecompressionStream("gzip")));
      pieces.push(await unzipped.arrayBuffer());
    }
  } catch (cause) {
    throw new Error(`This page is damaged${path && ` where it holds ${path}`}.`, { cause });
  }
  element.remove();
  return { path, content: new Blob(pieces, { type: "text/javascript" }) };
}

export function packed(role: "engine" | "plugin" | "file"): Promise<NamedFile[]> {
  if (!document.querySelector("[data-packed=end]"))
    throw new Error("This page is cut off. Ask for the file again.");
  return Promise.all(
    [...document.querySelectorAll<HTMLElement>(`[data-packed=${role}]`)].map(unpack),
  );
}
