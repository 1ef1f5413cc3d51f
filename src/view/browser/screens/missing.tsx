import { SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { Empty, Heading } from '../parts.tsx';

export const Missing = (): VNode => (
  <>
    <Heading title="Not on this page" />
    <div class="card">
      <Empty icon={SearchX} title="The link leads to nothing here" run="mixai view">
        It may be private, removed, or newer than this page. Search for it, or build the page again.
      </Empty>
    </div>
  </>
);
