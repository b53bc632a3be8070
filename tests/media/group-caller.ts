// joinCall without a browser: real rooms, a real mesh and a real worker engine, over fake connections.
import { expect } from 'vitest';
import { CallEmitter } from '../../src/media/call-events.js';
import { joinCallWith } from '../../src/media/group-call/join-call.js';
import { followSharedKey } from '../../src/media/group-call/shared-key.js';
import { Mesh } from '../../src/media/mesh/mesh.js';
import { Engine } from '../../src/media/worker/engine.js';
import { World } from '../support/world.js';
import { PAYLOAD } from './caller.js';
import { FakeConnection, FakeStream, FakeTrack, stubBrowser } from './fake-rtc.js';

stubBrowser();

const frameOf = (data) => ({ data, type: 'delta', getMetadata: () => ({ mimeType: 'video/VP9' }) });

export class Device {
  hasRoute = true;
  level = 0;
  /** How many remote descriptions are yet to be refused. */
  failures = 0;
  /** Whether the page has stopped telling its worker anything. */
  isBlocked = false;
  connections: FakeConnection[] = [];
  told: string[] = [];
  warnings = [];
  microphone = new FakeTrack('audio');
  camera = new FakeTrack('video');
  call;
  client;
  clock;
  #world;
  #engine;
  #isShared = false;

  constructor(world, client) {
    this.#world = world;
    this.client = client;
    this.clock = world.clock;
  }

  get room() {
    return this.client.room;
  }

  get open() {
    return this.connections.filter(({ connectionState }) => connectionState !== 'closed');
  }

  get states() {
    return Object.fromEntries(this.call.callers.map(({ member, state }) => [member.name, state]));
  }

  /** With `isShared`, it sends under one key for everyone, as through an SFU. */
  start({ isShared = false, ...options } = {}) {
    const engine = (this.#engine = new Engine(this.clock, () => {}));
    this.#isShared = isShared;
    const link = { post: (it) => this.isBlocked || engine.handle(it), ask: async () => [] };
    const encryption = {
      link,
      events: new CallEmitter(['warning', 'close']),
      createPeerConnection: (configuration) =>
        this.connections[this.connections.push(new FakeConnection(this, configuration)) - 1],
      close() {},
    };
    const startCarrier = async (host) => {
      if (!isShared) return new Mesh(host, encryption);
      followSharedKey(host, link);
      return { kind: 'livekit', setPeers() {}, async send() {}, close() {} };
    };
    const stream = new FakeStream([this.microphone, this.camera]);
    const all = { stream, iceServers: [], ...options };
    return joinCallWith(this.room, all, this.clock, startCarrier);
  }

  async join(options = {}) {
    const call = (this.call = await this.start(options));
    for (const name of ['join', 'leave', 'track', 'trackEnded', 'mute', 'connection']) {
      call.on(name, ({ member, source, muted, state }) => {
        const details = [source, name === 'mute' ? muted : undefined, state];
        this.told.push([name, member.name, ...details.filter((it) => it !== undefined)].join(' '));
      });
    }
    call.on('state', (state) => this.told.push(`state ${state}`));
    call.on('close', (reason) => this.told.push(`close ${reason?.code}`));
    call.on('warning', (warning) => this.warnings.push(warning));
    await this.#world.clock.advance(200);
    return this;
  }

  /** A frame as this device would send it to another, if it would send one. */
  async frameFor({ room }: Device) {
    const from = this.#isShared ? undefined : room.self;
    const frame = frameOf(PAYLOAD.slice().buffer);
    const options = { trackId: 0, direction: 'send', from, isRouted: true };
    return (await this.#engine.attach(options)(frame)) ? frame.data : undefined;
  }

  async plays(data) {
    const options = { trackId: Math.random(), direction: 'receive', isRouted: true };
    return data !== undefined && this.#engine.attach(options, () => {})(frameOf(data));
  }

  async sees(other: Device) {
    return this.plays(await other.frameFor(this));
  }
}

export async function devicesOf(names, worldOptions = {}) {
  const world = await World.create(worldOptions);
  const devices = (await world.gather(...names)).map((client) => new Device(world, client));
  return { world, devices };
}

export async function groupCallOf(names, options = {}) {
  const { world, devices } = await devicesOf(names);
  for (const device of devices) await device.join(options);
  await world.clock.advance(2500);
  for (const device of devices) device.told.length = 0;
  return { world, devices };
}

/** For this long, everyone plays a frame of everyone else's at each step. */
export async function expectUnbroken({ clock }, devices: Device[], ms, stepMs = 100) {
  for (const end = clock.time + ms; clock.time < end; await clock.advance(stepMs)) {
    for (const one of devices) {
      for (const other of devices.filter((it) => it !== one)) {
        const what = `${one.client.name} sees ${other.client.name}, ${end - clock.time} ms to go`;
        expect(await one.sees(other), what).toBe(true);
      }
    }
  }
}
