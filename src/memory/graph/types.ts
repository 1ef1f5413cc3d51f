// The shapes of @modelcontextprotocol/server-memory, field for field.

export interface Entity {
  name: string;
  entityType: string;
  observations: string[];
}

export interface Relation {
  from: string;
  to: string;
  relationType: string;
}

export interface Graph {
  entities: Entity[];
  relations: Relation[];
}

export function relationKey({ from, to, relationType }: Relation): string {
  return JSON.stringify([from, to, relationType]);
}

/** Returns a function that counts how often it has been given each key, from 1. */
export function copyCounter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const copy = (counts.get(key) ?? 0) + 1;
    counts.set(key, copy);
    return copy;
  };
}
