// The scripts for pages have shortened property names. These tests of rooms run again on them.
import { afterAll, beforeAll, describe, vi } from 'vitest';
import { WebSocket } from 'ws';

vi.mock('pq-conclave', () => import('../../dist/browser/index.js'));
vi.mock('pq-conclave/group', () => import('../../dist/browser/group.js'));

beforeAll(() => void vi.stubGlobal('WebSocket', WebSocket));
afterAll(() => void vi.unstubAllGlobals());

describe('the second client', () => import('../interop/second-client.test.js'));
describe('its first wire version', () => import('../interop/old-client.test.js'));
describe('links that break', () => import('../room/sockets.test.js'));
