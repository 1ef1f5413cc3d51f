import { join } from 'node:path';
import { MIXAI_REQUEST_TAG, NOTE_REQUEST_FILE, takeNoteRequest } from '../agents/index.ts';
import { rememberWindows, runBriefly, usedPercentOf } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { replaceFile } from '../util/index.ts';
import type { ConversationState } from './follow.ts';
import type { Member } from './roster.ts';

/** At this usage, the request for a note would itself hit the limit. */
const TOO_LATE_PERCENT = 99;

/** Saves an agent's reported allowance for `status`, and near the limit asks the agent once for a handoff note. */
export class AllowanceWatch {
  private remembered = '';
  private hasAsked = false;

  constructor(
    private readonly project: Project,
    private readonly member: Member,
    private readonly folder: string,
    private readonly request: string | undefined,
  ) {}

  see({ session, ending, windows = [] }: ConversationState): void {
    const { host, settings } = this.project;
    const { agent, relay, program } = this.member;
    const dated = windows.filter(({ resetsAt }) => resetsAt);
    if (dated.length > 0 && JSON.stringify(dated) !== this.remembered) {
      this.remembered = JSON.stringify(dated);
      void rememberWindows(host, agent, dated);
    }
    const used = usedPercentOf(windows, host.now()) ?? 0;
    if (!session || !this.request || used < settings.hooks.warnAtPercent || used >= TOO_LATE_PERCENT) return;
    if (!this.hasAsked) replaceFile(join(this.folder, NOTE_REQUEST_FILE), `${session}\n${this.request}`);
    this.hasAsked = true;
    // A hook passes the request on in the middle of a turn. Failing that, it goes as a message once the turn is over.
    if (!relay.message || ending?.endedBy !== 'completed' || !takeNoteRequest(this.folder, session)) return;
    const text = `<${MIXAI_REQUEST_TAG}>${this.request}</${MIXAI_REQUEST_TAG}>`;
    void runBriefly(host, program, relay.message(session, text));
  }
}
