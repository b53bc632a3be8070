import * as mls from 'ts-mls';
import { requireSameBytes } from '../harness/agreement.js';
import { tsMls } from '../harness/contenders.js';
import { loopOver } from '../harness/measure.js';
import type { Case } from '../harness/types.js';

type Member = Awaited<ReturnType<typeof mls.generateKeyPackage>>;

/** Of its X-Wing suites, the fastest: Ed25519 and AES-GCM run in WebCrypto. */
const suiteName = 'MLS_256_XWING_AES256GCM_SHA512_Ed25519';

function createMember(index: number, suite: mls.CiphersuiteImpl): Promise<Member> {
  const identity = new TextEncoder().encode(`member ${index}`);
  const credential = { credentialType: 'basic', identity } as const;
  return mls.generateKeyPackage(
    credential,
    mls.defaultCapabilities(),
    mls.defaultLifetime,
    [],
    suite,
  );
}

/** Commits the members' addition, and encodes what the committer must send. */
async function commitAdding(
  members: readonly Member[],
  state: mls.ClientState,
  cipherSuite: mls.CiphersuiteImpl,
): Promise<{ state: mls.ClientState; commit: Uint8Array; welcome: mls.Welcome; sent: number }> {
  const extraProposals = members.map(({ publicPackage }): mls.Proposal => ({
    proposalType: 'add',
    add: { keyPackage: publicPackage },
  }));
  const { newState, welcome, ...result } = await mls.createCommit(
    { state, cipherSuite },
    { extraProposals },
  );
  if (welcome === undefined) throw new Error('ts-mls made no Welcome for an add');
  const commit = mls.encodeMlsMessage(result.commit);
  const welcomeBytes = mls.encodeMlsMessage({
    welcome,
    wireformat: 'mls_welcome',
    version: 'mls10',
  });
  return { state: newState, commit, welcome, sent: commit.length + welcomeBytes.length };
}

async function receiveCommit(
  bytes: Uint8Array,
  state: mls.ClientState,
  suite: mls.CiphersuiteImpl,
): Promise<mls.ClientState> {
  const message = mls.decodeMlsMessage(bytes, 0)?.[0];
  if (message?.wireformat !== 'mls_private_message') throw new Error('ts-mls sent no commit');
  const { privateMessage } = message;
  return (await mls.processPrivateMessage(state, privateMessage, mls.emptyPskIndex, suite))
    .newState;
}

/**
 * The add that brings a ts-mls group to `size` members, as its committer and one other member see
 * it. This is MLS's cheapest change: the commit has no update path, and the Welcome no tree. Its
 * states are immutable, so the same add can be repeated.
 */
export async function tsMlsCases(size: number): Promise<Case[]> {
  const suite = await mls.getCiphersuiteImpl(mls.getCiphersuiteFromName(suiteName));
  const [founder, observer, newcomer] = [
    await createMember(0, suite),
    await createMember(1, suite),
    await createMember(2, suite),
  ];
  const others = [observer];
  for (let index = 3; index < size; index++) others.push(await createMember(index, suite));

  const groupId = crypto.getRandomValues(new Uint8Array(16));
  const alone = await mls.createGroup(
    groupId,
    founder.publicPackage,
    founder.privatePackage,
    [],
    suite,
  );
  const { state: committer, welcome } = await commitAdding(others, alone, suite);
  const member = await mls.joinGroup(
    welcome,
    observer.publicPackage,
    observer.privatePackage,
    mls.emptyPskIndex,
    suite,
    committer.ratchetTree,
  );

  const added = await commitAdding([newcomer], committer, suite);
  const updated = await receiveCommit(added.commit, member, suite);
  requireSameBytes(
    'the epochs of two ts-mls members',
    added.state.keySchedule.epochAuthenticator,
    updated.keySchedule.epochAuthenticator,
  );

  return [
    {
      contender: tsMls,
      operation: 'a join: each member',
      run: loopOver([added.commit], (commit) => receiveCommit(commit, member, suite)),
      traffic: () => ({ sent: 0, received: added.commit.length }),
    },
    {
      contender: tsMls,
      operation: 'a join: the keeper or committer',
      run: loopOver([[newcomer]], (members) => commitAdding(members, committer, suite)),
      traffic: () => ({ sent: added.sent, received: 0 }),
    },
  ];
}
