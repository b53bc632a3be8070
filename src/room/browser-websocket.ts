// What "#websocket" in package.json gives outside Node.
import { ConclaveError } from '../base/errors.js';
import { required } from '../base/globals.js';
import type { SocketKind } from './websocket-transport.js';

export const webSockets: SocketKind = {
  open(url, { agent, headers }) {
    if (agent ?? headers) {
      throw new ConclaveError('unsupported-platform', 'agent and headers work only in Node');
    }
    return new (required('WebSocket'))(url);
  },
  // A page is never told why a socket did not open.
  mayPass: () => true,
};
