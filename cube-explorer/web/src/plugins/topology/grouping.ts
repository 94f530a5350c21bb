/** So many tabs are offered at most. Score-P records a topology for each Cartesian communicator. */
const mostTabs = 4;

export interface Group {
  title: string;
  /** The indices of its topologies. */
  members: number[];
}

export const titleOf = (name: string, index: number): string => name || `Topology ${index}`;

/** A tab for each topology, or if they are many for each name, or if those are many for all. */
export function groupsOf(names: string[]): Group[] {
  if (names.length <= mostTabs)
    return names.map((name, index) => ({ title: titleOf(name, index), members: [index] }));
  const indices = [...names.keys()];
  const distinct = [...new Set(names)];
  if (distinct.length > mostTabs) return [{ title: "Topologies", members: indices }];
  return distinct.map((name) => ({
    title: name || "Topologies",
    members: indices.filter((index) => names[index] === name),
  }));
}
