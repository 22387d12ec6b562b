package dev.mayfly.server.journal;

import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Hooks;

/** Passes effects to the streams that want them. While there is none, none are even gathered. */
public final class Journal implements Effects.Log {
  private final Core core;
  private final Hooks<EffectStream> streams = new Hooks<>(new EffectStream[0]);

  public Journal(Core core) {
    this.core = core;
  }

  /** Every shard must be locked, so that the stream starts between two commands. */
  public synchronized void attach(EffectStream stream) {
    streams.add(stream);
    core.setLog(this);
  }

  public synchronized void detach(EffectStream stream) {
    streams.set(stream, false);
    if (streams.all().length == 0) {
      core.setLog(null);
    }
  }

  @Override
  public void append(Effects effects) {
    for (EffectStream stream : streams.all()) {
      stream.append(effects);
    }
  }
}
