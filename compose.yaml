# A server for teams. Put a reverse proxy with TLS in front of it: see docs/server.md.
#
#   export INKWELL_ADMIN_API_KEY=$(openssl rand -hex 32)
#   docker compose up -d
#   docker compose exec inkwell inkwell add-team platform
services:
  inkwell:
    build: .
    restart: unless-stopped
    environment:
      INKWELL_TRANSPORT: http
      INKWELL_PORT: "8192"
      INKWELL_MULTI_TENANT: "true"
      INKWELL_ADMIN_API_KEY: ${INKWELL_ADMIN_API_KEY:?set it to a long random key}
      INKWELL_PUBLIC_URL: ${INKWELL_PUBLIC_URL:-http://localhost:8192}
      INKWELL_ENABLE_DASHBOARD: "true"
      INKWELL_DASHBOARD_HOST: 0.0.0.0
      INKWELL_DASHBOARD_PORT: "8193"
    ports:
      - 127.0.0.1:8192:8192
      - 127.0.0.1:8193:8193
    volumes:
      - knowledge:/knowledge

volumes:
  knowledge:
