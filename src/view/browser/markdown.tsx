import type { Definition, Nodes, Root, Table } from 'mdast';
import { type ComponentChildren, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { itemAt } from './data.ts';
import { decoded, itemLink } from './route.ts';

const parser = remark().use(remarkGfm);

/** remark takes seconds for a paragraph of nested emphasis or brackets, and for deeply nested lists. */
const isTooTangled = (text: string): boolean =>
  /^(?:[ \t]*(?:[-*+>]|\d+[.)])[ \t]?){30}[ \t]*[^-*+>\s]|^ {200}/m.test(text) ||
  text.split(/\n\s*(?:\n|(?=[-*|] |\d+\. ))/).some((block) => (block.match(/[*[]|\b_|~/g)?.length ?? 0) > 1000);

const TAGS: Partial<Record<Nodes['type'], string>> = {
  paragraph: 'p',
  emphasis: 'em',
  strong: 'strong',
  delete: 'del',
  blockquote: 'blockquote',
  thematicBreak: 'hr',
  break: 'br',
};

interface Context {
  /** The file that relative links start from. */
  path: string;
  definitions: Definition[];
  /** What to add to a heading's depth, so that the topmost is a second-level one. */
  shift: number;
}

/** Only links to the web or to an item of this page are clickable. Any other link is shown as its text. */
function anchor(url: string, children: ComponentChildren, { path }: Context): VNode {
  if (/^(?:https?:\/\/|mailto:)/i.test(url))
    return (
      <a href={url} title={url} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  const base = `file:///${path.split('/').map(encodeURIComponent).join('/')}`;
  const target = !url.startsWith('#') && URL.canParse(url, base) && decoded(new URL(url, base).pathname.slice(1));
  const item = target ? itemAt(target) : undefined;
  return item ? <a href={itemLink(item)}>{children}</a> : <span title={url}>{children}</span>;
}

function table({ children: [head, ...rows], align }: Table, context: Context): VNode {
  const cells = (row: typeof head, tag: 'th' | 'td'): ComponentChildren =>
    row?.children.map((cell, index) => h(tag, { class: align?.[index] ?? undefined }, draw(cell, context)));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A box that scrolls must take the keyboard's focus.
    <div class="scrolls" tabIndex={0}>
      <table>
        <thead>
          <tr>{cells(head, 'th')}</tr>
        </thead>
        <tbody>{rows.map((row) => h('tr', null, cells(row, 'td')))}</tbody>
      </table>
    </div>
  );
}

/** Builds elements from a fixed list. HTML in the text stays text, and an image is only named. */
function draw(node: Nodes, context: Context): ComponentChildren {
  if (node.type === 'table') return table(node, context);
  const children = 'children' in node ? node.children.map((child) => draw(child, context)) : undefined;
  switch (node.type) {
    case 'heading':
      return h(`h${Math.min(6, node.depth + context.shift)}`, null, children);
    case 'list':
      return node.ordered ? <ol start={node.start ?? 1}>{children}</ol> : <ul>{children}</ul>;
    case 'listItem':
      return typeof node.checked === 'boolean' ? (
        <li class="check">
          <span role="img" class={node.checked ? 'box done' : 'box'} aria-label={node.checked ? 'Done' : 'To do'} />
          {children}
        </li>
      ) : (
        <li>{children}</li>
      );
    case 'code':
      return <pre>{node.value}</pre>;
    case 'inlineCode':
      return <code>{node.value}</code>;
    case 'link':
      return anchor(node.url, children, context);
    case 'linkReference': {
      const definition = context.definitions.find((one) => one.identifier === node.identifier);
      return anchor(definition?.url ?? '#', children, context);
    }
    case 'image':
    case 'imageReference':
      return <span class="muted">[image{node.alt && `: ${node.alt}`}]</span>;
    case 'footnoteReference':
      return <sup>{node.identifier}</sup>;
    case 'footnoteDefinition':
      return [<sup key="label">{node.identifier}</sup>, children];
    case 'html':
      // An agent reads a comment, so a reviewer should see it. Only mixai's own markers are dropped.
      return /^<!-- ?\/?mixai[\w :=-]{0,60}-->$/.test(node.value) ? null : <span class="html">{node.value}</span>;
    default: {
      const tag = TAGS[node.type];
      return tag ? h(tag, null, children) : 'value' in node ? node.value : children;
    }
  }
}

function drawText(text: string, path: string): ComponentChildren {
  if (isTooTangled(text)) return <pre>{text}</pre>;
  const root: Root = parser.parse(text);
  const definitions = root.children.filter((node) => node.type === 'definition');
  const depths = root.children.flatMap((node) => (node.type === 'heading' ? node.depth : []));
  return draw(root, { path, definitions, shift: 2 - Math.min(2, ...depths) });
}

export function Markdown({ text, path = '' }: { text: string; path?: string }): VNode {
  return <div class="prose">{useMemo(() => drawText(text, path), [text, path])}</div>;
}
