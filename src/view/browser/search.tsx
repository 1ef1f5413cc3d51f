import { Search as SearchIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Finder, type Hit } from './finder.ts';

const BEFORE_MATCH = 40;
const EXCERPT_CHARS = 160;

/** A term holds only letters and digits, so it needs no escaping. */
const patternOf = ({ terms }: Hit): RegExp =>
  new RegExp(`(${terms.toSorted((a, b) => b.length - a.length).join('|')})`, 'i');

const Marked = ({ text, hit }: { text: string; hit: Hit }): VNode => (
  <>
    {text
      .replace(/[`*]|^(?:#+|>|-(?: \[.\])?) /gm, '')
      .split(patternOf(hit))
      .map((part, index) => (index % 2 ? <mark key={part}>{part}</mark> : part))}
  </>
);

function excerptOf(hit: Hit): string {
  const start = hit.text.lastIndexOf(' ', hit.text.search(patternOf(hit)) - BEFORE_MATCH) + 1;
  return `${start > 0 ? '…' : ''}${hit.text.slice(start, start + EXCERPT_CHARS)}`;
}

export function Search(): VNode {
  const [query, setQuery] = useState('');
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  const [progress, setProgress] = useState(0);
  const finder = useRef<Finder | undefined>(undefined);
  const hits = useMemo(() => {
    if (!query.trim()) return [];
    finder.current ??= new Finder(() => setProgress((step) => step + 1));
    return finder.current.find(query);
  }, [query, progress]);
  const isShown = isOpen && query.trim() !== '';
  useLayoutEffect(() => {
    document.getElementById(`hit-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active]);

  const leave = (): void => {
    setQuery('');
    document.querySelector('main')?.focus({ preventScroll: true });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const hit = hits[active];
    if (event.isComposing) return;
    if (step && hits.length > 0) setActive((active + step + hits.length) % hits.length);
    else if (event.key === 'Escape') leave();
    else if (event.key === 'Enter' && hit) {
      location.hash = hit.href;
      leave();
    } else return;
    event.preventDefault();
  };
  return (
    <search class="search">
      <SearchIcon />
      <input
        id="search"
        role="combobox"
        aria-label="Search"
        aria-autocomplete="list"
        aria-expanded={isShown && hits.length > 0}
        aria-controls="hits"
        aria-activedescendant={isShown && hits[active] ? `hit-${active}` : undefined}
        placeholder="Search everything"
        autocomplete="off"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget }) => {
          setQuery(currentTarget.value);
          setActive(0);
        }}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <kbd>/</kbd>
      <div class="hits" hidden={!isShown}>
        <div id="hits" role="listbox" aria-label="Results" aria-busy={finder.current?.isComplete === false}>
          {hits.map((hit, index) => (
            <a
              key={hit.href}
              id={`hit-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              href={hit.href}
              // The field would lose the focus, and close the list, before the click.
              onMouseDown={(event) => event.preventDefault()}
              onClick={leave}
            >
              <span class="row-title">
                <Marked text={hit.title} hit={hit} />
              </span>
              <span class="badge">{hit.kind}</span>
              <small>
                <Marked text={excerptOf(hit)} hit={hit} />
              </small>
            </a>
          ))}
        </div>
        <p role="status">
          {finder.current?.isComplete === false
            ? 'Searching…'
            : isShown && hits.length === 0 && 'Nothing on this page matches.'}
        </p>
      </div>
    </search>
  );
}
