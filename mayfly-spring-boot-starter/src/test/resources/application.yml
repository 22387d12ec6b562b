mayfly:
  cache:
    timeout: 30s
    caches:
      products:
        ttl: 5m
        not-found: 20s
      userSessions:
        sliding: 1800
        max-age: 8h
      lists:
        ttl: 1m
        jitter: 10s
        local-tier: 100
