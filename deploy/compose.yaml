# Settings go in a .env file beside this one. It needs POSTGRES_PASSWORD, of letters and digits.
name: steadychat

services:
  app:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DATABASE_URL: postgres://steadychat:${POSTGRES_PASSWORD:?set it in .env}@postgres/steadychat
      REDIS_URL: redis://redis
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
    init: true
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: steadychat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=steadychat]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  data:
  postgres:
