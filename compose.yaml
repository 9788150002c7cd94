# Put VAULT, PUBLIC_URL and TZ in a file named .env beside this one. See docs/remote.md.
services:
  my-bridge:
    build: .
    user: "1000:1000"
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports:
      - "127.0.0.1:8751:8751"
    volumes:
      - type: bind
        source: ${VAULT:?set VAULT to the folder of your vault}
        target: /vault
        bind:
          create_host_path: false
      - state:/state
    environment:
      TZ: ${TZ:-UTC}
      MY_BRIDGE_PUBLIC_URL: ${PUBLIC_URL:-${MY_BRIDGE_PUBLIC_URL:-}}
      MY_BRIDGE_OWNER_SECRET: ${OWNER_SECRET:-${MY_BRIDGE_OWNER_SECRET:-}}
      # These come from .env or the shell, and are left out where neither sets them.
      MY_BRIDGE_READ_ONLY:
      MY_BRIDGE_DISABLE:
      MY_BRIDGE_ONLY:
      MY_BRIDGE_PROTECT:
      MY_BRIDGE_HIDE:
      MY_BRIDGE_REVIEW:
      MY_BRIDGE_ALLOW_COMMAND:
      MY_BRIDGE_ALLOW_LINK:
      MY_BRIDGE_ALLOW_HOST:
      MY_BRIDGE_HTTP_TOKEN:
      MY_BRIDGE_CONFIG_DIR:
      MY_BRIDGE_LOCALE:
      MY_BRIDGE_DAILY_FORMAT:
      MY_BRIDGE_CACHE_MB:
      MY_BRIDGE_MAX_REPLY:
      MY_BRIDGE_MODEL:
      MY_BRIDGE_LOG:
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8751/health"]
      interval: 30s
      timeout: 5s

volumes:
  state:
