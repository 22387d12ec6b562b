package dev.mayfly.server.core;

import dev.mayfly.engine.Store;
import dev.mayfly.server.resp.Args;
import java.util.ArrayList;
import java.util.List;

/** The commands that a client has queued since MULTI. */
public final class Transaction {
  public record Queued(Command command, Args args) {}

  /** The keys that a session watches. */
  public interface Watch extends Session.Attachment {
    /** The shards of those keys. */
    long shards();

    /** Whether none has changed or died. Their shards must be locked. */
    boolean isIntact(Call call);
  }

  private static final int HEAP_BYTES_PER_COMMAND = 80;

  /** The database of the last queued SELECT that access control has seen, or -1. */
  public int selectedDatabase = -1;

  private final List<Queued> queue = new ArrayList<>();
  private long shards;
  private long demand = Command.NO_DEMAND;
  private long bytes;
  private boolean spoiled;

  public List<Queued> queue() {
    return queue;
  }

  /** The shards that the queued commands need. */
  public long shards() {
    return shards;
  }

  /** The room that they need, or {@link Command#NO_DEMAND}. */
  public long demand() {
    return demand;
  }

  /** The memory of the queue itself. */
  public long bytes() {
    return bytes;
  }

  /** Whether a command was refused instead of queued, so that none may run. */
  public boolean isSpoiled() {
    return spoiled;
  }

  public boolean anyHas(Flag flag) {
    return queue.stream().anyMatch(queued -> queued.command.has(flag));
  }

  void spoil() {
    spoiled = true;
  }

  void add(Command command, Args args, Core core) {
    Store store = core.store();
    Args kept = args.copy();
    queue.add(new Queued(command, kept));
    shards |= command.locksMore() ? store.allShards() : command.shardsOf(kept, store);
    long before = bytes;
    bytes += HEAP_BYTES_PER_COMMAND + kept.heapBytes();
    core.sessions().noteGrowth(before, bytes);
    if (command.has(Flag.DENYOOM)) {
      demand = Math.max(0, demand) + command.demandOf(kept);
    }
  }
}
