package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Key;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.rdb.Bytes;
import dev.mayfly.server.rdb.Payload;
import java.io.IOException;

/** Builds the value of a payload aside, so that a bad one leaves its key as it is. */
final class Restorer {
  private final Bytes noName = new Bytes();
  private final Batcher batcher = new Batcher(this::build);
  private final ValueBuilder builder;
  private final Key scratch;
  private boolean sound;

  Restorer(Dispatcher dispatcher) {
    builder = new ValueBuilder(dispatcher.accessor());
    scratch = dispatcher.accessor().newKey();
  }

  /** Returns a scratch key in the shard of {@code key}, which the caller moves or deletes. */
  Key restore(Call call, Key key, byte[] payload, long deadlineMillis) {
    if (!Payload.isIntact(payload)) {
      throw CommandError.of("DUMP payload version or checksum are wrong");
    }
    call.accessor().openScratch(scratch, key.shard());
    boolean whole = false;
    try {
      ValueSize size = new ValueSize();
      Payload.readValue(payload, size);
      call.reserve(size.bytes);
      sound = true;
      Payload.readValue(payload, batcher.begin(0, noName, deadlineMillis, 0));
      batcher.flush();
      whole = sound && scratch.exists();
    } catch (IOException damage) {
      throw badData();
    } finally {
      if (!whole) {
        discard();
      }
    }
    if (!whole) {
      throw badData();
    }
    return scratch;
  }

  private ValueBatch build(ValueBatch batch) {
    for (int run = 0; run < batch.runCount() && sound; run++) {
      sound = builder.build(scratch, batch, batch.run(run));
    }
    builder.release(batch);
    return batch.clear();
  }

  private void discard() {
    sound = false;
    batcher.flush();
    if (scratch.exists()) {
      scratch.delete();
    }
  }

  private static CommandError badData() {
    return CommandError.of("Bad data format");
  }
}
