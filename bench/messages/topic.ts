import type { Run } from '../harness/run.js';
import { measureSmall } from './small.js';
import { measureChatBesideStream, measureStreams } from './streams.js';

export default async function (run: Run): Promise<void> {
  // First, while the process has no spare memory that would hide what a stream needs.
  await measureStreams(run);
  if (run.wants('chat')) await measureChatBesideStream(run);
  await measureSmall(run);
}
