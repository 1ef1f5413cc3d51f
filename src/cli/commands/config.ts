import { Command, Option } from 'clipanion';
import {
  changeSetting,
  getSetting,
  isSettingKey,
  jsonSchemaOf,
  listSettings,
  MACHINE_FILE,
  TEAM_FILE,
} from '../../edits/index.ts';
import { locateProject, type Project } from '../../project/index.ts';
import { UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { nearest } from '../suggest.ts';
import { paint, table } from '../terminal.ts';

const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

abstract class SettingCommand extends MixaiCommand {
  key = Option.String({ name: 'KEY' });

  /** Opens the project without reading its settings, so that a wrong value can be corrected. */
  protected projectOfKey(): Project {
    const project = locateProject(this.host());
    if (isSettingKey(this.key)) return project;
    const keys = listSettings(project).map(({ key }) => key);
    const guess = keys.find((key) => key.toLowerCase().endsWith(this.key.toLowerCase())) ?? nearest(this.key, keys);
    throw new UserError(
      `There is no setting "${this.key}".`,
      guess ? `Did you mean "${guess}"?` : 'Run "mixai config list" for the keys.',
    );
  }
}

export class ConfigGetCommand extends SettingCommand {
  static override paths = [['config', 'get']];
  static override usage = Command.Usage({ description: 'Print a setting' });

  async execute(): Promise<void> {
    this.print({ key: this.key, value: getSetting(this.projectOfKey(), this.key) }, ({ value }) => shown(value ?? ''));
  }
}

export class ConfigSetCommand extends SettingCommand {
  static override paths = [['config', 'set']];
  static override usage = Command.Usage({
    description: 'Change a setting',
    examples: [
      ['For the team', '$0 config set check.minScore 90'],
      ['A list', '$0 config set routing.order codex,claude'],
      ['For this machine', '$0 config set providers.codex.command /opt/codex/bin/codex'],
    ],
  });

  value = Option.String({ name: 'VALUE' });

  async execute(): Promise<void> {
    const changed = changeSetting(this.projectOfKey(), this.key, this.value);
    if (this.key.startsWith('keep')) await (await import('../../history/index.ts')).openPast(this.project());
    this.print(changed, ({ key, value, path }) => `Set ${key} to ${shown(value)} in ${path}`);
  }
}

export class ConfigUnsetCommand extends SettingCommand {
  static override paths = [['config', 'unset']];
  static override usage = Command.Usage({ description: "Restore a setting's default" });

  async execute(): Promise<void> {
    this.print(changeSetting(this.projectOfKey(), this.key), ({ key, path }) => `${path} no longer sets ${key}`);
  }
}

export class ConfigListCommand extends MixaiCommand {
  static override paths = [['config', 'list']];
  static override usage = Command.Usage({ description: 'List all settings' });

  async execute(): Promise<void> {
    this.print({ settings: listSettings(this.project()) }, ({ settings }) =>
      table(
        settings.map(({ key, value, path, isSet }) => [
          key,
          shown(value ?? '-'),
          paint('dim', isSet ? path : 'default'),
        ]),
      ),
    );
  }
}

export class ConfigSchemaCommand extends MixaiCommand {
  static override paths = [['config', 'schema']];
  static override usage = Command.Usage({ description: "Print the settings' JSON Schema" });

  local = Option.Boolean('--local', false, { description: "That of this machine's gateway.config.json" });

  async execute(): Promise<void> {
    this.json = true;
    this.print(jsonSchemaOf(this.local ? MACHINE_FILE : TEAM_FILE), String);
  }
}
