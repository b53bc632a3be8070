// Middleware runs on the edge runtime. With webpack, Next.js 16.5 fails to build any edge route.
import * as library from 'pq-conclave';
import core from 'pq-conclave/wasm/core-simd.wasm?module';
import { meet } from '../src/meet.js';

export const config = { matcher: '/edge' };

library.provideWasm(core);

export async function middleware(request) {
  return Response.json(await meet(library, await request.text()));
}
