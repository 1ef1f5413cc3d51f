import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { Workspace } from '../../support/workspace.mjs';
import { buildShop } from '../shop.mjs';
import { launchChromium } from './chromium.mjs';

const [WIDE, NARROW] = [
  { width: 1440, height: 900 },
  { width: 375, height: 740 },
];
const SECTIONS = ['knowledge', 'pages', 'graph', 'work', 'health', 'spend'];

let shop: Workspace;
let shopPage: string;
let browser: Browser;

const build = (workspace, ...flags) => pathToFileURL(workspace.json(['view', '--no-open', ...flags]).path).href;

beforeAll(async () => {
  shop = buildShop(new Workspace({ name: 'harbor' }));
  shopPage = build(shop);
  browser = await launchChromium(shop);
});

afterAll(async () => {
  await browser?.close();
  shop?.remove();
});

/** Opens a page, and fails the test on any message in the console, error, dialog or request for anything else. */
async function open(url, options = {}) {
  const context = await browser.newContext({ viewport: WIDE, offline: true, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems = [];
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  context.on('request', (request) => request.url().split('#')[0] === url || problems.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  await heading(page, 'Knowledge');
  return page;
}

const heading = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();
const card = (page, title) => page.locator('section', { has: page.getByRole('heading', { name: title, exact: true }) });

/** Shows a screen. The page draws in a microtask of the event, and measures its drawings in the next frame. */
const go = (page, route) =>
  page.evaluate(async (hash) => {
    if (location.hash !== hash) {
      location.hash = hash;
      await new Promise((done) => addEventListener('hashchange', done, { once: true }));
    }
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  }, `#/${route}`);

async function search(page, words) {
  await page.keyboard.press('/');
  await page.keyboard.type(words);
  await page.locator('#hits[aria-busy=false] [role=option]').first().waitFor();
}

/** The serious findings of axe on what is shown, and any width beyond the window's. */
async function faultsOf(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false });
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const faults = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    return document.documentElement.scrollWidth > innerWidth ? [...faults, 'It scrolls sideways'] : faults;
  });
}

test('the map leads to a record, its history and its page, and each address survives a reload', async () => {
  const page = await open(shopPage);
  await page.getByRole('link', { name: /^src: .*1 broken, 2 contradicted/ }).click();
  await page.getByRole('link', { name: /^src\/cart\/totals\.js: / }).click();
  await card(page, 'src/cart/totals.js').waitFor();
  await page.reload();
  const rows = card(page, 'src/cart/totals.js').locator('.row-title');
  await rows.first().waitFor();
  expect(await rows.allInnerTexts()).toEqual([
    'Call the payment provider only through charge',
    'Money is integer cents, everywhere',
  ]);
  await rows.last().click();
  await heading(page, 'Money is integer cents');
  await page.reload();
  expect(await card(page, 'Reason').innerText()).toContain('Floats lost a cent');
  expect(await card(page, 'Code').innerText()).toContain('src/catalog/prices.js');
  expect(await card(page, 'Origin').innerText()).toContain('Claude Code');
  expect(await card(page, 'History').innerText()).toMatch(/integer cents.*Holds now.*Prices are floats.*Retired/s);
  await page.getByRole('link', { name: 'the conventions' }).click();
  await page.getByText('Dates are UTC.').waitFor();
  await page.goBack();
  await heading(page, 'Money is integer cents');
  await go(page, 'record/%E0-no-such');
  await heading(page, 'Not on this page');
});

test('search and the keyboard reach every kind of item', async () => {
  const page = await open(shopPage);
  await search(page, 'webho');
  await page.keyboard.press('Enter');
  await heading(page, 'Webhooks arrive twice');
  await search(page, 'idempotancy');
  await page.keyboard.press('Enter');
  await heading(page, 'Call the payment provider');

  await search(page, 'gift cards');
  expect(await page.locator('#hits .badge').allInnerTexts()).toEqual(
    expect.arrayContaining(['Handoff', 'Conversation']),
  );
  await page.keyboard.press('ArrowDown');
  const second = await page.locator('#hit-1[aria-selected=true]').getAttribute('href');
  await page.keyboard.press('Enter');
  await page.waitForURL(shopPage + second);

  await page.keyboard.press('4');
  await heading(page, 'Work');
  for (const key of ['j', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await heading(page, 'Refund part of an order');
  expect(await page.locator('main').innerText()).toMatch(/Usage limit until.*Keep the ledger balanced/s);
});

test('health gives the check’s score, evidence and commands that work, and spend its sums', async () => {
  const page = await open(shopPage, { permissions: ['clipboard-read', 'clipboard-write'] });
  await go(page, 'health');
  await page.getByText(`Drift score ${shop.json(['check']).score} of 100`).waitFor();
  expect(await page.locator('.evidence .added').innerText()).toContain('src/checkout/tax.js');
  await page.getByRole('button', { name: 'Copy mixai memory review --accept utc' }).click();
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(clipboard, { timeout: 60_000 }).toBe('mixai memory review --accept utc');

  const commands = await page.locator('.finding .command code').allInnerTexts();
  const remedies = commands.filter((line) => / --(?:fix|except|supersedes|accept utc)/.test(line));
  expect(remedies).toHaveLength(4);
  for (const line of remedies) expect(shop.mixai(line.split(' ').slice(1)).status, line).toBe(0);
  expect(shop.json(['check']).issues.map(({ text }) => text)).toEqual(['jobs/mailer.js']);

  await go(page, 'spend');
  const { total } = shop.json(['memory', 'spend', '--sessions']);
  expect(await page.locator('.totals').innerText()).toContain(`$${total.estimatedCostUsd.toFixed(2)}+`);
  expect(await card(page, 'By model').innerText()).toMatch(/house-model\s+\S+\s+unknown/);
  expect(await card(page, 'Allowances').innerText()).toMatch(/Codex\s+62% used/);
  expect(await page.locator('.bar rect').count()).toBeGreaterThan(5);
});

test.each([
  ['light', WIDE],
  ['dark', NARROW],
])('no screen has a serious fault of accessibility: %s', async (colorScheme, viewport) => {
  const page = await open(shopPage, { colorScheme, viewport });
  await go(page, 'work');
  const linked = (screen) => page.locator(`main a[href^="#/${screen}/"]`).first().getAttribute('href');
  const work = await Promise.all(['handoff', 'task', 'conversation'].map(linked));
  for (const route of [...SECTIONS, 'record/gateway', 'graph/Ledger', ...work.map((href) => href.slice(2))]) {
    await go(page, route);
    expect(await faultsOf(page), route).toEqual([]);
  }
  await search(page, 'cents');
  expect(await faultsOf(page)).toEqual([]);

  const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Light or dark' }).click();
  expect(await scheme()).toBe(colorScheme === 'dark' ? 'light' : 'dark');
});

test('an empty project says what to do on every screen', async () => {
  const page = await open(build(sandbox()));
  for (const section of SECTIONS) {
    await go(page, section);
    expect(await page.locator('.empty .command').first().innerText()).toMatch(/^mixai /);
    expect(await faultsOf(page), section).toEqual([]);
  }
});

const HOSTILE = `</script><script>window.ran = 1</script><!--<script>

<img src="https://example.invalid/a.png" onerror="window.ran = 1"><style>main { display: none }</style>
<meta http-equiv="refresh" content="0; url=https://example.invalid"><iframe src="https://example.invalid"></iframe>

![pixel](https://example.invalid/b.png) [one](javascript:window.ran=1) [two](JaVa&#x53;cript&colon;window.ran=1)
[three][ref] <javascript:window.ran=1> [four](data:text/html,a) [five](//example.invalid) [six](file:///etc/hosts)
[safe](https://example.invalid/docs) {{script}} $& \u2028 the end

[ref]: vbscript:a`;

test.each([
  ['plain', 0],
  ['packed', 20],
])('hostile text stays text: %s', async (form, longNotes) => {
  const markup = '<img src=x onerror=window.ran=1>';
  const padding = Array.from({ length: longNotes }, (_, index) => [
    `.mixai/notes/long-${index}.md`,
    `# Long ${index}\n\n${'word '.repeat(12_000)}`,
  ]);
  const workspace = sandbox({
    files: {
      ...Object.fromEntries(padding),
      [`src/${markup}.js`]: '',
      '.mixai/decisions/evil.md': `---\nby: constructor\nsource: javascript:a\n---\n# Evil ${markup}\n\n${HOSTILE}`,
      '.mixai/decisions/a;touch pwned.md': '---\nfiles: [src/gone.js]\n---\n# Shell\n',
      '.mixai/notes/tangled.md': `# Tangled\n\n${'>'.repeat(9000)} a\n\n${'*a **b '.repeat(3000)}${'** c*'.repeat(3000)}`,
      '.mixai/context/evil.md': HOSTILE,
      '.mixai/handoffs/evil/HANDOFF.md': `---\nbranch: __proto__\nby: "${markup}"\n---\n# ${markup}\n\n${HOSTILE}`,
      '.mixai/tasks/evil/TASK.md': `# ${markup}\n\n${HOSTILE}`,
      '.mixai/entities/evil/ENTITY.md': `---\nname: "${markup}"\n---\n- ${markup}\n`,
    },
  });
  const page = await open(build(workspace, '--shared'));
  expect((await page.locator('#data').textContent()).startsWith('{')).toBe(form === 'plain');
  const texts = ['record/evil', 'pages/.mixai/context/evil.md', 'handoff/evil', 'task/evil'];
  for (const route of [...texts, ...SECTIONS, 'record/tangled', `graph/${encodeURIComponent(markup)}`]) {
    await go(page, route);
    const main = await page.locator('main').innerText();
    if (texts.includes(route)) expect(main).toMatch(/<script>window\.ran = 1<\/script>.*\{\{script\}\} \$&.*the end/s);
    expect(await page.locator('#app :is(img, script, style, iframe, meta, [onerror])').count()).toBe(0);
    const outward = await page.locator('a:not([href^="#/"])').evaluateAll((links) => links.map(({ href }) => href));
    expect(
      outward.filter((href) => !href.startsWith('https://example.invalid')),
      route,
    ).toEqual([]);
    expect((await page.locator('.command').allInnerTexts()).join()).not.toContain('pwned');
  }
  await search(page, 'onerror');
  expect(await page.evaluate('window.ran')).toBeUndefined();
});

test('the policy stops a script, a style and a request that got into the page anyway', async () => {
  const workspace = sandbox();
  const { path } = workspace.json(['view', '--no-open']);
  const planted = '<script>window.ran = 1</script><style>h1 { display: none }</style><img src="a.png">';
  workspace.write({ [path]: workspace.read(path).replace('<body>', `<body>${planted}`) });
  const page = await browser.newPage({ offline: true });
  onTestFinished(() => page.close());
  const blocked = page.waitForEvent('requestfailed');
  await page.goto(pathToFileURL(path).href);
  await heading(page, 'Knowledge');
  expect((await blocked).failure().errorText).toBe('csp');
  expect(await page.evaluate('window.ran')).toBeUndefined();
});
