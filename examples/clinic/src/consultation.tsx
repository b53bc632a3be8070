import type { Room } from 'pq-conclave';
import { type ReactNode, useCallback, useState, useSyncExternalStore } from 'react';
import { Call } from './call.js';
import { Chat } from './chat.js';
import { explain } from './explain.js';
import type { Knock } from './use-room.js';

interface Props {
  readonly room: Room;
  readonly host: string | undefined;
  readonly knocks: readonly Knock[];
  readonly onLeave: () => void;
}

function useLatest<Name extends 'epoch' | 'status'>(room: Room, name: Name): Room[Name] {
  const subscribe = useCallback((changed: () => void) => room.on(name, changed), [room, name]);
  return useSyncExternalStore(subscribe, () => room[name]);
}

function WaitingRoom({ knocks }: Pick<Props, 'knocks'>): ReactNode {
  return (
    <section aria-label="Waiting room" aria-live="polite">
      <h2>Waiting room</h2>
      <label>
        Send this link to your patient
        <input readOnly value={location.href} onFocus={({ target }) => target.select()} />
      </label>
      <ul>
        {knocks.map(({ member, answer }) => (
          <li key={member.id} className="knock">
            <bdi>{member.name}</bdi>
            <button onClick={() => answer(false)}>Turn away</button>
            <button className="primary" onClick={() => answer(true)}>
              Admit
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Consultation({ room, host, knocks, onLeave }: Props): ReactNode {
  const { members, safetyCode } = useLatest(room, 'epoch');
  const status = useLatest(room, 'status');
  const [problem, setProblem] = useState('');
  const onError = useCallback((error: unknown) => setProblem(explain(error)), []);
  const isHost = room.self.fingerprint === host;

  return (
    <div className="consultation">
      <header>
        <h1 className="brand">Clinic</h1>
        <p role="status" title="Everyone in the room should see the same digits">
          {status === 'reconnecting'
            ? 'Reconnecting…'
            : `Safety code${safetyCode.replace(/\d{5}/g, ' $&')}`}
        </p>
        <button onClick={onLeave}>Leave</button>
      </header>
      <main>
        {problem && (
          <p role="alert">
            {problem} <button onClick={() => setProblem('')}>Dismiss</button>
          </p>
        )}
        <Call room={room} onError={onError} />
      </main>
      <aside>
        {isHost && <WaitingRoom knocks={knocks} />}
        <section aria-label="In the room">
          <h2>In the room</h2>
          <ul>
            {members.map(({ id, name, fingerprint }) => (
              <li key={id}>
                <bdi>{name}</bdi>
                {fingerprint === host && <span className="tag">doctor</span>}
                {isHost && id !== room.self.id && (
                  <button onClick={() => void room.remove(id).catch(onError)}>End visit</button>
                )}
              </li>
            ))}
          </ul>
        </section>
        <Chat room={room} members={members} onError={onError} />
      </aside>
    </div>
  );
}
