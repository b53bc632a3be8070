// The user's own STUN and TURN servers. With none, a call uses the relay's.
import { settings } from '../memory.js';

const SETTING = 'ice servers';

function serverIn(line: string): RTCIceServer {
  const [urls = '', ...login] = line.split(/\s+/);
  const [username, credential] = login;
  if (/^stuns?:./.test(urls) && login.length === 0) return { urls };
  if (/^turns?:./.test(urls) && login.length === 2) return { urls, username, credential };
  throw new Error(
    `"${urls}" must be a stun: URL alone, or a turn: URL, a user name and a password`,
  );
}

function serversIn(text: string): RTCIceServer[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter((line) => line !== '').map(serverIn);
}

export function ownIceText(): string {
  return settings.read(SETTING);
}

/** Throws if the text, or a server in it, is malformed. */
export function setOwnIceText(text: string): void {
  // The browser checks the URLs here, and contacts nobody.
  new RTCPeerConnection({ iceServers: serversIn(text) }).close();
  settings.write(SETTING, text.trim());
}

export function ownIceServers(): RTCIceServer[] | undefined {
  const text = ownIceText();
  return text === '' ? undefined : serversIn(text);
}
