import type { Member, Room, RoomStream } from 'pq-conclave';
import { type ReactNode, type SubmitEvent, useCallback, useEffect, useState } from 'react';

/** A file is received into memory. */
const MAX_FILE_BYTES = 100_000_000;
const MAX_ENTRIES = 500;

interface Props {
  readonly room: Room;
  readonly members: readonly Member[];
  readonly onError: (error: unknown) => void;
}

interface Entry {
  readonly from?: string;
  /** Set on what is private. */
  readonly to?: string;
  readonly text: string;
  readonly file?: Blob;
}

/** A bare type, so that the browser saves the file and never shows it as a page of this site. */
const readFile = ({ stream }: RoomStream): Promise<Blob> =>
  new Response(stream, { headers: { 'content-type': 'application/octet-stream' } }).blob();

function Download({ name, file }: { name: string; file: Blob }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return (
    <a href={url} download={name}>
      {name}
    </a>
  );
}

function Line({ from, to, text, file }: Entry): ReactNode {
  return (
    <li className={to === undefined ? undefined : 'private'}>
      <bdi>{from}</bdi> {to !== undefined && <span className="tag">only to {to}</span>}
      <p>{file ? <Download name={text} file={file} /> : text}</p>
    </li>
  );
}

export function Chat({ room, members, onError }: Props): ReactNode {
  const [entries, setEntries] = useState<readonly (Entry & { id: string })[]>([]);
  const [recipient, setRecipient] = useState<Member>();
  const [progress, setProgress] = useState<number>();
  const add = useCallback((entry: Entry) => {
    const id = crypto.randomUUID();
    setEntries((all) => [...all, { ...entry, id }].slice(-MAX_ENTRIES));
  }, []);

  useEffect(() => {
    const stops = [
      room.on('message', ({ from, data, isPrivate }) => {
        if (typeof data === 'string')
          add({ from: from.name, to: isPrivate ? 'you' : undefined, text: data });
      }),
      room.on('stream', (offer) => {
        const { from, metadata, size = Infinity, isPrivate } = offer;
        const text = typeof metadata === 'string' ? metadata : 'file';
        const to = isPrivate ? 'you' : undefined;
        if (size > MAX_FILE_BYTES) void offer.stream.cancel();
        else readFile(offer).then((file) => add({ from: from.name, to, text, file }), onError);
      }),
      room.on('gap', () => add({ text: 'Some messages may be missing here.' })),
    ];
    return () => stops.forEach((stop) => stop());
  }, [room, add, onError]);

  const to = recipient?.id;
  const showSent = (text: string): void => add({ from: 'You', to: recipient?.name, text });
  // A form's `action` would clear the field later, and with it whatever was typed meanwhile.
  const sendText = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const text = new FormData(event.currentTarget).get('text') as string;
    event.currentTarget.reset();
    room.send(text, { to }).then(() => showSent(text), onError);
  };
  const sendFile = (file: File): void => {
    if (file.size > MAX_FILE_BYTES) {
      onError(`A file may have at most ${MAX_FILE_BYTES / 1e6} MB.`);
      return;
    }
    setProgress(0);
    room
      .sendStream(file, {
        to,
        metadata: file.name,
        onProgress: ({ received }) => setProgress(received / (file.size || 1)),
      })
      .finally(() => setProgress(undefined))
      .then(() => showSent(`Sent ${file.name}`), onError);
  };

  // A recipient who has left stays chosen, so that a private message never goes to everyone.
  const others = members.filter(({ id }) => id !== room.self.id);
  const hasLeft = recipient && !others.some(({ id }) => id === to);
  return (
    <section className="chat" aria-label="Messages">
      <h2>Messages</h2>
      <div className="log" role="log" tabIndex={0}>
        <ol>
          {entries.map((entry) => (
            <Line key={entry.id} {...entry} />
          ))}
        </ol>
      </div>
      <form onSubmit={sendText}>
        <input name="text" aria-label="Message" placeholder="Write a message" required />
        <button className="primary">Send</button>
      </form>
      <div className="row">
        <select
          aria-label="Recipient"
          value={to ?? ''}
          onChange={({ target }) => setRecipient(others.find(({ id }) => id === target.value))}
        >
          <option value="">To everyone</option>
          {others.map(({ id, name }) => (
            <option key={id} value={id}>
              Only to {name}
            </option>
          ))}
          {hasLeft && <option value={to}>{recipient.name} has left</option>}
        </select>
        <label className="button">
          Send a file
          <input
            type="file"
            disabled={progress !== undefined}
            onChange={({ target }) => {
              const file = target.files?.[0];
              target.value = '';
              if (file) sendFile(file);
            }}
          />
        </label>
      </div>
      {progress !== undefined && <progress aria-label="Sending" value={progress} />}
    </section>
  );
}
