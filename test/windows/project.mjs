import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Workspace } from '../support/workspace.mjs';

export const CART = 'export function total(items) {\r\n  return items.length;\r\n}\r\n';
/** Wine takes these names, and Windows does not. */
const FORBIDDEN_NAME = /[<>:"|?*\\]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)/i;

/** A git repository on D:, checked out with CRLF. Tests set it up and look at it from Linux. */
export class WindowsProject extends Workspace {
  constructor(windows, files) {
    super({ name: 'My Work/Café & Shop', parent: windows.drives.D });
    Object.assign(this, { windows, home: windows.home, folder: windows.path(this.root) });
    this.git('config', 'core.autocrlf', 'true');
    this.write({ 'src/Cart.js': CART, ...files });
    this.commit('Start');
  }

  /** Runs mixai in Windows' Node. `through` is a script that starts it, with that script's arguments. */
  mixai(args, { cwd = '.', through, env } = {}) {
    const { windows } = this;
    const [script, ...first] = through ? [...through, windows.path(windows.cli)] : [windows.cli];
    const WINEPATH = `${windows.path(this.bin)};${windows.env.WINEPATH}`;
    return windows.runNode(script, [...first, ...args], { cwd: this.path(cwd), env: { WINEPATH, ...env } });
  }

  async json(args, options) {
    const { status, stdout, stderr } = await this.mixai(['--json', ...args], options);
    if (status !== 0 && status !== 1) throw new Error(`mixai ${args.join(' ')} exited ${status}: ${stderr}`);
    if (!stdout) throw new Error(`mixai ${args.join(' ')} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Copies a file of programs/ to a folder that is on this project's PATH. */
  program(name) {
    const path = join(this.bin, name);
    cpSync(new URL(`programs/${name}`, import.meta.url), path);
    return path;
  }

  installWithNpm(command, name) {
    return this.windows.addShim(command, this.program(name), this.bin);
  }

  /** Files that Windows would have refused, and temporary ones that were left behind. */
  strayFiles() {
    return this.list('.').filter((file) => FORBIDDEN_NAME.test(file) || file.endsWith('.tmp'));
  }
}
