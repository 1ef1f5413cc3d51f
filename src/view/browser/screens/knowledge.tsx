import { FolderTree, Lightbulb } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Item } from '../../model.ts';
import { areasOf, parentOf, pathsUpFrom } from '../areas.ts';
import { isRecord, KINDS, kindOf, TROUBLES, view } from '../data.ts';
import { capitalized, count, plural } from '../format.ts';
import { Card, Empty, Heading, ItemRow, Some, TROUBLE_ICONS } from '../parts.tsx';
import { link, type Route } from '../route.ts';
import { Marks, TreeMap } from './map.tsx';

/** This stands for the records that name no code. */
const NOWHERE = '.';

const everything = [...view.records, ...view.pages.filter(({ places }) => places.length > 0)];
const areas = areasOf(view.tree, everything);
/** A page cites dozens of files, and its marks would bury the records'. */
const areasOfRecords = view.records.length > 0 ? areasOf(view.tree, view.records) : areas;
const unplaced = everything.filter(({ places }) => places.length === 0);

const isCurrent = (item: Item): boolean => !isRecord(item) || item.isCurrent;

const urgencyOf = ({ troubles: [worst] }: Item): number => (worst ? TROUBLES.length - TROUBLES.indexOf(worst) : 0);

function filterFor(show: string): (item: Item) => boolean {
  if (show === 'retired') return (item) => !isCurrent(item);
  return (item) => isCurrent(item) && (!show || kindOf(item) === show || item.troubles.some((one) => one === show));
}

/** The items about an area, then the rules of the folders that contain it. */
function itemsOf(path: string): Item[] {
  if (path === '') return everything;
  if (path === NOWHERE) return unplaced;
  const around = pathsUpFrom(parentOf(path)).flatMap((folder) => areas.get(folder)?.own ?? []);
  return [...new Set([...(areas.get(path)?.items ?? []), ...around.filter((item) => kindOf(item) === 'rule')])];
}

/** The filters are the map's legend too. */
function Filters({ route: { id, show }, items }: { route: Route; items: Item[] }): VNode {
  const chip = (filter: string, name: string, sign?: VNode): VNode | false => {
    const found = items.filter(filterFor(filter)).length;
    return (
      (found > 0 || filter === show) && (
        <a key={filter} class="chip" href={link('knowledge', id, filter)} aria-current={filter === show}>
          {sign} {name} <b>{count(found)}</b>
        </a>
      )
    );
  };
  return (
    <nav class="chips" aria-label="Filter">
      {chip('', 'All')}
      {KINDS.map((kind) => chip(kind, `${capitalized(kind)}s`, <i class={`mark ${kind}`} />))}
      {TROUBLES.map((trouble) => {
        const Icon = TROUBLE_ICONS[trouble];
        return chip(trouble, capitalized(trouble), <Icon class={trouble} />);
      })}
      {chip('retired', 'Retired')}
    </nav>
  );
}

export function Knowledge({ route }: { route: Route }): VNode {
  const { id, show } = route;
  const isShown = filterFor(show);
  const here = itemsOf(id);
  const listed = here.filter(isShown).sort((a, b) => urgencyOf(b) - urgencyOf(a));
  const folder = pathsUpFrom(id)
    .map((path) => (show === 'page' || show === 'stale' ? areas : areasOfRecords).get(path))
    .find((area) => area?.children.length);
  const trail = pathsUpFrom(areas.has(id) ? id : '').reverse();
  const loose = unplaced.filter(isShown);
  return (
    <>
      <Heading title="Knowledge" lead="What the project knows, by area of the code." />
      {everything.length > 0 && <Filters route={route} items={here} />}
      <div class="atlas">
        <section class="card">
          <header>
            <nav class="trail" aria-label="Area">
              {trail.map((path) => (
                <a key={path} href={link('knowledge', path, show)} aria-current={path === trail.at(-1)}>
                  {areas.get(path)?.name || view.name}
                </a>
              ))}
            </nav>
            <span class="muted">{plural(folder?.files ?? 0, 'file')}</span>
          </header>
          {folder ? (
            <TreeMap folder={folder} selected={id} show={show} isShown={isShown} />
          ) : (
            <Empty icon={FolderTree} title="No code yet">
              The map appears once the project has files.
            </Empty>
          )}
          {loose.length > 0 && !folder?.path && (
            <a class="loose" href={link('knowledge', NOWHERE, show)} aria-current={id === NOWHERE}>
              Whole project <Marks items={loose} room={14} />
            </a>
          )}
        </section>
        <Card title={id === NOWHERE ? 'Whole project' : id || 'Everything'} aside={plural(listed.length, 'item')}>
          <Some key={id + show} of={listed} first={40}>
            {(item) => <ItemRow key={item.id} item={item} />}
          </Some>
          {(listed.length === 0 || view.records.length === 0) && (
            <Empty
              icon={Lightbulb}
              title={view.records.length > 0 ? 'Nothing is known here' : 'Nothing is remembered yet'}
              run='mixai remember "What we decided, and why" --type decision --file PATH'
            >
              Save a decision, a rule or a gotcha with the file that it is about. Every agent can then find it.
            </Empty>
          )}
        </Card>
      </div>
    </>
  );
}
