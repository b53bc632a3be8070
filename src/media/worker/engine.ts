import type { Clock } from '../../base/clock.js';
import type { Command, Report, TrackOptions } from '../messages.js';
import { decryptStep } from './decrypt.js';
import { encryptStep } from './encrypt.js';
import { Keyring } from './keyring.js';
import { RoutedKeyring } from './routed-keyring.js';
import { type FrameStep, type Surroundings, Track } from './track.js';

/** All that the worker does, apart from talking to the browser. */
export class Engine {
  readonly #surroundings: Surroundings;
  readonly #keyring: Keyring;
  readonly #routed: RoutedKeyring;
  readonly #tracks = new Map<number, Track>();

  constructor(clock: Clock, report: (report: Report) => void) {
    this.#surroundings = { clock, report };
    this.#keyring = new Keyring(clock);
    this.#routed = new RoutedKeyring(clock);
  }

  attach(
    { trackId, direction, from, isRouted }: TrackOptions,
    requestKeyFrame: () => void,
  ): FrameStep {
    const track = this.#track(trackId);
    const keys = isRouted ? this.#routed : this.#keyring;
    if (direction === 'send') return encryptStep(track, keys, from);
    track.expected ??= from;
    return decryptStep(track, keys, this.#surroundings, requestKeyFrame);
  }

  handle(command: Command): void {
    const keyring = this.#keyring;
    switch (command.type) {
      case 'prepare':
      case 'begin':
        keyring[command.type](command.epoch);
        break;
      case 'abandon':
      case 'pause':
        keyring[command.type]();
        break;
      case 'send':
        keyring.send(command.id, command.position, command.lane, command.validForMs);
        break;
      case 'lease':
        keyring.lease(command.validForMs);
        break;
      case 'keep':
        this.#routed.keep(command.epoch);
        break;
      case 'route':
        this.#routed.route(command.memberId, command.route);
        break;
      case 'wipe':
        this.#routed.wipe(command.id);
        break;
      case 'filler':
        this.#surroundings.fillerTrailer = command.trailer;
        break;
      case 'expect': {
        const track = this.#track(command.trackId);
        track.expected = command.member;
        if (track.heard?.fingerprint !== command.member.fingerprint) track.heard = undefined;
        break;
      }
      case 'vacate':
        this.#tracks.get(command.trackId)?.vacate();
        break;
      case 'negotiated':
        this.#track(command.trackId).negotiate(command.payloadTypes);
        break;
      case 'reassign':
        this.#track(command.trackId).heard = undefined;
        break;
      case 'forget':
        this.#tracks.delete(command.trackId);
        break;
      case 'sync':
        this.#surroundings.report({ type: 'answer', counts: [] });
        break;
      case 'count': {
        const counts = Array.from(this.#tracks.values(), (track) => track.counts);
        this.#surroundings.report({ type: 'answer', counts });
        break;
      }
    }
  }

  /** A command about a track may arrive before its transform does. */
  #track(id: number): Track {
    const track = this.#tracks.get(id) ?? new Track(id, this.#surroundings);
    this.#tracks.set(id, track);
    return track;
  }
}
