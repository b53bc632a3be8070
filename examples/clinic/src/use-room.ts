import { joinRoom, type Member, type Room } from 'pq-conclave';
import { useEffect, useState } from 'react';
import type { Visit } from './visit.js';

/** Someone in the waiting room. */
export interface Knock {
  readonly member: Member;
  readonly answer: (isAdmitted: boolean) => void;
}

export type Progress =
  | { readonly step: 'joining' | 'waiting' }
  | { readonly step: 'inside'; readonly room: Room }
  | { readonly step: 'ended'; readonly error: unknown };

/** Is in the room for as long as the component is mounted. Only the host gets knocks. */
export function useRoom(visit: Visit): { progress: Progress; knocks: readonly Knock[] } {
  const [progress, setProgress] = useState<Progress>({ step: 'joining' });
  const [knocks, setKnocks] = useState<readonly Knock[]>([]);

  useEffect(() => {
    const { name, identity, invite, host } = visit;
    const mounted = new AbortController();
    const report = (next: Progress): void => {
      if (!mounted.signal.aborted) setProgress(next);
    };

    const admit = (member: Member, { signal }: { signal: AbortSignal }): Promise<boolean> =>
      new Promise((resolve) => {
        const answer = (isAdmitted: boolean): void => {
          setKnocks((all) => all.filter((knock) => knock.answer !== answer));
          resolve(isAdmitted);
        };
        // The visitor has given up.
        signal.addEventListener('abort', () => answer(false));
        setKnocks((all) => [...all, { member, answer }]);
      });

    async function join(): Promise<void> {
      const room = await joinRoom({
        relay: `${location.origin.replace('http', 'ws')}/relay`,
        invite,
        identity,
        name,
        admit: identity.fingerprint === host ? admit : undefined,
        // After a reload, the doctor need not admit everyone again.
        rules: sessionStorage.getItem(invite),
        onWaiting: () => report({ step: 'waiting' }),
        signal: mounted.signal,
      });
      if (mounted.signal.aborted) return room.leave();
      mounted.signal.addEventListener('abort', () => void room.leave());
      room.on('rules', (rules) => sessionStorage.setItem(invite, rules));
      room.on('close', (error) => report({ step: 'ended', error }));
      report({ step: 'inside', room });
    }

    join().catch((error: unknown) => report({ step: 'ended', error }));
    return () => mounted.abort();
  }, [visit]);

  return { progress, knocks };
}
