import {
  Activity,
  ChartColumn,
  FileText,
  GitBranch,
  Globe,
  LayoutDashboard,
  Lock,
  type LucideIcon,
  Moon,
  Waypoints,
} from 'lucide-preact';
import { render, type VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { view } from './data.ts';
import { count, moment } from './format.ts';
import { Inline } from './parts.tsx';
import { link, type Route, useRoute } from './route.ts';
import { GraphScreen } from './screens/graph.tsx';
import { Health, hasScore, scoreTone } from './screens/health.tsx';
import { Knowledge } from './screens/knowledge.tsx';
import { Missing } from './screens/missing.tsx';
import { Pages } from './screens/pages.tsx';
import { RecordScreen } from './screens/record.tsx';
import { SpendScreen } from './screens/spend.tsx';
import { Work } from './screens/work.tsx';
import { ConversationScreen, HandoffScreen, TaskScreen } from './screens/work-items.tsx';
import { Search } from './search.tsx';
import './styles/base.css';
import './styles/frame.css';
import './styles/parts.css';
import './styles/prose.css';
import './styles/drawings.css';

interface Section {
  name: string;
  icon: LucideIcon;
  size?: number;
  /** The link in the navigation leads to the first of these screens. */
  screens: Record<string, (props: Route & { route: Route }) => VNode>;
}

const SECTIONS: Section[] = [
  {
    name: 'Knowledge',
    icon: LayoutDashboard,
    size: view.records.filter(({ isCurrent }) => isCurrent).length,
    screens: { knowledge: Knowledge, record: RecordScreen },
  },
  { name: 'Pages', icon: FileText, size: view.pages.length, screens: { pages: Pages } },
  { name: 'Graph', icon: Waypoints, size: view.graph.entities.length, screens: { graph: GraphScreen } },
  {
    name: 'Work',
    icon: GitBranch,
    size: view.handoffs.length,
    screens: { work: Work, handoff: HandoffScreen, task: TaskScreen, conversation: ConversationScreen },
  },
  { name: 'Health', icon: Activity, screens: { health: Health } },
  ...(view.spend ? [{ name: 'Spend', icon: ChartColumn, screens: { spend: SpendScreen } }] : []),
];

const homeOf = ({ screens }: Section): string => link(Object.keys(screens)[0] ?? '');

function setTheme(theme: string | null): void {
  if (theme) document.documentElement.dataset.theme = theme;
}

function toggleTheme(): void {
  const isDark = (document.documentElement.dataset.theme ?? systemTheme()) === 'dark';
  const theme = isDark ? 'light' : 'dark';
  setTheme(theme);
  unlessDenied(() => localStorage.setItem('mixai-theme', theme));
}

const systemTheme = (): string => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');

/** A browser may deny a page its storage. The theme then lasts until a reload. */
function unlessDenied(use: () => void): void {
  try {
    use();
  } catch {}
}

function focusRow(step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>('main :is(.row, .step > a, .contents a, .finding a.path)')];
  const at = rows.indexOf(document.activeElement as HTMLElement);
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey, target } = event;
  const isPlain = !ctrlKey && !metaKey && !altKey && !(target instanceof HTMLInputElement);
  const section = SECTIONS[Number(key) - 1];
  if ((isPlain && key === '/') || ((ctrlKey || metaKey) && key === 'k')) document.getElementById('search')?.focus();
  else if (isPlain && section) location.hash = homeOf(section);
  else if (isPlain && (key === 'j' || key === 'k')) focusRow(key === 'j' ? 1 : -1);
  else return;
  event.preventDefault();
}

/** Does what a browser does on a new page: names it, and moves the view and the keyboard's focus to its start. */
function arrive({ screen, id }: Route, isFirst: boolean): void {
  document.title = `${document.querySelector('h1')?.textContent} · ${view.name}`;
  const target = screen === 'health' && id ? document.getElementById(id) : null;
  document.querySelector('.targeted')?.classList.remove('targeted');
  target?.classList.add('targeted');
  // The browser itself restores the scroll position of a history entry that was visited before.
  if (target) target.scrollIntoView({ block: 'center' });
  else if (!history.state) scrollTo(0, 0);
  history.replaceState('seen', '');
  if (!isFirst && document.activeElement === document.body)
    document.querySelector('main')?.focus({ preventScroll: true });
}

const Sidebar = ({ current }: { current?: Section }): VNode => (
  <aside class="sidebar">
    <a class="project" href={link('knowledge')}>
      <i aria-hidden="true">{[...view.name][0]}</i>
      <b>{view.name}</b>
      <small>{[view.branch, view.commit].filter(Boolean).join(' · ')}</small>
    </a>
    <nav aria-label="Sections">
      {SECTIONS.map((section) => (
        <a key={section.name} href={homeOf(section)} aria-current={section === current && 'page'}>
          <section.icon />
          <span>{section.name}</span>
          {!!section.size && <small>{count(section.size)}</small>}
          {section.name === 'Health' && hasScore && <small class={`badge ${scoreTone}`}>{view.health.score}</small>}
        </a>
      ))}
    </nav>
    <p class="keys">
      <span>
        <kbd>1</kbd>–<kbd>{SECTIONS.length}</kbd> sections
      </span>
      <span>
        <kbd>j</kbd> <kbd>k</kbd> rows
      </span>
    </p>
  </aside>
);

let hasArrived = false;

function App(): VNode {
  const route = useRoute();
  const section = SECTIONS.find(({ screens }) => Object.hasOwn(screens, route.screen));
  const Screen = section?.screens[route.screen] ?? Missing;
  useLayoutEffect(() => {
    arrive(route, !hasArrived);
    hasArrived = true;
  }, [route.screen, route.id, route.show]);
  return (
    <>
      <Sidebar current={section} />
      <header class="topbar">
        <Search />
        <span
          class="audience"
          title={view.isShared ? 'It holds only what is committed' : 'It holds text that is not in git'}
        >
          {view.isShared ? <Globe /> : <Lock />} {view.isShared ? 'Shared' : 'Private'}
        </span>
        <button type="button" onClick={toggleTheme} aria-label="Light or dark" title="Light or dark">
          <Moon />
        </button>
      </header>
      <main tabIndex={-1}>
        {view.leftOut.length > 0 && (
          <p class="notice" role="note">
            <b>Left out, to keep this page fast.</b> <Inline text={view.leftOut.join(' ').replaceAll('"', '`')} />
          </p>
        )}
        <Screen {...route} route={route} />
      </main>
      <footer>Built by mixai view on {moment(view.builtAt)}. Run it again for what has changed since.</footer>
    </>
  );
}

unlessDenied(() => setTheme(localStorage.getItem('mixai-theme')));
addEventListener('keydown', onKey);
render(<App />, document.getElementById('app') as HTMLElement);
