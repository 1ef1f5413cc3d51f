import { Waypoints } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { hue, recordsById, view } from '../data.ts';
import { count, plural } from '../format.ts';
import { layOut, namesAround, neighboursIn } from '../graph-layout.ts';
import { Card, Empty, Heading, Inline, ItemRow, Measured, Row, Some } from '../parts.tsx';
import { link } from '../route.ts';
import { Missing } from './missing.tsx';

const PIXELS_PER_NODE = 12_000;
const NOTE_HEIGHT = 20;
const LABEL_CHARS = 20;
const MOST_LABELLED_EDGES = 30;

const { entities, relations } = view.graph;
const byName = new Map(entities.map((entity) => [entity.name, entity]));
const types = [...new Set(entities.map(({ entityType }) => entityType))];
const neighbours = neighboursIn(view.graph);

const titleOf = (name: string): string => recordsById.get(name)?.title ?? name;
const shortened = (text: string): string => (text.length > LABEL_CHARS ? `${text.slice(0, LABEL_CHARS - 1)}…` : text);
const radiusOf = (name: string): number =>
  byName.has(name) ? Math.min(18, 7 + 2.5 * Math.sqrt(neighbours.get(name)?.length ?? 0)) : 5;

function colourOf(name: string): string {
  const entity = byName.get(name);
  return entity ? hue(types.indexOf(entity.entityType) + 1) : 'hue-none';
}

function Drawing({ selected, width, height }: { selected: string; width: number; height: number }): VNode {
  const names = namesAround(neighbours, selected, Math.floor((width * height) / PIXELS_PER_NODE));
  const edges = relations.filter(({ from, to }) => from !== to && names.includes(from) && names.includes(to));
  const points = useMemo(() => layOut(names, edges, width, height - NOTE_HEIGHT), [names.join('\n'), width, height]);
  const isNear = (name: string): boolean =>
    !selected || name === selected || !!neighbours.get(selected)?.includes(name);
  return (
    <>
      <svg width={width} height={height} aria-label="The entities and their relations">
        <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {edges.map(({ from, to, relationType }) => {
          const [a, b] = [points.get(from), points.get(to)];
          if (!a || !b) return null;
          const [dx, dy] = [b.x - a.x, b.y - a.y];
          const reach = 1 - (radiusOf(to) + 4) / (Math.hypot(dx, dy) || 1);
          const isLit = from === selected || to === selected;
          const twins = edges.filter((one) => [from, to].includes(one.from) && [from, to].includes(one.to));
          const place = twins.findIndex((one) => one.from === from && one.relationType === relationType);
          return (
            <g key={`${from} ${relationType} ${to}`} class={isLit ? 'edge lit' : selected ? 'edge far' : 'edge'}>
              <line x1={a.x} y1={a.y} x2={a.x + dx * reach} y2={a.y + dy * reach} marker-end="url(#arrow)" />
              {(isLit || (!selected && edges.length <= MOST_LABELLED_EDGES && width > 500)) && (
                <text x={a.x + dx / 2} y={a.y + dy / 2 + 3 + place * 13}>
                  {shortened(relationType.replaceAll('_', ' '))}
                </text>
              )}
            </g>
          );
        })}
        {[...points.values()].map(({ name, x, y }) => (
          <a
            key={name}
            href={link('graph', name === selected ? '' : name)}
            class={`node ${colourOf(name)} ${isNear(name) ? '' : 'far'}`}
            aria-current={name === selected}
          >
            <title>{titleOf(name)}</title>
            <circle cx={x} cy={y} r={radiusOf(name)} />
            <text x={x} y={y + radiusOf(name) + 15}>
              {shortened(titleOf(name))}
            </text>
          </a>
        ))}
      </svg>
      {names.length < neighbours.size && (
        <small>
          {count(names.length)} of {count(neighbours.size)} are drawn. Choose one to see what is around it.
        </small>
      )}
    </>
  );
}

const NodeRow = ({ name, note }: { name: string; note: string }): VNode => (
  <Row href={link('graph', name)} mark={<i class={`mark ${colourOf(name)}`} />} title={titleOf(name)}>
    {note}
  </Row>
);

function Details({ name }: { name: string }): VNode {
  const [entity, record] = [byName.get(name), recordsById.get(name)];
  const related = relations.filter(({ from, to }) => from === name || to === name);
  return (
    <div class="stack">
      <Card title={record ? 'Record' : name} aside={entity?.entityType}>
        {record && <ItemRow item={record} />}
        {!record && (
          <div class="padded prose">
            <ul>
              {entity?.observations.map((text) => (
                <li key={text}>
                  <Inline text={text} />
                </li>
              ))}
            </ul>
            {!entity?.observations.length && <p class="muted">Nothing has been observed of it.</p>}
          </div>
        )}
      </Card>
      {related.length > 0 && (
        <Card title="Relations" aside={count(related.length)}>
          <Some of={related} first={20}>
            {({ from, to, relationType }) => {
              const verb = relationType.replaceAll('_', ' ');
              return <NodeRow name={from === name ? to : from} note={from === name ? `→ ${verb}` : `← ${verb}`} />;
            }}
          </Some>
        </Card>
      )}
    </div>
  );
}

export function GraphScreen({ id }: { id: string }): VNode {
  if (id && !neighbours.has(id)) return <Missing />;
  const size = `${plural(entities.length, 'entity', 'entities')} and ${plural(relations.length, 'relation')}.`;
  return (
    <>
      <Heading title="Graph" lead={neighbours.size > 0 ? size : 'The parts of the system, and how they are related.'} />
      {neighbours.size > 0 ? (
        <div class="columns">
          <section class="card">
            <header class="legend">
              {types.slice(0, 8).map((type, index) => (
                <span key={type} class={`agent ${hue(index + 1)}`}>
                  {type}
                </span>
              ))}
              {neighbours.size > byName.size && <span class="agent hue-none">record</span>}
            </header>
            <Measured class="graph">
              {(width, height) => <Drawing selected={id} width={width} height={height} />}
            </Measured>
          </section>
          {id ? (
            <Details key={id} name={id} />
          ) : (
            <Card title="Entities">
              <Some of={[...neighbours.keys()].flatMap((name) => byName.get(name) ?? [])} first={10}>
                {({ name, entityType, observations }) => (
                  <NodeRow name={name} note={`${entityType}, ${plural(observations.length, 'observation')}`} />
                )}
              </Some>
            </Card>
          )}
        </div>
      ) : (
        <div class="card">
          <Empty icon={Waypoints} title="No graph yet" run="mixai import server-memory">
            Agents add entities through the graph tools of the MCP server. You can also import a graph.
          </Empty>
        </div>
      )}
    </>
  );
}
