// What the relay's `permit` frame holds, as JSON. docs/protocol/frames.md explains it.

/** A STUN or TURN server, as WebRTC takes one. */
export interface IceServer {
  urls: string | string[];
  username?: string;
  credential?: string;
}

/** A seat's way into the servers that carry calls. */
export interface Permit {
  readonly iceServers: IceServer[];
  readonly livekit?: { readonly url: string; readonly room: string; readonly token: string };
  /** Until the first of its credentials expires. */
  readonly validForMs: number;
}
