// It needs chromium on PATH.
import { rmSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { syntheticHandoffs, syntheticRecords } from '../memory/synthetic.mjs';
import { launchChromium } from '../view/browser/chromium.mjs';
import { inWorkspace, median, timed } from './measure.mjs';

export const isScaled = true;

const VIEW = ['view', '--no-open'];
const NAME = '`view`, 1,000 records and 200 handoffs';

/** From the start of the navigation to the frame after the map is drawn, in a new tab. */
async function firstScreen(browser, path) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(() => {
    window.drawnAt = new Promise((done) => {
      const look = () => requestAnimationFrame(document.querySelector('.tile') ? () => done(performance.now()) : look);
      look();
    });
  });
  await page.goto(pathToFileURL(path).href);
  const ms = await page.evaluate(() => window.drawnAt);
  await page.close();
  return ms;
}

async function* measureIn(workspace, scale) {
  const records = syntheticRecords(1000 * scale);
  const cited = Object.values(records).map((text) => [/`(src\/.*?)`/.exec(text)[1], 'export {};\n']);
  workspace.write({ ...records, ...Object.fromEntries(cited) });
  workspace.commit('Start');
  workspace.write(syntheticHandoffs(200 * scale));
  const runs = scale > 1 ? 1 : 3;
  const clear = () => rmSync(workspace.path('.git/mixai/cache'), { recursive: true, force: true });
  // This one also pays for the first index and the first check, which every other command shares.
  yield* timed(workspace, `${NAME}, with no cache`, VIEW, { runs, before: clear });
  yield* timed(workspace, NAME, VIEW, { atMost: 60, runs });
  yield* timed(workspace, `${NAME}: \`--shared\``, [...VIEW, '--shared'], { runs });

  const { path, leftOut } = workspace.json(VIEW);
  const note = leftOut.map((line) => `without ${line.split(':')[0]}`).join(', ');
  yield { name: `${NAME}: size`, value: statSync(path).size / 1e6, unit: ' MB', atMost: 3, note };
  const browser = await launchChromium(workspace);
  try {
    const times = [];
    for (let round = 0; round < 3; round++) times.push(await firstScreen(browser, path));
    yield { name: `${NAME}: first screen`, value: median(times) / 1000, unit: ' s', atMost: 1 };
  } finally {
    await browser.close();
  }
}

export default (_, scale) => inWorkspace({}, (workspace) => measureIn(workspace, scale));
