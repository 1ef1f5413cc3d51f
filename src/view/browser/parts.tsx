import { ArrowLeft, Check, Copy, GitBranch, History, type LucideIcon, OctagonX, Split } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Item, Trouble } from '../model.ts';
import { agentColour, agentName, isRecord, kindOf } from './data.ts';
import { ago, capitalized, count, moment } from './format.ts';
import { itemLink, link } from './route.ts';

interface Parent {
  children?: ComponentChildren;
}

export const Heading = ({ title, lead, children }: Parent & { title: string; lead?: string }): VNode => (
  <header class="heading">
    <div>
      <h1>{title}</h1>
      {lead && <p>{lead}</p>}
    </div>
    {children}
  </header>
);

export const Back = ({ href, children }: Parent & { href: string }): VNode => (
  <a class="back" href={href}>
    <ArrowLeft /> {children}
  </a>
);

export const Card = ({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode => (
  <section class="card">
    <header>
      <h2>{title}</h2>
      {aside !== undefined && <span class="muted">{aside}</span>}
    </header>
    {children}
  </section>
);

interface DetailProps extends Parent {
  back: VNode;
  title: string;
  /** The line above the title. */
  about: ComponentChildren;
  side: ComponentChildren;
}

/** The screen of one record, handoff, task or conversation. */
export const Detail = ({ back, title, about, side, children }: DetailProps): VNode => (
  <>
    {back}
    <header class="title">
      <div class="meta">{about}</div>
      <h1>
        <Inline text={title} />
      </h1>
    </header>
    <div class="columns">
      <div class="stack">{children}</div>
      <div class="stack">{side}</div>
    </div>
  </>
);

/** A link in a list. Its children are the line under its title. */
export const Row = (props: Parent & { href: string; mark?: VNode; title: ComponentChildren }): VNode => (
  <a class="row" href={props.href}>
    {props.mark}
    <span class="row-text">
      <span class="row-title">{props.title}</span>
      <span class="meta">{props.children}</span>
    </span>
  </a>
);

/** Facts about one thing, leaving out those that are unknown. */
export const Facts = ({ rows }: { rows: Record<string, ComponentChildren> }): VNode => (
  <dl class="facts">
    {Object.entries(rows).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Figures = ({ of }: { of: Record<string, string> }): VNode => (
  <dl class="figures">
    {Object.entries(of).map(([name, figure]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{figure}</dd>
      </div>
    ))}
  </dl>
);

/** A line to paste into a shell. Ids come from file names, so one that a shell could misread gets no command. */
export function Command({ run, ids = [] }: { run: string; ids?: string[] }): VNode | null {
  const [isCopied, setCopied] = useState(false);
  const code = useRef<HTMLElement>(null);
  if (!ids.every((id) => /^[\p{L}\p{N}_.][\p{L}\p{N}\p{M}_./-]*$/u.test(id))) return null;
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(run);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      // A page that is served without TLS has no clipboard.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  };
  return (
    <div class="command">
      <code ref={code}>
        {run.split(/( )/).map((word) => (word.startsWith('--') ? <span key={word}>{word}</span> : word))}
      </code>
      <button type="button" onClick={copy} title="Copy" aria-label={isCopied ? 'Copied' : `Copy ${run}`}>
        {isCopied ? <Check /> : <Copy />}
      </button>
    </div>
  );
}

/** A command under the words that say what it is for. */
export const Action = ({ label, run, ids }: { label: string; run: string; ids?: string[] }): VNode => (
  <div class="actions">
    <span>{label}</span>
    <Command run={run} ids={ids} />
  </div>
);

export const Empty = (props: Parent & { icon: LucideIcon; title: string; run?: string }): VNode => (
  <div class="empty">
    <props.icon />
    <strong>{props.title}</strong>
    <p>{props.children}</p>
    {props.run && <Command run={props.run} />}
  </div>
);

export const When = ({ date }: { date: string }): VNode => (
  <time dateTime={date} title={moment(date)}>
    {ago(date)}
  </time>
);

export const Agent = ({ id }: { id?: string }): VNode => (
  <span class={`agent ${agentColour(id)}`}>{agentName(id)}</span>
);

export const BranchName = ({ name }: { name: string }): VNode => (
  <span class="branch">
    <GitBranch /> <span>{name || 'no branch'}</span>
  </span>
);

/** A mark's shape shows the item's kind, and its colour the worst trouble, if there is one. */
export const Mark = ({ item }: { item: Item }): VNode => <i class={`mark ${kindOf(item)} ${item.troubles[0] ?? ''}`} />;

export const TROUBLE_ICONS: Record<Trouble, LucideIcon> = { broken: OctagonX, contradicted: Split, stale: History };

export function Badges({ item }: { item: Item }): VNode {
  const record = isRecord(item) ? item : undefined;
  return (
    <>
      {item.troubles.map((trouble) => {
        const Icon = TROUBLE_ICONS[trouble];
        return (
          <span key={trouble} class={`badge ${trouble}`}>
            <Icon /> {capitalized(trouble)}
          </span>
        );
      })}
      {record?.supersededBy && <span class="badge">Superseded</span>}
      {record?.status && !record.supersededBy && record.status !== 'accepted' && (
        <span class="badge">{capitalized(record.status)}</span>
      )}
      {record?.place === 'local' && <span class="badge">Private</span>}
      {record?.place === 'personal' && <span class="badge">Personal</span>}
    </>
  );
}

/** A title is one line of markdown, in which only code spans matter. */
export const Inline = ({ text }: { text: string }): VNode => (
  <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>
);

export const ItemRow = ({ item }: { item: Item }): VNode => (
  <Row href={itemLink(item)} mark={<Mark item={item} />} title={<Inline text={item.title} />}>
    <span>{capitalized(item.type)}</span>
    {item.places[0] && <span class="path">{isRecord(item) ? item.places[0] : item.id}</span>}
    {item.date && <When date={item.date} />}
    <Badges item={item} />
  </Row>
);

export const PlaceLink = ({ text, place }: { text: string; place?: string }): VNode =>
  place ? (
    <a class="path" href={link('knowledge', place)}>
      {text}
    </a>
  ) : (
    <span class="path">{text}</span>
  );

/** Draws the first of a long list, and more on request. */
export function Some<T>({ of, first, children }: { of: T[]; first: number; children(item: T): VNode }): VNode {
  const [shown, setShown] = useState(of.length <= first + 1 ? of.length : first);
  return (
    <>
      {of.slice(0, shown).map(children)}
      {of.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown + Math.max(50, shown))}>
          Show more ({count(of.length - shown)} left)
        </button>
      )}
    </>
  );
}

/** Gives a drawing the size of its box, so that its text is never scaled. */
export function Measured(props: { class: string; children(width: number, height: number): ComponentChildren }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState<[number, number]>([0, 0]);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = (): void => setSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} class={props.class}>
      {width > 0 && props.children(width, height)}
    </div>
  );
}
