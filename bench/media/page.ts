// One member of a call that is signalled through its room, and the way to the frame benchmark.
import { createIdentity, joinRoom, type Room } from 'pq-conclave';
import { type Call, createCall } from 'pq-conclave/media';
import type { FrameCost } from './frame-worker.js';

export interface Place {
  readonly relay: string;
  readonly invite: string;
}

/** Milliseconds from the call to `joinRoom`. */
export interface JoinTimes {
  readonly joined: number;
  readonly callCreated: number;
  readonly firstFrame: number;
}

export function frameCosts(rounds: number): Promise<FrameCost[]> {
  const worker = new Worker('/frame-worker.js', { type: 'module' });
  worker.postMessage(rounds);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<FrameCost[]>): void => resolve(data);
    worker.onerror = ({ message }): void => reject(new Error(message));
  });
}

function openDevices(): Promise<MediaStream> {
  return navigator.mediaDevices.getUserMedia({ audio: true, video: { width: 640, height: 360 } });
}

function connect(call: Call, devices: MediaStream): RTCPeerConnection {
  const connection = call.createPeerConnection();
  for (const track of devices.getTracks()) connection.addTrack(track, devices);
  return connection;
}

/** Sends an offer or an answer as soon as it has a loopback candidate, and with no others. */
async function describe(room: Room, connection: RTCPeerConnection): Promise<void> {
  const isLoopback = (line: string): boolean => /udp \d+ 127\.0\.0\.1 /.test(line);
  await connection.setLocalDescription();
  while (!isLoopback(connection.localDescription?.sdp ?? '')) {
    await new Promise((resolve) => (connection.onicecandidate = resolve));
  }
  const lines = connection.localDescription?.sdp.split('\r\n') ?? [];
  const kept = lines.filter((line) => !line.startsWith('a=candidate') || isLoopback(line));
  await room.send(kept.join('\r\n'));
}

export async function host(place: Place): Promise<void> {
  const devices = await openDevices();
  const room = await joinRoom({ ...place, name: 'Ada', identity: await createIdentity() });
  const call = await createCall(room);
  let connection: RTCPeerConnection | undefined;
  room.on('epoch', () => connection?.close());
  room.on('message', ({ data }) => {
    const next = (connection = connect(call, devices));
    void next
      .setRemoteDescription({ type: 'offer', sdp: String(data) })
      .then(() => describe(room, next));
  });
}

export async function join(place: Place): Promise<JoinTimes> {
  const devices = await openDevices();
  const identity = await createIdentity();
  const video = document.body.appendChild(document.createElement('video'));
  const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  video.autoplay = true;

  const start = performance.now();
  const room = await joinRoom({ ...place, name: 'Bo', identity });
  const joined = performance.now() - start;
  const call = await createCall(room);
  const callCreated = performance.now() - start;
  const connection = connect(call, devices);
  connection.ontrack = ({ streams }): void => {
    video.srcObject ??= streams[0] ?? null;
  };
  room.on('message', ({ data }) => {
    void connection.setRemoteDescription({ type: 'answer', sdp: String(data) });
  });
  await describe(room, connection);
  await shown;
  const firstFrame = performance.now() - start;
  await room.leave();
  return { joined, callCreated, firstFrame };
}
