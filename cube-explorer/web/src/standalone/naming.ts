/** The paths under which dropped files are known. Score-P calls every report profile.cubex. */

/** By the path of each report that was dropped, its fingerprint. */
export type Fingerprints = Record<string, string>;

const sampledBytes = 1 << 20;

/** Tells two runs apart without reading them whole. */
export async function fingerprintOf(content: Blob): Promise<string> {
  const ends = new Blob([content.slice(0, sampledBytes), content.slice(-sampledBytes)]);
  // FNV-1a.
  let hash = 0x811c9dc5;
  for (const byte of new Uint8Array(await ends.arrayBuffer()))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return `${content.size}-${(hash >>> 0).toString(36)}`;
}

export interface Drop {
  paths: string[];
  /** The path of its first report, and that one's fingerprint. */
  report: string;
  fingerprint: string;
}

/**
 * The folder for the files of a drop: none, or a number where a path is `taken`.
 * `awaited` has the reports that the view in the address needs after a reload.
 */
export function folderFor(drop: Drop, taken: Set<string>, awaited: Fingerprints): string {
  const isFree = (folder: string) => !drop.paths.some((path) => taken.has(folder + path));
  const namesakes = Object.keys(awaited)
    .filter((path) => path.endsWith(drop.report))
    .map((path) => path.slice(0, -drop.report.length))
    .filter((folder) => /^(\d+\/)?$/.test(folder));
  // A new run may replace the only report of its name. Among several, it would take a wrong place.
  const isAwaited = (folder: string) =>
    namesakes.length === 1 || awaited[folder + drop.report] === drop.fingerprint;
  const own = namesakes.find((folder) => isFree(folder) && isAwaited(folder));
  if (own !== undefined) return own;

  let folder = "";
  for (let number = 2; !isFree(folder) || namesakes.includes(folder); number++)
    folder = `${number}/`;
  return folder;
}
