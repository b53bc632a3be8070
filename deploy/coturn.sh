#!/bin/sh
# Starts the TURN server. The secret stays off the command line, which others can read.
set -eu
: "${TURN_SECRET:?is empty}"

umask 077
cat >/run/coturn/turnserver.conf <<END
realm=$DOMAIN
use-auth-secret
static-auth-secret=$TURN_SECRET
listening-port=3478
listening-ip=$PRIVATE_IP
relay-ip=$PRIVATE_IP
external-ip=$PUBLIC_IP/$PRIVATE_IP
min-port=49152
max-port=65535
fingerprint
no-tls
# For one member: a mesh of eight takes an allocation for each caller, URL and network.
user-quota=64

# A member may send UDP to the internet and to this server, and to no network behind it.
no-tcp-relay
no-multicast-peers
denied-peer-ip=0.0.0.0-0.255.255.255
denied-peer-ip=10.0.0.0-10.255.255.255
denied-peer-ip=100.64.0.0-100.127.255.255
denied-peer-ip=127.0.0.0-127.255.255.255
denied-peer-ip=169.254.0.0-169.254.255.255
denied-peer-ip=172.16.0.0-172.31.255.255
denied-peer-ip=192.0.0.0-192.0.0.255
denied-peer-ip=192.168.0.0-192.168.255.255
denied-peer-ip=198.18.0.0-198.19.255.255
denied-peer-ip=240.0.0.0-255.255.255.255
denied-peer-ip=::ffff:0.0.0.0-::ffff:255.255.255.255
allowed-peer-ip=$PRIVATE_IP

log-file=stdout
pidfile=/run/coturn/pid
userdb=/run/coturn/users
END
exec turnserver -c /run/coturn/turnserver.conf "$@"
