# UNBUILT: this file has never been run through a container engine. See docs/server.md.

x-mindyou: &mindyou
  build: .
  restart: unless-stopped
  environment:
    MINDYOU_DATABASE_URL: postgresql://mindyou@database/mindyou
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    MINDYOU_PUBLIC_URL: ${MINDYOU_PUBLIC_URL:-}
  volumes:
    - config:/data
  depends_on:
    database:
      condition: service_healthy

services:
  serve:
    <<: *mindyou
    ports:
      # Loopback only: a TLS proxy on the host takes it from here.
      - 127.0.0.1:7463:7463

  worker:
    <<: *mindyou
    command: [worker]
    healthcheck:
      disable: true

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: mindyou
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image first starts a server that listens only on a socket and is about to restart.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mindyou]
      interval: 2s
      retries: 30

volumes:
  config:
  database:
