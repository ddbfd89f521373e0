import { findTtyd } from '../attach/ttyd.ts';
import type { AttachSettings } from '../config/attach.ts';
import { failure, ok, skip, type Verdict } from './finding.ts';

/** Beckon needs no ttyd, so only one that the settings name is missed. */
export async function checkAttach({ ttyd }: AttachSettings): Promise<Verdict> {
  const found = await findTtyd(ttyd, process.env);
  if ('version' in found) return ok(`ttyd ${found.version}.`);
  return ttyd === 'ttyd' ? skip(`${found.problem} ${found.fix}`) : failure(found.problem, found.fix);
}
