# Two relays, Redis, TLS, a TURN server and an SFU on one Linux host. docs/deploy.md has the steps.
name: conclave

# Media needs the host's own ports, and the relay its members' real addresses. So all services
# share the host's network, and those that are not public listen on loopback.
x-service: &service
  network_mode: host
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  ulimits:
    nofile: 65536
  logging:
    driver: local

x-relay: &relay
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  stop_grace_period: 15s
  depends_on:
    redis:
      condition: service_healthy

x-relay-environment: &relay-environment
  CONCLAVE_HOST: 127.0.0.1
  CONCLAVE_TRUSTED_PROXIES: 1
  CONCLAVE_DRAIN_DELAY_MS: 3000
  CONCLAVE_ORIGINS: ${CONCLAVE_ORIGINS:?run deploy/configure.sh}
  CONCLAVE_JWT_SECRET: ${CONCLAVE_JWT_SECRET:?run deploy/configure.sh}
  CONCLAVE_REDIS: redis://conclave:${REDIS_PASSWORD:?run deploy/configure.sh}@127.0.0.1:6379
  CONCLAVE_REDIS_MAX_JOURNAL_BYTES: 134217728
  CONCLAVE_TURN_URLS: turn:${DOMAIN}:3478?transport=udp,turn:${DOMAIN}:3478?transport=tcp
  CONCLAVE_TURN_SECRET: ${TURN_SECRET:?run deploy/configure.sh}
  CONCLAVE_LIVEKIT_URL: wss://${DOMAIN}:443
  CONCLAVE_LIVEKIT_API_KEY: conclave
  CONCLAVE_LIVEKIT_API_SECRET: ${LIVEKIT_SECRET:?run deploy/configure.sh}

services:
  relay-1:
    <<: *relay
    environment:
      <<: *relay-environment
      PORT: 8081
      CONCLAVE_METRICS_PORT: 9081

  relay-2:
    <<: *relay
    environment:
      <<: *relay-environment
      PORT: 8082
      CONCLAVE_METRICS_PORT: 9082

  redis:
    <<: *service
    image: redis:7.2.11-alpine
    user: redis
    entrypoint: [sh, /etc/conclave/redis.sh, --bind, 127.0.0.1]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - ./redis.sh:/etc/conclave/redis.sh:ro
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -e, -p, '6379', --user, conclave, ping]
      interval: 5s

  caddy:
    <<: *service
    build:
      # A new volume takes the owner of its folder in the image.
      dockerfile_inline: |
        FROM caddy:2.11.2-alpine
        RUN chown -R nobody:nobody /data
    user: nobody
    entrypoint: [caddy, run, --config, /etc/conclave/Caddyfile]
    # Caddy gains this right from its file, which no-new-privileges would forbid.
    cap_add: [NET_BIND_SERVICE]
    security_opt: []
    environment:
      DOMAIN: ${DOMAIN:?run deploy/configure.sh}
      XDG_DATA_HOME: /data
    volumes:
      - ./Caddyfile:/etc/conclave/Caddyfile:ro
      - certificates:/data

  coturn:
    <<: *service
    image: coturn/coturn:4.18.0-alpine
    user: nobody
    entrypoint: [sh, /etc/conclave/coturn.sh]
    # The image marks turnserver with this right, and it cannot start if that is dropped.
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN}
      PUBLIC_IP: ${PUBLIC_IP:?give deploy/configure.sh the host's address}
      PRIVATE_IP: ${PRIVATE_IP:?give deploy/configure.sh the host's address}
      TURN_SECRET: ${TURN_SECRET}
    volumes:
      - ./coturn.sh:/etc/conclave/coturn.sh:ro
    tmpfs: ['/run/coturn:mode=1777']

  livekit:
    <<: *service
    image: livekit/livekit-server:v1.13.5
    user: nobody
    entrypoint: [/livekit-server]
    environment:
      LIVEKIT_CONFIG: |
        port: 7880
        bind_addresses: [127.0.0.1]
        keys:
          conclave: '${LIVEKIT_SECRET}'
        logging:
          json: true
        rtc:
          udp_port: 7882
          tcp_port: 7881
          node_ip: ${PUBLIC_IP}
          use_external_ip: false
          ips:
            includes: [${PRIVATE_IP}/32]
          # Without one, LiveKit sends callers to Google's and Twilio's.
          stun_servers: ['${DOMAIN}:3478']

volumes:
  certificates:
  redis:
