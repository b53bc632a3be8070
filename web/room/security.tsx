// The safety code, and the last handshake as this member measured it.
import type { Epoch, HandshakeRound, Member } from 'pq-conclave';
import type { ComponentChildren, VNode } from 'preact';
import { formatBytes, inGroups } from '../ui/format.js';
import { Name } from '../ui/person.js';
import type { Meeting } from './meeting.js';
import { Ring } from './ring.js';

const MAX_LISTED_NAMES = 24;

function sum(rounds: readonly HandshakeRound[]): HandshakeRound {
  const total = (field: keyof HandshakeRound): number =>
    rounds.reduce((soFar, round) => soFar + round[field], 0);
  return {
    durationMs: total('durationMs'),
    bytesSent: total('bytesSent'),
    bytesReceived: total('bytesReceived'),
  };
}

function Row({ round, children }: { round: HandshakeRound; children: ComponentChildren }): VNode {
  return (
    <tr>
      <th scope="row">{children}</th>
      <td>{round.durationMs.toFixed(1)} ms</td>
      <td>{formatBytes(round.bytesSent)}</td>
      <td>{formatBytes(round.bytesReceived)}</td>
    </tr>
  );
}

function Rounds({ epoch: { rounds }, names }: { epoch: Epoch; names: readonly string[] }): VNode {
  const total = sum(rounds);
  const percent = (ms: number): string => `${(100 * ms) / (total.durationMs || 1)}%`;
  return (
    <table id="rounds" class="rounds">
      <thead>
        <tr>
          {['Step', 'Time', 'Sent', 'Received'].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody id="round-rows">
        {rounds.map((round, index) => (
          <Row key={index} round={round}>
            <span class="round-name">
              {index + 1}. {names[index]}
            </span>
            <svg class="timeline" aria-hidden="true">
              <rect
                x={percent(sum(rounds.slice(0, index)).durationMs)}
                width={percent(round.durationMs)}
                height="100%"
              />
            </svg>
          </Row>
        ))}
      </tbody>
      <tfoot>
        <Row round={total}>Total</Row>
      </tfoot>
    </table>
  );
}

function Names({ of }: { of: readonly Member[] }): VNode {
  return (
    <>
      {of.slice(0, MAX_LISTED_NAMES).map((member, index) => (
        <span key={member.id}>
          {index > 0 && ', '}
          <Name of={member} />
        </span>
      ))}
      {of.length > MAX_LISTED_NAMES && ` and ${of.length - MAX_LISTED_NAMES} more`}
    </>
  );
}

function Makers({ epoch: { members, ring } }: { epoch: Epoch }): VNode {
  const inRing = new Set(ring.map(({ id }) => id));
  const handed = members.filter(({ id }) => !inRing.has(id));
  return (
    <dl class="makers">
      <dt>In the ring, making the key</dt>
      <dd id="in-ring">
        <Names of={ring} />
      </dd>
      {handed.length > 0 && (
        <>
          <dt>
            Handed the key by <Names of={ring.slice(0, 1)} />
          </dt>
          <dd id="handed">
            <Names of={handed} />
          </dd>
        </>
      )}
    </dl>
  );
}

export function Security({ meeting }: { meeting: Meeting }): VNode {
  const { room, setup } = meeting;
  const epoch = meeting.epoch.value;
  return (
    <div class="panel-body security">
      <h3>Safety code</h3>
      <p id="safety-code" class="safety-code">
        {inGroups(epoch.safetyCode, 5)}
      </p>
      <p class="hint">
        It changes with every key. Compare it in person or by phone: equal codes mean the same key
        and the same members. Names are chosen freely: only a fingerprint says who someone is.
      </p>
      <div class="subhead">
        <h3>Last handshake</h3>
        <button class="small" onClick={() => meeting.attempt('No new key was made', room.rekey())}>
          New key
        </button>
      </div>
      <Ring members={epoch.ring} self={room.self} />
      <Makers epoch={epoch} />
      {epoch.rounds.length > 0 && <Rounds epoch={epoch} names={setup.choice.roundNames} />}
      <p class="hint">
        {setup.choice.algorithms}, on the{' '}
        <strong id="backend">{setup.suite.backend === 'simd' ? 'SIMD' : 'portable'}</strong>{' '}
        WebAssembly core.
      </p>
    </div>
  );
}
