import * as library from 'pq-conclave';
import { createRelay } from 'pq-conclave/relay';
import { meet } from '../../../src/meet.js';

export async function POST() {
  const relay = await createRelay({ port: 0 });
  return Response.json(await meet(library, relay.url).finally(() => relay.close()));
}
