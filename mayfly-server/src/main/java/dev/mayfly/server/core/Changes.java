package dev.mayfly.server.core;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.Observer;
import dev.mayfly.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The one point that every change by a {@link Dispatcher}'s thread passes, expiry and eviction
 * included. It tells the listeners, and gathers the effects for the log.
 */
public final class Changes implements Observer {
  public static final int ALL_DATABASES = -1;

  private final Core core;
  private final Dispatcher dispatcher;
  private final Effects effects = new Effects();
  private @Nullable Runnable sequel;

  /** Whether the last effect is an HDEL to which more expired fields may be added. */
  private boolean loggingFields;

  Changes(Core core, Dispatcher dispatcher) {
    this.core = core;
    this.dispatcher = dispatcher;
  }

  public boolean logs() {
    return core.log() != null;
  }

  /** What will be logged when the outermost command ends, or on {@link #commitEffects}. */
  public Effects effects() {
    return effects;
  }

  /** Hands the effects to the log, unless a command is running. The locks must still be held. */
  public void commitEffects() {
    if (effects.count() > 0 && dispatcher.running() == null && sequel == null) {
      Effects.Log log = core.log();
      if (log != null) {
        log.append(effects);
      }
      effects.clear();
    }
  }

  /**
   * Has a change made as soon as the running command or walk is over, under its locks and in the
   * same batch of effects. One task can wait at a time.
   */
  public void beforeCommit(Runnable task) {
    sequel = task;
  }

  @Override
  public void unlocking() {
    if (sequel != null) {
      try {
        sequel.run();
      } finally {
        sequel = null;
      }
      commitEffects();
    }
  }

  /** Counts towards the next snapshot a change that no listener may hear of. */
  public void countSilentChange() {
    dispatcher.tally().changes++;
  }

  /** Handlers reach this by {@link Call#changed}. */
  public void changed(Key key, Event event) {
    dispatcher.tally().changes++;
    boolean created = key.takeCreated();
    for (ChangeListener listener : core.changeListeners.all()) {
      if (created) {
        listener.noticed(dispatcher, key, Event.NEW);
      }
      listener.changed(dispatcher, key, event);
    }
  }

  /** Tells the listeners that a key, which is still there, has expired or is being evicted. */
  public void announceRemoval(Key key, Removal cause) {
    changed(key, cause == Removal.EXPIRED ? Event.EXPIRED : Event.EVICTED);
    for (RemovalListener listener : core.removalListeners.all()) {
      listener.removing(dispatcher, key, cause);
    }
  }

  public void noticed(Key key, Event event) {
    for (ChangeListener listener : core.changeListeners.all()) {
      listener.noticed(dispatcher, key, event);
    }
  }

  /** Empties a database, or {@link #ALL_DATABASES}. Every shard must be locked. */
  public void flush(int database) {
    dispatcher.tally().changes +=
        database == ALL_DATABASES ? core.store().keys() : dispatcher.databases().size(database);
    for (ChangeListener listener : core.changeListeners.all()) {
      listener.flushing(dispatcher, database);
    }
    if (database == ALL_DATABASES) {
      dispatcher.databases().flushAll();
      for (Runnable hook : core.onFlushAll.all()) {
        hook.run();
      }
    } else {
      dispatcher.databases().flush(database);
    }
  }

  /** Every shard must be locked. */
  public void swap(int first, int second) {
    dispatcher.tally().changes++;
    for (ChangeListener listener : core.changeListeners.all()) {
      listener.swapping(dispatcher, first, second);
    }
    dispatcher.databases().swap(first, second);
  }

  @Override
  public void beforeChange(Key key) {
    for (ChangeListener listener : core.changeListeners.all()) {
      listener.beforeChange(dispatcher, key);
    }
  }

  @Override
  public void removing(Key key, Removal cause) {
    if (logs()) {
      effects.beginRemoval(key.database()).add("DEL").add(key.name());
    }
    announceRemoval(key, cause);
    commitEffects();
  }

  @Override
  public void removingField(Key key, Slice field) {
    if (!loggingFields && logs()) {
      loggingFields = true;
      effects.beginRemoval(key.database()).add("HDEL").add(key.name());
    }
    if (loggingFields) {
      effects.add(field);
    }
  }

  @Override
  public void fieldsExpired(Key key, boolean keyGoes) {
    if (keyGoes && !loggingFields && logs()) {
      effects.beginRemoval(key.database()).add("DEL").add(key.name());
    }
    loggingFields = false;
    changed(key, Event.FIELDS_EXPIRED);
    if (keyGoes) {
      changed(key, Event.DEL);
    }
    commitEffects();
  }
}
