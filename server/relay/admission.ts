// From a connection's first frame to its seat: read the join, ask the hook, find the room.
import { CLOSE } from '../../src/wire/close-codes.js';
import { type JoinRequest, readJoin } from '../hub/hub.js';
import { type Link, type Inlet, Violation } from '../hub/types.js';
import { PendingInlet } from './pending-inlet.js';
import { ENDED_INLET, roomLabel, type Rooms } from './rooms.js';
import type { Settings } from './settings.js';
import type { AuthorizationRequest, Authorize } from './types.js';

type Caller = Pick<AuthorizationRequest, 'address' | 'headers'>;

async function askWithin(
  timeoutMs: number,
  authorize: Authorize,
  request: AuthorizationRequest,
): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs} ms`)), timeoutMs).unref();
  });
  try {
    return await Promise.race([authorize(request), timeout]);
  } finally {
    clearTimeout(timer);
  }
}

/** Only the message, since an error's other fields often hold the request that failed. */
function describeWithout(token: string, error: unknown): string {
  const text = error instanceof Error ? `${error.name}: ${error.message}` : typeof error;
  return token === '' ? text : text.replaceAll(token, '[token]');
}

export class Admission {
  readonly #settings: Settings;
  readonly #rooms: Rooms;

  constructor(settings: Settings, rooms: Rooms) {
    this.#settings = settings;
    this.#rooms = rooms;
  }

  open(firstFrame: Uint8Array, link: Link, caller: Caller): Inlet {
    const { authorize, logger } = this.#settings;
    try {
      const request = readJoin(firstFrame);
      logger.debug({ address: caller.address, room: roomLabel(request.roomId) }, 'join requested');
      if (!authorize) return this.#rooms.join(request, link);
      const inlet = new PendingInlet(link);
      void this.#judge(authorize, request, caller).then((refusal) => {
        if (refusal) link.close(refusal.code, refusal.message);
        else inlet.start(() => this.#rooms.join(request, link));
      });
      return inlet;
    } catch (error) {
      if (error instanceof Violation) {
        link.close(error.code, error.message);
      } else {
        link.close(CLOSE.internalError, 'the relay failed');
        logger.error({ err: error }, 'a join failed');
      }
      return ENDED_INLET;
    }
  }

  async #judge(
    authorize: Authorize,
    { roomId, join }: JoinRequest,
    caller: Caller,
  ): Promise<Violation | undefined> {
    const { limits, logger } = this.#settings;
    const token = Buffer.from(join.token).toString();
    try {
      const request = { token, roomId, ...caller };
      const verdict = await askWithin(limits.authorizeTimeoutMs, authorize, request);
      return verdict === true ? undefined : new Violation(CLOSE.unauthorized, 'not authorised');
    } catch (error) {
      const cause = describeWithout(token, error);
      logger.error({ address: caller.address, cause }, 'the authorisation hook failed');
      // Members retry after this code, so an outage of the hook does not end their rooms.
      return new Violation(CLOSE.internalError, 'the authorisation check failed');
    }
  }
}
