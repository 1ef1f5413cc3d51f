// An invented shop with every kind of memory, as three weeks of work would leave it. The README's picture is of it.
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';

const HOUR = 3_600_000;
const hoursAgo = (hours) => new Date(Date.now() - hours * HOUR).toISOString().replace(/\.\d+/, '');

const CODE = {
  'src/cart': 'cart totals discounts coupons storage',
  'src/checkout': 'session address shipping tax confirm',
  'src/payments': 'charge refunds webhooks retry ledger',
  'src/catalog': 'products search prices images stock variants',
  'src/auth': 'login tokens passwords',
  'src/db': 'pool schema',
  'src/db/migrations': '001 002 003 004 005 006 007 008',
  'web/components': 'Button Price Gallery Header Footer Field Dialog Table Toast',
  'web/pages': 'home product basket account orders',
  jobs: 'invoices emails cleanup',
  test: 'cart tax charge refunds search login stock',
  scripts: 'seed release',
};

// The id, the type, days ago, the files, the title, the reason, and more front matter.
const RECORDS = `
floats | decision | 60 | src/cart/totals.js | Prices are floats, rounded for display | It is what the first supplier's feed gave us.
cents | decision | 21 | src/cart/totals.js src/catalog/prices.js | Money is integer cents, everywhere | Floats lost a cent on about one order in 400, and the ledger no longer matched the bank. Convert at the edge with \`toCents\`, and **never** divide before summing.\\n\\nWe turned down a decimal library: it doubled the size of the web bundle. See [the conventions](../context/conventions.md). | supersedes: floats\\nby: claude\\ntags: [money]
gateway | constraint | 18 | | Call the payment provider only through \`charge\` | It adds the idempotency key. Without one, a retry charges the customer twice. | applies: src/**\\nexcept: src/payments/**\\nforbid: fetch(\\nby: codex
no-logs | constraint | 30 | | Never log a card number or an address | Logs are kept for a year, and support can read them. | applies: src/payments/**\\nforbid: console.log(
migrations | constraint | 40 | | Migrations only go forward | A rollback once dropped a column that the old release still read. | applies: src/db/migrations/**
tokens-css | preference | 12 | | Components take colours from the theme | Partners restyle the shop. | applies: web/components/**
page-50 | decision | 25 | src/catalog/search.js | The search page size is 50 | It fills a large screen.
page-24 | decision | 3 | src/catalog/search.js | The search page size is 24 | It divides into two, three and four columns. | by: gemini
queue | decision | 15 | jobs/emails.js | Emails go through the job queue | Checkout must not wait for the mail server. They are sent by \`jobs/mailer.js\`.
argon | decision | 45 | src/auth/passwords.js | Hash passwords with argon2id | bcrypt ignores everything past 72 bytes.
sessions | trade-off | 33 | src/auth/tokens.js src/auth/login.js | Sessions live in Postgres, not in tokens | One more query a request, but signing out works at once.
stacking | decision | 6 | src/cart/discounts.js src/cart/coupons.js | Discounts do not stack: the best one wins | Finance cannot forecast stacked codes. | by: claude
reserve | decision | 9 | src/catalog/stock.js src/checkout/session.js | Stock is reserved for 15 minutes at checkout | Long enough for a bank's second factor.
append | decision | 27 | src/payments/ledger.js | The ledger is append-only | A refund is a new entry, so audits can replay it.
twice | gotcha | 8 | src/payments/webhooks.js | Webhooks arrive twice, and out of order | Store the event's id first, and read the payment's state from the provider. | by: codex
tax | gotcha | 2 | src/checkout/tax.js | Tax is rounded per line, not per order | The invoice shows each line, and their sum must be the total. | by: claude
safari | gotcha | 14 | src/cart/storage.js | Safari empties a guest's cart after seven days | It caps what a script may store.
pool | risk | 20 | src/db/pool.js | A long job can drain the connection pool | Give jobs a pool of their own before the sales.
partial | problem-solution | 5 | src/payments/refunds.js | Partial refunds failed when a coupon was used | The discount is now spread over the lines first.
backoff | how-it-works | 11 | src/payments/retry.js | A failed charge is tried three times | After one, six and 24 hours.
zones | gotcha | 17 | src/checkout/shipping.js | The Canary Islands are outside the VAT area | Shipping there is an export.
locale | note | 4 | web/components/Price.js | \`Price\` formats by the shopper's locale | Pass it cents.
basket | discovery | 7 | web/pages/basket.js | The basket page renders twice on a slow network | Stock arrives after the prices.
fridays | preference | 35 | | We do not release on Fridays | Nobody is on call at the weekend.`;

// The branch, hours ago, the agent, how it ended, and the title.
const HANDOFFS = `
partial-refunds | 2 | codex | completed | Spread a coupon over the refunded lines
partial-refunds | 9 | claude | usage_limit | Refund part of an order
partial-refunds | 31 | gemini | completed | Find why refunds are a cent short
partial-refunds | 52 | claude | usage_limit | Add refunds to the ledger
search-filters | 20 | gemini | interrupted | Filter search results by size and colour
search-filters | 75 | codex | usage_limit | Index product variants
search-filters | 110 | claude | completed | Plan the search filters
gift-cards | 130 | claude | completed | Redeem a gift card at checkout
gift-cards | 170 | codex | completed | Issue gift cards
gift-cards | 200 | claude | usage_limit | Store gift card balances
main | 95 | cursor | completed | Upgrade the database driver
main | 230 | claude | completed | Move prices to integer cents`;

const rowsOf = (table) =>
  table
    .trim()
    .split('\n')
    .map((row) => row.split('|').map((cell) => cell.trim().replaceAll('\\n', '\n')));
const page = (fields, text) => `---\n${fields.filter(Boolean).join('\n')}\n---\n${text}\n`;

function recordFiles() {
  return rowsOf(RECORDS).map(([id, type, days, files, title, reason, more]) => [
    `.mixai/${/decision|trade-off|constraint|preference/.test(type) ? 'decisions' : 'notes'}/${id}.md`,
    page(
      [`type: ${type}`, `date: ${hoursAgo(days * 24)}`, files && `files: [${files.split(' ')}]`, more],
      `# ${title}\n\n${reason}`,
    ),
  ]);
}

const handoffText = (title) => `# ${title}

## Objective

> ${title}. Keep the ledger balanced, and add a test for an order with a coupon.

## Standing instructions

- "We always use integer cents."

## Next steps

- [x] Read how \`totals\` applies a discount
- [ ] Make \`npm test\` pass: the second line is a cent short

## Tests and builds

\`\`\`
not ok 3 - gives the remainder to the last line
  expected: 1267
  actual:   1266
\`\`\``;

function handoffFiles() {
  return rowsOf(HANDOFFS).map(([branch, hours, by, ending, title], index) => {
    const fields = [`date: ${hoursAgo(hours)}`, `by: ${by}`, `branch: ${branch}`, `ended_by: ${ending}`];
    const folder = branch === 'gift-cards' ? '.mixai' : '.git/mixai';
    const reset = ending === 'usage_limit' && `resets_at: ${hoursAgo(hours - 3)}`;
    const id = `${hoursAgo(hours).slice(0, 10)}-work-h${index}`;
    return [`${folder}/handoffs/${id}/HANDOFF.md`, page([...fields, reset], handoffText(title))];
  });
}

const PAGES = {
  'AGENTS.md': '# Harbor\n\nRead `.mixai/ROUTER.md` first. Run `npm test` before you commit.\n',
  '.mixai/ROUTER.md': `# Where to start

Harbor is an online shop. Load only the page that the task needs.

| Task | Read |
| --- | --- |
| Changing how an order flows | [Architecture](context/architecture.md) |
| Writing any code | [Conventions](context/conventions.md) |
`,
  '.mixai/context/architecture.md': `# Architecture

An order moves through three parts.

1. The cart, in \`src/cart/cart.js\`, holds the lines.
2. Checkout adds VAT in \`src/checkout/vat.js\`.
3. \`src/payments/charge.js\` takes the money, and writes the ledger.

## Jobs

Anything slower than 200 ms is a job.
`,
  '.mixai/context/conventions.md': '# Conventions\n\n- Money is integer cents.\n- Dates are UTC.\n',
};

const ENTITIES = {
  service: 'Cart Checkout Payments Catalog Search Mailer',
  database: 'Postgres Ledger',
  vendor: 'Bank Carrier',
  team: 'Finance',
};
const RELATIONS = `Checkout reads Cart, Checkout calls Payments, Checkout calls Carrier, Checkout notifies Mailer, Cart reads Catalog,
  Search indexes Catalog, Catalog uses Postgres, Cart uses Postgres, Payments writes Ledger, Payments calls Bank,
  Finance audits Ledger, append decides Ledger`;

function graphLines() {
  const entities = Object.entries(ENTITIES).flatMap(([entityType, names]) =>
    names.split(' ').map((name) => ({
      type: 'entity',
      name,
      entityType,
      observations: [`${name} is watched by the on-call engineer`],
    })),
  );
  const relations = RELATIONS.split(/,\s+/).map((words) => words.split(' '));
  return [...entities, ...relations.map(([from, relationType, to]) => ({ type: 'relation', from, to, relationType }))];
}

/** Moves a transcript's rows to that many hours ago. */
function dated(transcript, hours) {
  for (const row of transcript.rows) row.timestamp = hoursAgo(hours);
  return transcript;
}

function addConversations(workspace) {
  for (const [index, [branch, hours, by, , title]] of rowsOf(HANDOFFS).reverse().entries()) {
    const size = 1 + ((index * 7) % 5);
    if (by === 'claude') {
      const talk = new ClaudeTranscript(workspace).user(title).says('Done.');
      const usage = { input_tokens: 9e4 * size, output_tokens: 6e4 * size, cache_read_input_tokens: 3e6 * size };
      const model = index === 0 ? 'house-model' : index % 2 ? 'claude-sonnet-4-5' : 'claude-opus-4-5';
      Object.assign(talk.rows[1].message, { id: `msg_${index}`, model, usage });
      for (const row of talk.rows) row.gitBranch = branch;
      dated(talk, hours).save();
    } else {
      const talk = new CodexTranscript(workspace, { meta: { git: { branch } } }).user(title);
      const usage = { input_tokens: 4e6 * size, cached_input_tokens: 3.6e6 * size, output_tokens: 1e5 * size };
      talk.row('token_usage_record', { response_id: `r${index}`, model: 'gpt-5-codex', usage });
      talk.event('token_count', { rate_limits: { primary: { used_percent: 62, resets_at: 4102444800 } } });
      dated(talk.says('Done.'), hours).save();
    }
  }
}

export function buildShop(workspace) {
  const source = (name) => `export function ${name.replace(/^\d/, 'step')}() {\n  return '${name}';\n}\n`;
  const code = Object.entries(CODE).flatMap(([folder, names]) =>
    names
      .split(' ')
      .map((name) => [`${folder}/${name.replace(/^tax$/, folder === 'test' ? 'tax' : 'vat')}.js`, source(name)]),
  );
  workspace.write({
    ...Object.fromEntries([...code, ...recordFiles(), ...handoffFiles()]),
    ...PAGES,
    'package.json': '{ "name": "harbor", "scripts": { "test": "node --test" } }\n',
    'jobs/mailer.js': 'export const transport = { host: process.env.SMTP_HOST, port: 587 };\n',
    'src/checkout/confirm.js': 'export async function confirm(order) {\n  return fetch(order.paymentUrl);\n}\n',
    [`${workspace.home}/graph.jsonl`]: graphLines()
      .map((line) => JSON.stringify(line))
      .join('\n'),
  });
  workspace.json(['import', 'server-memory', `${workspace.home}/graph.jsonl`]);
  workspace.commit('Open the shop', hoursAgo(24));
  workspace.git('mv', 'src/checkout/vat.js', 'src/checkout/tax.js');
  workspace.git('rm', '--quiet', 'jobs/mailer.js');
  workspace.commit('Call it tax, and drop the mailer', hoursAgo(3));
  workspace.git('checkout', '--quiet', '-b', 'partial-refunds');
  const proposal = (by, text) => page(['type: decision', `date: ${hoursAgo(5)}`, `by: ${by}`], text);
  const task = (status, hours, text) => page([`date: ${hoursAgo(hours)}`, `status: ${status}`, 'by: claude'], text);
  workspace.write({
    '.git/mixai/inbox/remainder.md': proposal('codex', 'The last line of a refund takes the remainder'),
    '.git/mixai/inbox/utc.md': proposal('user', 'We always write dates in UTC'),
    '.git/mixai/notes/quote.md': page([`date: ${hoursAgo(50)}`], 'The carrier will go down to 3.10 a parcel'),
    '.git/mixai/tasks/refunds/TASK.md': task('active', 2, '# Let support refund part of an order'),
    '.git/mixai/tasks/wallet/TASK.md': task('blocked', 70, '# Pay with a phone’s wallet'),
  });
  addConversations(workspace);
  return workspace;
}
