package dev.mayfly.server.members;

import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.member.MemberCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.keys.ScanOptions;
import dev.mayfly.server.resp.Reply;
import java.util.function.Function;

/** One call of HSCAN or SSCAN. */
public final class MemberScan {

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
    HashCursor values = withValues && members instanceof HashCursor hash ? hash : null;
    Reply reply = call.reply();
    reply.array(2);
    reply.bulk(members.startScan(start, scan.count()));
    long mark = reply.open();
    long count = 0;
    while (members.next()) {
      if (scan.matchesAll() || scan.matches(members.readName())) {
        count++;
        reply.bulk(members.name());
        if (values != null) {
          reply.bulk(values.value());
        }
      }
    }
    reply.close(mark, Reply.Shape.ARRAY, values == null ? count : 2 * count);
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
