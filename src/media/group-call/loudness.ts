import type { Endpoint } from '../peer-connection.js';
import type { Unsettled } from '../unsettled.js';

const lastHeard = /* @__PURE__ */ new WeakMap<Endpoint, { energy: number; seconds: number }>();

/** How loud a sender's or a receiver's audio has been since it was last measured, from 0 to 1. */
export async function measureLoudness(endpoint: Endpoint, unsettled: Unsettled): Promise<number> {
  const report = await unsettled.statsOf(endpoint);
  if (!report) return 0;
  const before = lastHeard.get(endpoint) ?? { energy: 0, seconds: 0 };
  let heard = before;
  report.forEach(({ type, totalAudioEnergy, totalSamplesDuration }: RTCInboundRtpStreamStats) => {
    if (type === 'inbound-rtp' || type === 'media-source')
      heard = { energy: totalAudioEnergy ?? 0, seconds: totalSamplesDuration ?? 0 };
  });
  lastHeard.set(endpoint, heard);
  const seconds = heard.seconds - before.seconds;
  return seconds > 0 ? Math.sqrt(Math.max(0, heard.energy - before.energy) / seconds) : 0;
}
