// One file on its way, in either direction.
import { signal } from '@preact/signals';
import type { Room, RoomStream } from 'pq-conclave';
import { codeOf, reasonOf } from '../failures.js';
import { formatBytes, oneLine } from '../ui/format.js';

/** Received files are held until they are discarded, or the page leaves the room. */
const MAX_HELD_BYTES = 1e9;
const MAX_NAME_CHARACTERS = 200;
const NO_SPACE = `This page holds ${formatBytes(MAX_HELD_BYTES)} of files at most.`;

type State =
  | { readonly name: 'moving' | 'sent' }
  | { readonly name: 'received'; readonly url: string }
  | { readonly name: 'stopped'; readonly why: string };

export class Transfer {
  static #heldBytes = 0;
  readonly name: string;
  readonly size: number | undefined;
  readonly moved = signal(0);
  readonly state = signal<State>({ name: 'moving' });
  readonly #stop = new AbortController();
  #ownHeldBytes = 0;

  constructor(name: unknown, size: number | undefined) {
    // The end is kept, since it says what kind of file this is.
    this.name = oneLine(typeof name === 'string' ? name : '').slice(-MAX_NAME_CHARACTERS) || 'file';
    this.size = size;
  }

  async send(room: Room, file: File, to: string | undefined): Promise<void> {
    if (file.size > MAX_HELD_BYTES) {
      this.stop(`Not sent. A file may take ${formatBytes(MAX_HELD_BYTES)} at most.`);
      return;
    }
    try {
      await room.sendStream(file, {
        to,
        metadata: this.name,
        signal: this.#stop.signal,
        onProgress: ({ received }) => (this.moved.value = received),
      });
      this.state.value = { name: 'sent' };
    } catch (error) {
      const isCut = codeOf(error) === 'not-delivered';
      this.stop(`Not delivered. ${isCut ? 'It was declined or cut off.' : reasonOf(error)}`);
    }
  }

  async receive({ stream }: RoomStream): Promise<void> {
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        this.moved.value += chunk.length;
        if (this.#reserve(this.moved.value)) controller.enqueue(chunk);
      },
    });
    this.#reserve(this.size ?? 0);
    try {
      const counted = stream.pipeThrough(counter, { signal: this.#stop.signal });
      // With this type, a browser never runs the file as a page of this site.
      const headers = { 'Content-Type': 'application/octet-stream' };
      const blob = await new Response(counted, { headers }).blob();
      this.#stop.signal.throwIfAborted();
      this.state.value = { name: 'received', url: URL.createObjectURL(blob) };
    } catch {
      this.stop('Not received. It was cancelled or cut off.');
    }
  }

  discard(): void {
    this.stop('Discarded.');
  }

  /** Ends the transfer and frees what it holds. The first reason stands. */
  stop(why: string): void {
    const state = this.state.peek();
    if (state.name === 'stopped') return;
    if (state.name === 'received') URL.revokeObjectURL(state.url);
    this.state.value = { name: 'stopped', why };
    this.#stop.abort();
    Transfer.#heldBytes -= this.#ownHeldBytes;
  }

  #reserve(bytes: number): boolean {
    const more = Math.max(0, bytes - this.#ownHeldBytes);
    if (Transfer.#heldBytes + more > MAX_HELD_BYTES) this.stop(`Not received. ${NO_SPACE}`);
    if (this.#stop.signal.aborted) return false;
    Transfer.#heldBytes += more;
    this.#ownHeldBytes += more;
    return true;
  }
}
