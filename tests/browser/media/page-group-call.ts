// A page that uses joinCall, and records what it is told.
import { createCall, joinCall, watchCallers } from 'pq-conclave/media';
import { capture, prefer, state } from './page-state.js';
import { sum } from './peer.js';

const peerConnections: RTCPeerConnection[] = [];
const told: string[] = [];
let call;
let hasRoutes = true;

/** The second address is one that isolated/namespace.ts gives its loopback interface. */
const isLoopback = (candidate) => / (127\.\S+|198\.51\.100\.1) \d+ typ /.test(candidate);

/** Notes each connection, keeps it to loopback, and has it offer `codec` first. */
function watchConnections(codec) {
  globalThis.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(configuration) {
      super(configuration);
      peerConnections.push(this);
    }

    setLocalDescription() {
      if (codec && this.signalingState === 'stable') prefer(this, codec);
      return super.setLocalDescription();
    }

    setRemoteDescription({ type, sdp }) {
      const lines = sdp.split('\r\n');
      const kept = lines.filter(
        (line) => !line.startsWith('a=candidate') || (hasRoutes && isLoopback(line)),
      );
      return super.setRemoteDescription({ type, sdp: kept.join('\r\n') });
    }

    async addIceCandidate(init) {
      if (hasRoutes && isLoopback(init.candidate)) await super.addIceCandidate(init);
    }
  };
}

/** `send` lists the kinds of track to start with. The other options are joinCall's. */
export async function enterCall({ send = ['video'], codec = undefined, ...options } = {}) {
  if (!call) watchConnections(codec);
  const stream = new MediaStream(await Promise.all(send.map((kind) => capture(kind))));
  call = await joinCall(state.room, { stream, ...options });
  for (const name of ['join', 'leave', 'track', 'trackEnded', 'mute', 'connection']) {
    call.on(name, ({ member, source, muted, state }) => {
      const details = [source, name === 'mute' ? muted : undefined, state];
      told.push([name, member.name, ...details.filter((it) => it !== undefined)].join(' '));
    });
  }
  call.on('state', (now) => told.push(`state ${now}`));
  call.on('warning', ({ code, message }) => told.push(`warning ${code}: ${message}`));
  if (send.includes('audio'))
    call.on('speaking', (members) => told.push(...members.map(({ name }) => `speaking ${name}`)));
  call.on('track', ({ track }) => {
    if (track.kind !== 'audio') return;
    const element = Object.assign(new Audio(), { autoplay: true });
    element.srcObject = new MediaStream([track]);
    document.body.append(element);
  });
}

/** Starts a call of each kind, and says how that went. */
export async function tryBothCalls(url = undefined, isTrusted = false) {
  const policy = isTrusted && trustedTypes.createPolicy('app', { createScriptURL: (it) => it });
  const options = url ? { workerUrl: policy ? policy.createScriptURL(url) : url } : {};
  const outcomeOf = (starting) =>
    starting.then(
      (it) => ((it.hangUp ?? it.close)(), 'started'),
      ({ code, message }) => `${code}: ${message}`,
    );
  return [
    await outcomeOf(createCall(state.room, options)),
    await outcomeOf(joinCall(state.room, options)),
  ];
}

export function watchCall() {
  watchCallers(state.room, (members) => (state.callers = members.map(({ name }) => name)));
}

export const letWorkerAttach = () => new BroadcastChannel('attach').postMessage(null);
export const descriptions = () =>
  peerConnections.map((pc) => [pc.localDescription, pc.getTransceivers().length]);

export const callTold = () => told;
export const hangUp = () => call.hangUp();
export const restartIce = () => call.restartIce();
export const setMuted = (source, muted) => call.setMuted(source, muted);
export const hideRoutes = () => (hasRoutes = false);
export const unpublish = (source) => call.unpublish(source);
export const publish = async (source, size) => call.publish(source, await capture('video', size));

export const callerStates = () =>
  Object.fromEntries(call.callers.map(({ member, state }) => [member.name, state]));

export const connectionStates = () => peerConnections.map((pc) => pc.connectionState);

export const iceFragments = () =>
  peerConnections.map((pc) => /ice-ufrag:(\S+)/.exec(pc.currentRemoteDescription?.sdp)?.[1]);

/** Our counts and the browser's, for each source and direction. */
export async function sourceStats() {
  return (await call.getStats()).map(({ member, source, direction, frames, dropped, report }) => {
    const rtp = [...(report?.values() ?? [])].find(({ type }) => /^(in|out)bound-rtp/.test(type));
    const codec = report?.get(rtp?.codecId)?.mimeType;
    return { ...rtp, name: member.name, source, direction, frames, dropped, codec };
  });
}

/** Of every connection that the page ever had, whatever has become of the call. */
export async function everReceived() {
  const reports = await Promise.all(peerConnections.map((pc) => pc.getStats()));
  const entries = reports.flatMap((report) => [...report.values()]);
  const inbound = entries.filter(({ type }) => type === 'inbound-rtp');
  return { frames: sum(inbound, 'framesDecoded'), packets: sum(inbound, 'packetsReceived') };
}

/** As a member in bad faith would, this page keeps its connections and its keys whatever it is told. */
export function clingOn() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (command, transfer) {
    if (!['wipe', 'route'].includes(command.type)) postMessage.call(this, command, transfer);
  };
  Worker.prototype.terminate = () => {};
  keepConnections();
}

/** Keeps the connection to a member that has gone, and sends it what another caller is sent. */
export function sendOnTo(memberId) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (command, transfer) {
    if (command.memberId === memberId) return;
    postMessage.call(this, command, transfer);
    if (command.type === 'route') postMessage.call(this, { ...command, memberId });
  };
  keepConnections();
}

function keepConnections() {
  for (const pc of peerConnections) pc.close = () => {};
}
