import type { Checker } from '../../drift/index.ts';
import { locateProject, openProject, type Project } from '../../project/index.ts';
import { NewerFormatError } from '../../settings/index.ts';
import { asUserError, type Host, uniqueBy, withoutWarnings } from '../../util/index.ts';
import { CONCERNS, type Concern, type Diagnosis } from './concerns.ts';

export interface DoctorReport {
  ok: boolean;
  concerns: (Diagnosis & { id: string })[];
}

/** Broken settings are only one concern, so the others use the defaults. A newer format is not read at all. */
function openLeniently(host: Host): { project: Project; isNewer?: boolean } {
  try {
    return { project: openProject(host) };
  } catch (error) {
    if (!asUserError(error)) throw error;
    return { project: locateProject(host), isNewer: error instanceof NewerFormatError };
  }
}

async function examine(concern: Concern, project: Project, checkers: Checker[]): Promise<Diagnosis | undefined> {
  try {
    return await concern(project, checkers);
  } catch (error) {
    const known = asUserError(error);
    if (!known) throw error;
    return { status: 'fail', message: known.problem, fix: known.nextStep };
  }
}

/** Looks at everything, and changes nothing. */
export async function diagnose(host: Host, checkers: Checker[]): Promise<DoctorReport> {
  // What would be a warning elsewhere is a line of the report here.
  const { project, isNewer } = openLeniently(withoutWarnings(host));
  const asked = Object.entries(CONCERNS).filter(([id]) => !isNewer || id === 'settings');
  const found = await Promise.all(
    asked.map(async ([id, concern]) => {
      const diagnosis = await examine(concern, project, checkers);
      return diagnosis ? [{ id, ...diagnosis }] : [];
    }),
  );
  // One broken file fails several concerns, and is reported once.
  const concerns = uniqueBy(found.flat(), ({ message }) => message);
  return { ok: concerns.every(({ status }) => status !== 'fail'), concerns };
}
