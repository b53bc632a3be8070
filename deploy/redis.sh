#!/bin/sh
# Starts Redis for the relays. The password stays off the command line, which others can read.
set -eu
: "${REDISCLI_AUTH:?is empty, and must be the password}"

exec redis-server - "$@" <<END
dir /data
port 6379
save ""
appendonly yes
# The journals of three relays, which run at once during an update, and half as much again.
maxmemory 576mb
maxmemory-policy noeviction
# Nobody can log in as this user, but Redis replays its file with this user's rights.
user default off ~* &* +@all
user conclave on >$REDISCLI_AUTH ~{pq-conclave}:* &pq-conclave:* +client|setname +select +ping +subscribe +publish +eval +time +wait +hget +hset +hdel +zadd +zrem +zscore +zrangebyscore +zrangebylex +xadd +xlen +xrange +xtrim +del +pexpire
END
