package dev.mayfly.server.core;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The clients of a server. Thread-safe. */
public final class Sessions {
  private static final int GROWTH_STEP_BYTES = 16 * 1024;

  private final Config config;
  private final InstantSource clock;
  private final ConcurrentSkipListMap<Long, Session> byId = new ConcurrentSkipListMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final AtomicInteger count = new AtomicInteger();
  private volatile @Nullable Account defaultUser;
  private volatile LongConsumer growthListener = _ -> {};

  Sessions(Config config, InstantSource clock) {
    this.config = config;
    this.clock = clock;
  }

  /** A session that CLIENT LIST shows. */
  public Session open(Link link) {
    Session session = openUnlisted(link);
    logOut(session);
    byId.put(session.id, session);
    count.incrementAndGet();
    return session;
  }

  /** A session for the server's own use, which needs no password. */
  public Session openUnlisted(Link link) {
    Session session = new Session(lastId.incrementAndGet(), link, clock.millis(), this);
    session.authenticated = true;
    return session;
  }

  /** The user of new connections. */
  public Account defaultUser() {
    return Objects.requireNonNull(defaultUser);
  }

  public void setDefaultUser(Account defaultUser) {
    this.defaultUser = defaultUser;
  }

  /** Whether a new connection can do nothing until it has logged in. */
  public boolean needLogin() {
    Account user = defaultUser();
    return user.needsPassword() || !user.isEnabled();
  }

  /** Leaves a session with the rights of a new connection. */
  public void logOut(Session session) {
    session.user = defaultUser();
    session.authenticated = !needLogin();
  }

  /** To be called on the session's own thread, while it holds no lock. */
  public void close(Session session) {
    session.kill();
    if (byId.remove(session.id) != null) {
      count.decrementAndGet();
    }
    session.detachAll();
    session.transaction = null;
    session.dropMail();
  }

  public @Nullable Session byId(long id) {
    return byId.get(id);
  }

  /** In the order of their arrival. */
  public Collection<Session> all() {
    return byId.values();
  }

  public int count() {
    return count.get();
  }

  /** Has {@code listener} told, on any thread and under any lock, of bytes that a session gains. */
  public void onGrowth(LongConsumer listener) {
    growthListener = listener;
  }

  /** Most changes are small and soon undone, so only those that pass a step are reported. */
  void noteGrowth(long before, long after) {
    long steps = after / GROWTH_STEP_BYTES - before / GROWTH_STEP_BYTES;
    if (steps > 0) {
      growthListener.accept(steps * GROWTH_STEP_BYTES);
    }
  }

  /** What the buffers of all clients together may hold. */
  public long bufferLimitBytes() {
    return config.get(Settings.MAXMEMORY_CLIENTS).bytes(config.get(Settings.MAXMEMORY));
  }
}
