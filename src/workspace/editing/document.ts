import type { Json } from '../../agents/index.ts';
import { dig, errorMessage, isObject, UserError } from '../../util/index.ts';
import { json } from './json.ts';
import { canonicalJson, type KeyPath, type Span, type Syntax, splice } from './syntax.ts';
import { toml } from './toml.ts';

/**
 * How each container that was empty before something was added to it was written, by its key path as JSON.
 * Nothing else tells a user's `"hooks": {}` from one that was made to hold an entry.
 */
export type Originals = Record<string, string>;

const isEmpty = (value: unknown): boolean =>
  (isObject(value) || Array.isArray(value)) && Object.keys(value).length === 0;

/** In the text of an empty container, only comments are left. */
const withoutLayout = (text: string): string => text.replace(/[\s{}[\]]/g, '');

/** A JSON, JSONC or TOML file, edited one entry at a time. Its methods throw a `UserError` that names the file. */
export class ConfigDocument {
  private readonly syntax: Syntax;

  /** `text` is undefined for a file that does not exist. */
  constructor(
    private readonly name: string,
    public text: string | undefined,
    readonly originals: Originals,
  ) {
    this.syntax = /\.toml$/i.test(name) ? toml : json;
  }

  get(path: KeyPath): unknown {
    let root: unknown;
    try {
      root = this.syntax.parse(this.text ?? '');
    } catch (error) {
      throw this.refusal(`does not parse (${errorMessage(error)})`);
    }
    if (!isObject(root)) throw this.refusal('does not hold an object');
    return dig(root, ...path);
  }

  /** Gives a member or an item this value, making the objects on the way to it. */
  set(path: KeyPath, value: unknown): void {
    const wanted: unknown = JSON.parse(JSON.stringify(value));
    this.assign(path, wanted);
    if (canonicalJson(this.get(path)) !== canonicalJson(wanted))
      throw this.refusal('is laid out in a way that mixai cannot edit');
  }

  append(path: KeyPath, item: unknown): void {
    const list = this.get(path);
    if (list === undefined) this.set(path, [item]);
    else if (Array.isArray(list)) this.add(path, undefined, JSON.parse(JSON.stringify(item)));
    else throw this.refusal(`has something other than a list at "${path.join('.')}"`);
  }

  /** Removes a member or an item, and the containers, up to the file itself, that were there only to hold it. */
  remove(path: KeyPath): void {
    if (this.get(path) === undefined) return;
    this.edit((text) => this.syntax.remove(text, path));
    for (let depth = path.length - 1; depth >= 0; depth--) {
      const parent = path.slice(0, depth);
      const value = this.get(parent);
      // A TOML table with no header of its own disappears with its last member.
      if (value !== undefined && !(isEmpty(value) && this.dropEmpty(parent))) return;
    }
  }

  private assign(path: KeyPath, value: unknown): void {
    const current = this.get(path);
    if (current === undefined) this.create(path, value);
    else if (isObject(current) && isObject(value)) this.merge(path, current, value);
    else if (canonicalJson(current) !== canonicalJson(value))
      this.edit((text) => this.syntax.replace(text, path, value));
  }

  /** Changes an object member by member, so that comments inside the object stay. */
  private merge(path: KeyPath, current: Json, value: Json): void {
    for (const [name, member] of Object.entries(value)) this.assign([...path, name], member);
    for (const name of Object.keys(current).filter((key) => !Object.hasOwn(value, key))) {
      this.edit((text) => this.syntax.remove(text, [...path, name]));
    }
  }

  private create(path: KeyPath, value: unknown): void {
    const [parent, name] = [path.slice(0, -1), String(path.at(-1))];
    const container = this.get(parent);
    delete this.originals[JSON.stringify(path)];
    if (container === undefined) this.create(parent, { [name]: value });
    else if (isObject(container)) this.add(parent, name, value);
    else throw this.refusal(`has something other than an object at "${parent.join('.')}"`);
  }

  private add(parent: KeyPath, name: string | undefined, value: unknown): void {
    const key = JSON.stringify(parent);
    if (this.text === undefined) delete this.originals[key];
    else if (isEmpty(this.get(parent))) this.originals[key] = this.writtenAs(parent).written;
    this.edit((text) => this.syntax.add(text, parent, name, value));
  }

  private writtenAs(path: KeyPath): { span?: Span; written: string } {
    const text = this.text ?? '';
    const span = path.length === 0 ? { from: 0, to: text.length } : this.syntax.spanOf(text, path);
    return { span, written: span ? text.slice(span.from, span.to) : '' };
  }

  /** Removes a container that has become empty, unless it was there before or holds a comment. */
  private dropEmpty(path: KeyPath): boolean {
    const original = this.originals[JSON.stringify(path)];
    delete this.originals[JSON.stringify(path)];
    const { span, written } = this.writtenAs(path);
    if (original !== undefined) {
      if (span && withoutLayout(original) === withoutLayout(written)) this.edit((text) => splice(text, span, original));
      return false;
    }
    if (withoutLayout(written) !== '') return false;
    if (path.length === 0) this.text = undefined;
    else this.edit((text) => this.syntax.remove(text, path));
    return true;
  }

  private edit(change: (text: string) => string): void {
    try {
      const text = change(this.text ?? '');
      this.syntax.parse(text);
      this.text = text;
    } catch {
      throw this.refusal('is laid out in a way that mixai cannot edit');
    }
  }

  private refusal(cause: string): UserError {
    return new UserError(`${this.name} ${cause}, so it was left alone.`, 'Mend it and run the command again.');
  }
}
