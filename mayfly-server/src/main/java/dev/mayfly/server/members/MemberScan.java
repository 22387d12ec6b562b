package dev.mayfly.server.members;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.member.MemberCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.keys.ScanOptions;
import java.util.function.Function;

/** One call of HSCAN or SSCAN. */
public final class MemberScan {
  private static final int EMPTY_BUCKETS_PER_MEMBER = 10;

  private final Call call;
  private final MemberCursor members;
  private boolean withValues = true;

  private MemberScan(Call call, MemberCursor members) {
    this.call = call;
    this.members = members;
  }

  /** The cursor is checked before the key is opened, and the options only if the key exists. */
  public static void run(Call call, Function<Call, MemberCursor> open) {
    long cursor = ScanOptions.cursor(call, 2);
    new MemberScan(call, open.apply(call)).from(cursor);
  }

  private void from(long start) {
    ScanOptions scan =
        new ScanOptions(call, members.key().exists() ? 3 : call.argc(), this::option);
    long cursor = start;
    long effort = 0;
    do {
      int met = 0;
      for (cursor = members.startScan(cursor); members.next(); met++) {
        Slice name = members.readName();
        if (scan.matches(name)) {
          scan.add(name);
          if (withValues && members instanceof HashCursor hash) {
            scan.add(hash.value());
          }
        }
      }
      effort += Math.max(1, met * EMPTY_BUCKETS_PER_MEMBER); // dead fields must not prolong a call
    } while (cursor != 0 && effort / EMPTY_BUCKETS_PER_MEMBER < scan.count());
    scan.reply(call.reply(), cursor);
  }

  private int option(int index) {
    if (call.arg(index).is("NOSCORES")) {
      throw CommandError.of("NOSCORES option can only be used in ZSCAN");
    }
    if (!call.arg(index).is("NOVALUES")) {
      return 0;
    }
    if (!(members instanceof HashCursor)) {
      throw CommandError.of("NOVALUES option can only be used in HSCAN");
    }
    withValues = false;
    return 1;
  }
}
