import type { Room } from 'pq-conclave';
import { type GroupCall, joinCall } from 'pq-conclave/media';
import { useEffect, useReducer, useState } from 'react';

/** Is in the room's call for as long as the component is mounted, and renders it at each change. */
export function useCall(room: Room, onError: (error: unknown) => void): GroupCall | undefined {
  const [call, setCall] = useState<GroupCall>();
  const [, render] = useReducer((count: number) => count + 1, 0);

  useEffect(() => {
    const mounted = new AbortController();
    const { signal } = mounted;
    const onUnmount = (release: () => void): void =>
      signal.aborted ? release() : signal.addEventListener('abort', release);

    async function join(): Promise<void> {
      const stream = await navigator.mediaDevices.getUserMedia({ audio: true, video: true });
      onUnmount(() => stream.getTracks().forEach((track) => track.stop()));
      const joined = await joinCall(room, { stream, signal });
      onUnmount(() => joined.hangUp());
      joined.on('change', render);
      joined.on('close', (error) => error && onError(error));
      setCall(joined);
    }

    join().catch((error: unknown) => signal.aborted || onError(error));
    return () => mounted.abort();
  }, [room, onError]);

  return call;
}
