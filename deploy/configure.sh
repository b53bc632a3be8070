#!/bin/sh
# Writes the settings of a deployment, with new secrets, to .env beside this file.
set -eu

fail() {
  printf '%s\n' "$1" >&2
  exit 2
}

# Takes a value, its pattern, and what it should be.
check() {
  if [ "$(printf '%s' "$1" | grep -Ex "$2" | head -n 1)" != "$1" ] || [ -z "$1" ]; then
    fail "$3"
  fi
}

secret() {
  od -An -N32 -tx1 /dev/urandom | tr -d ' \n'
}

if [ $# -lt 2 ] || [ $# -gt 4 ]; then
  fail 'Usage: configure.sh DOMAIN ORIGINS [PUBLIC_IP [PRIVATE_IP]]'
fi
origin='[a-z-]+://[A-Za-z0-9.:-]+/?'
ip='([0-9]{1,3}\.){3}[0-9]{1,3}'
check "$1" '[A-Za-z0-9.-]+' 'DOMAIN must be a name such as relay.example.com, with no https://'
check "$2" "$origin(,$origin)*" 'ORIGINS must be such as https://app.example.com, with commas between them'
if [ $# -ge 3 ]; then
  check "$3" "$ip" 'PUBLIC_IP must be an IPv4 address'
  check "${4:-$3}" "$ip" 'PRIVATE_IP must be an IPv4 address'
fi

file="$(dirname "$0")/.env"
if [ -e "$file" ]; then
  fail "$file exists, and holds secrets that may be in use. Edit it, or remove it first."
fi
umask 077
cat >"$file" <<END
DOMAIN=$(printf '%s' "$1" | tr '[:upper:]' '[:lower:]')
PUBLIC_IP=${3:-}
PRIVATE_IP=${4:-${3:-}}
REDIS_PASSWORD=$(secret)
TURN_SECRET=$(secret)
LIVEKIT_SECRET=$(secret)
# The relays read every CONCLAVE_ variable here.
CONCLAVE_ORIGINS=$2
CONCLAVE_JWT_SECRET=$(secret)
END
echo "Wrote $file. Your app's server signs its users' tokens with the CONCLAVE_JWT_SECRET in it."
