package dev.mayfly.server.core;

import static java.util.Objects.requireNonNull;

import dev.mayfly.engine.Store;
import dev.mayfly.engine.memory.SystemMemory;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What all threads of one server share, and the points where its features attach. It knows none of
 * them, and holds no logic of its own.
 */
@SuppressWarnings("unchecked") // arrays of generic hooks
public final class Core {
  /** Gates that each call must pass. */
  public final Hooks<Gate> gates = new Hooks<>(new Gate[0]);

  public final Hooks<ChangeListener> changeListeners = new Hooks<>(new ChangeListener[0]);

  /** Run after each handler, failed or nested ones too, while its locks are still held. */
  public final Hooks<Consumer<Call>> afterCall = new Hooks<>((Consumer<Call>[]) new Consumer<?>[0]);

  public final Hooks<Timing> timings = new Hooks<>(new Timing[0]);

  public final Hooks<SizeListener> sizeListeners = new Hooks<>(new SizeListener[0]);

  /**
   * While there are any, a loop holds its replies until it has served all who are ready and run
   * these.
   */
  public final Hooks<Runnable> beforeReplies = new Hooks<>(new Runnable[0]);

  public final Hooks<RemovalListener> removalListeners = new Hooks<>(new RemovalListener[0]);

  /** Run about ten times a second by one event loop, which holds no lock. */
  public final Hooks<Consumer<Dispatcher>> ticks =
      new Hooks<>((Consumer<Dispatcher>[]) new Consumer<?>[0]);

  /** Run under every lock when all databases have been emptied. */
  public final Hooks<Runnable> onFlushAll = new Hooks<>(new Runnable[0]);

  /** Run once the loops are running and the port is open. */
  public final Hooks<Runnable> onStart = new Hooks<>(new Runnable[0]);

  /** Run in reverse order once the loops have stopped. Each stops whatever threads it has. */
  public final Hooks<Runnable> onClose = new Hooks<>(new Runnable[0]);

  private final Config config;
  private final InstantSource clock;
  private final Store store;
  private final Sessions sessions;
  private final Timers timers;
  private final CommandTable commands = new CommandTable();
  private final Stats stats = new Stats();
  private final InfoSections info = new InfoSections();
  private final Map<Class<?>, Object> services = new ConcurrentHashMap<>();
  private final CompletableFuture<Boolean> shutdown = new CompletableFuture<>();
  private volatile Effects.@Nullable Log log;
  private volatile Lifetimes.@Nullable Source lifetimes;
  private volatile boolean timesEachCall;
  private volatile long largeCallBytes = Long.MAX_VALUE;
  private volatile boolean replica;
  private volatile boolean importing;
  private volatile boolean halfChanged;
  private volatile int port;

  /**
   * Creates the core and its empty store.
   *
   * @param alarm wakes the loop that takes care of a shard; that of shard 0 also runs the timers
   */
  public Core(Config config, InstantSource clock, int shards, IntConsumer alarm) {
    this.config = config;
    this.clock = clock;
    this.store = new Store(shards, config.get(Settings.DATABASES), SystemMemory.open(), alarm);
    this.sessions = new Sessions(config, clock);
    this.timers = new Timers(() -> alarm.accept(0));
  }

  public Config config() {
    return config;
  }

  public InstantSource clock() {
    return clock;
  }

  public Store store() {
    return store;
  }

  public Sessions sessions() {
    return sessions;
  }

  public Timers timers() {
    return timers;
  }

  public CommandTable commands() {
    return commands;
  }

  public Stats stats() {
    return stats;
  }

  public InfoSections info() {
    return info;
  }

  /** Offers one feature's object to those that are installed after it. */
  public <T> T provide(Class<T> type, T service) {
    services.put(type, service);
    return service;
  }

  public <T> T service(Class<T> type) {
    return type.cast(requireNonNull(services.get(type), type.getName()));
  }

  public Effects.@Nullable Log log() {
    return log;
  }

  /** Every shard must be locked, so that no command sees the change half way. */
  public void setLog(Effects.@Nullable Log log) {
    this.log = log;
  }

  public void setLifetimes(Lifetimes.@Nullable Source lifetimes) {
    this.lifetimes = lifetimes;
  }

  /** See {@link Timing#timed}. */
  public void setTimesEachCall(boolean timesEachCall) {
    this.timesEachCall = timesEachCall;
  }

  /** The least size of a request or reply that the {@link #sizeListeners} hear of. */
  public long largeCallBytes() {
    return largeCallBytes;
  }

  public void setLargeCallBytes(long largeCallBytes) {
    this.largeCallBytes = largeCallBytes;
  }

  public boolean isReplica() {
    return replica;
  }

  /** A replica hides dead keys, and leaves all removing to its primary. */
  public synchronized void setReplica(boolean replica) {
    this.replica = replica;
    store.setRemovesKeys(!replica && !importing);
  }

  public boolean isImporting() {
    return importing;
  }

  /** An importing server hides dead keys too, and leaves all removing to the tool that feeds it. */
  public synchronized void setImporting(boolean importing) {
    this.importing = importing;
    store.setRemovesKeys(!replica && !importing);
  }

  /** To be called before replies leave by another way than through an event loop. */
  public void runBeforeReplies() {
    for (Runnable barrier : beforeReplies.all()) {
      barrier.run();
    }
  }

  /** The port that is listened on, or 0. */
  public int port() {
    return port;
  }

  public void setPort(int port) {
    this.port = port;
  }

  /** Completes when the server should stop. It is or turns false if writes have been lost. */
  public CompletableFuture<Boolean> shutdown() {
    return shutdown;
  }

  /** Whether the keyspace holds part of a script's work, and so must not be saved. */
  public boolean isHalfChanged() {
    return halfChanged;
  }

  /** Ends logging and saving for good, on the way to stopping. Every shard must be locked. */
  public void markHalfChanged() {
    halfChanged = true;
    log = null;
  }

  @Nullable Lifetimes lifetimesOf(Call call) {
    Lifetimes.Source source = lifetimes;
    return source == null ? null : source.of(call);
  }

  boolean timesEachCall() {
    return timesEachCall;
  }
}
