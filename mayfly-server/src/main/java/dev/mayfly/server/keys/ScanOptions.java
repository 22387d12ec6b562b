package dev.mayfly.server.keys;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.WorkingMemory;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.text.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What SCAN and its kin have in common: the cursor, MATCH, COUNT and the shape of the reply. */
public final class ScanOptions {
  private final List<Slice> found = new ArrayList<>();
  private final WorkingMemory memory = new WorkingMemory();
  private @Nullable Slice pattern;
  private long count = 10;

  /**
   * Reads the options from index {@code from} on.
   *
   * @param ownOption given the index of another word, returns how many words it took: 0 if none
   */
  public ScanOptions(Call call, int from, IntUnaryOperator ownOption) {
    for (int index = from, taken; index < call.argc(); index += taken) {
      boolean hasValue = index + 1 < call.argc();
      taken = 2;
      if (hasValue && call.arg(index).is("COUNT")) {
        count = call.longArg(index + 1);
      } else if (hasValue && call.arg(index).is("MATCH")) {
        pattern = call.arg(index + 1);
      } else {
        taken = ownOption.applyAsInt(index);
      }
      if (taken == 0 || count < 1) {
        throw CommandError.syntax();
      }
    }
  }

  public static long cursor(Call call, int index) {
    try {
      return Long.parseUnsignedLong(call.arg(index).toString());
    } catch (NumberFormatException e) {
      throw CommandError.of("invalid cursor");
    }
  }

  public long count() {
    return count;
  }

  /** Whether there is no pattern, so that names need not be looked at. */
  public boolean matchesAll() {
    return pattern == null;
  }

  public boolean matches(Slice name) {
    return pattern == null || Glob.matches(pattern, name);
  }

  /** Adds a copy of an element to the reply. */
  public void add(Bytes element) {
    if (memory.mayCopy(element)) {
      found.add(Slice.of(element.toArray()));
    }
  }

  public void reply(Reply reply, long nextCursor) {
    memory.check();
    reply.array(2);
    reply.bulk(nextCursor);
    reply.array(found.size());
    found.forEach(reply::bulk);
  }
}
