import { randomBytes } from 'node:crypto';
import { type Clock, systemClock } from '../../src/base/clock.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { Hub, type JoinRequest } from '../hub/hub.js';
import {
  type HubObserver,
  type IssuePermit,
  type Link,
  type Inlet,
  Violation,
} from '../hub/types.js';
import type { RelayLimits } from './limits.js';
import type { Logger } from './types.js';

/** Wherever rooms live: in this process, or across a cluster. */
export interface Rooms {
  readonly isServing: boolean;
  /** Of the rooms that this process runs. */
  readonly roomCount: number;
  readonly memberCount: number;
  readonly awayCount: number;
  /** Never throws: a member that cannot be seated has its link closed. */
  join(request: JoinRequest, link: Link): Inlet;
  close(): void | Promise<void>;
}

export interface RoomsEnvironment {
  readonly limits: RelayLimits;
  readonly observer: HubObserver;
  readonly logger: Logger;
  readonly issuePermit?: IssuePermit;
}

export const ENDED_INLET: Inlet = { receive: () => undefined, end: () => undefined };

export const RESTARTING = 'the relay is restarting';
const FAILED = 'the relay failed';

/** Enough of a room id to follow it through the logs. */
export function roomLabel(roomId: string): string {
  return roomId.slice(0, 12);
}

function guardedClock(logger: Logger): Clock {
  return {
    now: () => performance.now(),
    after: (delayMs, callback) =>
      systemClock.after(delayMs, () => {
        try {
          callback();
        } catch (error) {
          logger.error({ err: error }, 'a timer failed');
        }
      }),
  };
}

/** The hub on real time. A fault in it ends one room, not the process. */
export class LocalRooms implements Rooms {
  readonly isServing = true;
  readonly hub: Hub;
  readonly #logger: Logger;

  constructor({ logger, ...environment }: RoomsEnvironment) {
    this.hub = new Hub({ ...environment, clock: guardedClock(logger), randomBytes });
    this.#logger = logger;
  }

  get roomCount(): number {
    return this.hub.roomCount;
  }

  get memberCount(): number {
    return this.hub.memberCount;
  }

  get awayCount(): number {
    return this.hub.awayCount;
  }

  has(roomId: string): boolean {
    return this.hub.hasRoom(roomId);
  }

  join(request: JoinRequest, link: Link): Inlet {
    try {
      return this.#guard(request.roomId, this.hub.join(request, link));
    } catch (error) {
      if (error instanceof Violation) {
        link.close(error.code, error.message);
      } else {
        link.close(CLOSE.internalError, FAILED);
        this.#abandon(request.roomId, error);
      }
      return ENDED_INLET;
    }
  }

  close(reason = RESTARTING): void {
    this.hub.closeAll(CLOSE.restarting, reason);
  }

  #guard(roomId: string, inlet: Inlet): Inlet {
    return {
      receive: (frame): void => {
        try {
          inlet.receive(frame);
        } catch (error) {
          this.#abandon(roomId, error);
        }
      },
      end: (code): void => {
        try {
          inlet.end(code);
        } catch (error) {
          this.#abandon(roomId, error);
        }
      },
    };
  }

  #abandon(roomId: string, error: unknown): void {
    this.#logger.error({ err: error, room: roomLabel(roomId) }, 'a room failed');
    this.hub.closeRoom(roomId, CLOSE.internalError, FAILED);
  }
}
