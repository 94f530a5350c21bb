/** Runs `cube-explorer/wasm` off the page's thread, where files can be read by ranges. */

export interface NamedFile {
  path: string;
  content: Blob;
}

/** Only a question is replied to, with a `WorkerReply`. */
export type WorkerCall = { engine: WebAssembly.Module } | { add: NamedFile[] } | { ask: string };
export type WorkerReply = { reply: string } | { crash: string };

interface Engine {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  text(): number;
  add(file: number, size: number): void;
  ask(): number;
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const files: NamedFile[] = [];
let compiled: WebAssembly.Module;
let engine: Engine;

// WebAssembly hands over addresses from 2 GiB on as negative numbers.
const bytesAt = (address: number, length: number) =>
  new Uint8Array(engine.memory.buffer, address >>> 0, length >>> 0);

/** A read from a file costs milliseconds however short it is, so runs of reads get ever longer ones. */
const LONGEST_READ = 16 << 20;
let latest = { file: -1, offset: 0, bytes: new Uint8Array() };

function bytesOf(file: number, offset: number, length: number): Uint8Array {
  const skipped = offset - latest.offset;
  const followsLatest = file === latest.file && skipped >= 0 && skipped <= latest.bytes.length;
  if (followsLatest && skipped + length <= latest.bytes.length)
    return latest.bytes.subarray(skipped, skipped + length);
  const ahead = followsLatest ? Math.min(4 * latest.bytes.length, LONGEST_READ) : 0;
  const range = files[file]!.content.slice(offset, offset + Math.max(length, ahead));
  latest = { file, offset, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(range)) };
  return latest.bytes.subarray(0, length);
}

function read(file: number, offset: number, address: number, length: number): boolean {
  try {
    const bytes = bytesOf(file, offset, length);
    bytesAt(address, length).set(bytes);
    return bytes.length === length;
  } catch {
    return false;
  }
}

function missing(): never {
  throw new Error("a function that the worker lacks was called");
}

function pass(text: string): void {
  const bytes = new TextEncoder().encode(text);
  bytesAt(engine.reserve(bytes.length), bytes.length).set(bytes);
}

function announce({ path, content }: NamedFile, number: number): void {
  pass(path);
  engine.add(number, content.size);
}

function restart(): void {
  const imports: WebAssembly.Imports = {};
  // The crate zip brings imports of wasm-bindgen, which only writing an archive would call.
  for (const { module, name } of WebAssembly.Module.imports(compiled))
    (imports[module] ??= {})[name] = module === "worker" ? read : missing;
  engine = new WebAssembly.Instance(compiled, imports).exports as unknown as Engine;
  files.forEach(announce);
}

function answer(question: string): WorkerReply {
  try {
    pass(question);
    // The file may have changed since the last question, which only a new read would tell.
    latest.file = -1;
    const length = engine.ask();
    return { reply: new TextDecoder().decode(bytesAt(engine.text(), length)) };
  } catch (error) {
    // A trap leaves locks taken. Questions carry their whole view, so only caches are lost.
    restart();
    return { crash: String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<WorkerCall>) => {
  if ("engine" in data) {
    compiled = data.engine;
    restart();
  } else if ("add" in data) for (const file of data.add) announce(file, files.push(file) - 1);
  else postMessage(answer(data.ask));
});
