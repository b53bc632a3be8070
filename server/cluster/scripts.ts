// Every change to the shared state is one of these Lua scripts, and so is atomic. Each starts by
// checking the caller's lease on Redis's own clock. That is the fence: a relay whose lease has
// lapsed can neither take a room nor reach another relay, whatever it believes.

/**
 * leases: lease id -> expiry. owners: room id -> lease id. holdings: "<lease id>:<room id>", in
 * order, to find a dead lease's rooms.
 */
export const KEY_NAMES = ['leases', 'owners', 'holdings'] as const;

const PRELUDE = `
local leases, owners, holdings = KEYS[1], KEYS[2], KEYS[3]
local channels, me = ARGV[1], ARGV[2]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function is_live(lease)
  return tonumber(redis.call('ZSCORE', leases, lease) or 0) > now
end
`;

const FENCE = `
if not is_live(me) then return redis.error_reply('ERR the lease has lapsed') end
`;

/**
 * A full Redis refuses a script's first write if that adds data, and no later one. This write adds
 * none, so leases and claims go on when journals have taken all the memory.
 */
const EVEN_IF_FULL = `
redis.call('ZREM', leases, '')
`;

const RELEASE = `
local function release(lease, room)
  if redis.call('HGET', owners, room) == lease then redis.call('HDEL', owners, room) end
  redis.call('ZREM', holdings, lease .. ':' .. room)
end
`;

/** Announces lapsed leases and clears their rooms, a bounded number at a time. */
const SWEEP = `${RELEASE}
for _, lease in ipairs(redis.call('ZRANGEBYSCORE', leases, '-inf', now)) do
  redis.call('PUBLISH', channels .. 'ended', lease)
  local held = redis.call('ZRANGEBYLEX', holdings, '[' .. lease .. ':', '(' .. lease .. ';', 'LIMIT', 0, 1000)
  for _, entry in ipairs(held) do release(lease, string.sub(entry, #lease + 2)) end
  if #held < 1000 then redis.call('ZREM', leases, lease) end
end
`;

/** For the scripts that take a room id, and its journal as a fourth key. */
const OWNER = `${PRELUDE}${FENCE}
local journal = KEYS[4]
if redis.call('HGET', owners, ARGV[3]) ~= me then return redis.error_reply('ERR the room has moved') end
`;

export const SCRIPTS = {
  /** Takes the lease's duration, and the id of this relay's previous lease, which it gives up. */
  acquireLease: `${PRELUDE}${EVEN_IF_FULL}
redis.call('ZADD', leases, 'XX', 0, ARGV[4])
redis.call('ZADD', leases, now + ARGV[3], me)
${SWEEP}`,

  /** Takes the lease's duration. */
  renewLease: `${PRELUDE}${FENCE}${EVEN_IF_FULL}
redis.call('ZADD', leases, now + ARGV[3], me)
${SWEEP}`,

  resignLease: `${PRELUDE}${EVEN_IF_FULL}
redis.call('ZADD', leases, 'XX', 0, me)
${SWEEP}`,

  /** Takes a room id. Returns its owner, who is the caller if it had none alive. */
  claimRoom: `${PRELUDE}${FENCE}${EVEN_IF_FULL}
local owner = redis.call('HGET', owners, ARGV[3])
if owner and is_live(owner) then return owner end
redis.call('HSET', owners, ARGV[3], me)
redis.call('ZADD', holdings, 0, me .. ':' .. ARGV[3])
return me`,

  /** Takes a room id. */
  releaseRoom: `${PRELUDE}${FENCE}${RELEASE}
release(me, ARGV[3])`,

  /** Takes a lifetime, an index and an entry. Answers as `JournalStore.append` does. */
  appendToJournal: `${OWNER}
local index = tonumber(ARGV[5])
if index > 0 and redis.pcall('XLEN', journal) ~= index then return 'moved' end
if type(redis.pcall('XADD', journal, '*', 'entry', ARGV[6])) ~= 'string' then return 'refused' end
if index == 0 then redis.call('XTRIM', journal, 'MAXLEN', 1) end
redis.call('PEXPIRE', journal, ARGV[4])
return 'added'`,

  /** Takes a lifetime and a length. Returns 1 if the journal has that length. */
  keepJournal: `${OWNER}
redis.call('PEXPIRE', journal, ARGV[4])
return redis.pcall('XLEN', journal) == tonumber(ARGV[5])`,

  removeJournal: `${OWNER}
redis.call('DEL', journal)`,

  /** Takes a lease id and a packet. Returns 0 if that lease's holder is gone. */
  sendPacket: `${PRELUDE}${FENCE}
if not is_live(ARGV[3]) then return 0 end
return redis.call('PUBLISH', channels .. ARGV[3], ARGV[4])`,
} as const;

export type ScriptName = keyof typeof SCRIPTS;
