'use client';
import * as library from 'pq-conclave';
import { createCall } from 'pq-conclave/media';
import { useEffect } from 'react';
import { meet } from '../../src/meet.js';

async function startCall(room) {
  const workerUrl = new URL('pq-conclave/media/worker', import.meta.url);
  (await createCall(room, { workerUrl })).close();
}

export default function Page() {
  useEffect(() => {
    globalThis.meetAndCall = (relay) => meet(library, relay, startCall);
  }, []);
  return null;
}
