import type { Project } from '../../project/index.ts';
import { looksLikeCredential, savedForm } from '../../secrets/index.ts';
import { saveForAgent } from '../records/propose.ts';
import { addObservations, createEntities, createRelations } from './add.ts';
import { readSnapshot } from './snapshot.ts';
import type { Entity, Relation } from './types.ts';

// The graph is committed, and no person reads what an agent adds to it. So a fact that looks like a credential
// goes to the inbox, as a `memory_save` does. A certain secret is replaced where it stands instead.

const isSuspect = (...parts: string[]): boolean => looksLikeCredential(parts.map(savedForm).join(': '));

/** Collects the facts of one call that stay out of the graph. */
class HeldFacts {
  private readonly facts: string[] = [];

  /** The subject is checked with the text, as it may label a password, unless it looks secret alone, as an id does. */
  letsThrough(subject: string, text: string): boolean {
    const isHeld = isSuspect(text) || (!isSuspect(subject) && isSuspect(subject, text));
    if (isHeld) this.facts.push(`${subject}: ${text}`);
    return !isHeld;
  }

  async propose(project: Project, by?: string): Promise<void> {
    if (this.facts.length === 0) return;
    project.host.warn('What is missing from this result was not added to the graph.');
    await saveForAgent(project, { text: this.facts.join('\n\n'), place: 'inbox', by });
  }
}

export async function createEntitiesForAgent(
  project: Project,
  input: { entities: Entity[] },
  by?: string,
): ReturnType<typeof createEntities> {
  const held = new HeldFacts();
  const entities = input.entities.map((entity) => ({
    ...entity,
    observations: entity.observations.filter((text) => held.letsThrough(entity.name, text)),
  }));
  await held.propose(project, by);
  return createEntities(project, { entities });
}

export async function addObservationsForAgent(
  project: Project,
  input: Parameters<typeof addObservations>[1],
  by?: string,
): ReturnType<typeof addObservations> {
  const held = new HeldFacts();
  const observations = input.observations.map(({ entityName, contents }) => ({
    entityName,
    contents: contents.filter((text) => held.letsThrough(entityName, text)),
  }));
  await held.propose(project, by);
  return addObservations(project, { observations });
}

export async function createRelationsForAgent(
  project: Project,
  input: { relations: Relation[] },
  by?: string,
): ReturnType<typeof createRelations> {
  const held = new HeldFacts();
  const { byName } = readSnapshot(project);
  const relations = input.relations.filter(
    ({ from, relationType, to }) => byName.has(to) || held.letsThrough(`${from} ${relationType}`, to),
  );
  await held.propose(project, by);
  return createRelations(project, { relations });
}
