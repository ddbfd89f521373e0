import type { ExportStatus } from '@beckon/shared/protocol/usage';
import { counted } from '../cli/output.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';

/** Judges by the relay's last attempt, and sends nothing. */
export function checkLangfuse(status: ExportStatus | null): Verdict {
  if (!status) return warning('The relay was started without langfuse.', 'Restart it.');
  const counts = `${counted(status.sent, 'call')} sent, ${status.waiting} waiting.`;
  if (status.failure) {
    const fix =
      "Check langfuse's url and keys in config.yaml, and restart after a change. The relay tries again by itself.";
    return failure(`The last export failed: ${status.failure} ${counts}`, fix);
  }
  return status.sent > 0 ? ok(counts) : skip('No call has been sent yet.');
}
