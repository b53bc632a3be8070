/** WebSocket close codes. docs/protocol.md says when each is sent. */
export const CLOSE = {
  normal: 1000,
  goingAway: 1001,
  frameTooLarge: 1009,
  internalError: 1011,
  restarting: 1012,
  malformed: 4000,
  versionMismatch: 4001,
  unauthorized: 4002,
  joinTimeout: 4003,
  rateLimited: 4004,
  tooSlow: 4005,
  tooManyConnections: 4006,
  relayFull: 4007,
  roomFull: 4008,
  late: 4009,
  refused: 4010,
  removed: 4011,
  faulty: 4012,
  expired: 4013,
  waitedTooLong: 4014,
  locked: 4015,
  banned: 4016,
} as const;

export type CloseCode = (typeof CLOSE)[keyof typeof CLOSE];
