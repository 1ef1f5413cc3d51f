import { FileText } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Item } from '../../model.ts';
import { view } from '../data.ts';
import { Markdown } from '../markdown.tsx';
import { Badges, Card, Empty, Heading, Inline, Some } from '../parts.tsx';
import { itemLink } from '../route.ts';
import { FindingCard, findingsAbout } from './finding.tsx';
import { Missing } from './missing.tsx';

const GROUPS = ['Start', 'Context', 'Patterns', 'Agent instructions', 'Digests'] as const;

function groupOf({ type, id }: Item): (typeof GROUPS)[number] {
  if (type !== 'page') return type === 'digest' ? 'Digests' : 'Agent instructions';
  return /\/patterns\//.test(id) ? 'Patterns' : /\/context\//.test(id) ? 'Context' : 'Start';
}

export function Pages({ id }: { id: string }): VNode {
  const router = view.pages.find((one) => one.id.endsWith('/ROUTER.md'));
  const page = id ? view.pages.find((one) => one.id === id) : (router ?? view.pages[0]);
  if (id && !page) return <Missing />;
  const findings = page ? findingsAbout(page.id) : [];
  return (
    <>
      <Heading title="Pages" lead="What agents read before they start." />
      {page ? (
        <div class="reader">
          <div class="stack">
            <article class="card document">
              <div class="meta">
                <span class="path">{page.path}</span>
                <Badges item={page} />
              </div>
              {page.type !== 'instructions' && (
                <h2 class="document-title">
                  <Inline text={page.title} />
                </h2>
              )}
              <Markdown text={page.body} path={page.path} />{' '}
            </article>
            {findings.length > 0 && (
              <Card title="Needs attention">
                <Some key={page.id} of={findings} first={10}>
                  {(finding) => <FindingCard finding={finding} about={page.id} />}
                </Some>
              </Card>
            )}
          </div>
          <nav class="contents" aria-label="Pages">
            {GROUPS.map((group) => {
              const pages = view.pages.filter((one) => groupOf(one) === group);
              return (
                pages.length > 0 && (
                  <div key={group}>
                    <h2>{group}</h2>
                    {pages.map((one) => (
                      <a key={one.id} href={itemLink(one)} aria-current={one === page} title={one.id}>
                        <span>{one.title}</span>
                        {one.troubles.length > 0 && <i role="img" aria-label="stale" class="mark page stale" />}
                      </a>
                    ))}
                  </div>
                )
              );
            })}
          </nav>
        </div>
      ) : (
        <div class="card">
          <Empty icon={FileText} title="No pages yet" run="mixai setup">
            Setup reads the code, and writes the first pages: its layout, commands and conventions.
          </Empty>
        </div>
      )}
    </>
  );
}
