/** The files that a user hands to the page. None is read here. */
import type { NamedFile } from "./worker";

const maxFiles = 50_000;

export function chosenFiles(files: FileList): NamedFile[] {
  return Array.from(files, (file) => ({
    path: file.webkitRelativePath || file.name,
    content: file,
  }));
}

async function* filesBelow(entry: FileSystemEntry): AsyncGenerator<NamedFile> {
  if (entry.isFile) {
    const content = await new Promise<File>((done, fail) =>
      (entry as FileSystemFileEntry).file(done, fail),
    );
    yield { path: entry.fullPath.slice(1), content };
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) =>
      reader.readEntries(done, fail),
    );
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith(".")) yield* filesBelow(child);
  }
}

/** Call it within the event, after which the browser hides what was dropped. */
export async function droppedFiles(drop: DataTransfer): Promise<NamedFile[]> {
  const entries = Array.from(drop.items, (item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return chosenFiles(drop.files);
  if (location.protocol === "file:" && "chrome" in window)
    throw new Error(
      "This browser hides a dropped folder from a page on disk. Use “Choose a folder”.",
    );
  const files = [];
  for (const entry of entries.filter((found) => found !== null))
    for await (const file of filesBelow(entry))
      if (files.push(file) > maxFiles) throw new Error(`Drop at most ${maxFiles} files at once.`);
  return files;
}
