package dev.mayfly.server.keys;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.text.Glob;
import org.jspecify.annotations.Nullable;

/** One call of SCAN or KEYS. */
final class KeyScan {
  private final Call call;
  private @Nullable Kind kind;
  private boolean onlyWithoutDeadline;
  private long matched;

  KeyScan(Call call) {
    this.call = call;
  }

  void scan() {
    long cursor = ScanOptions.cursor(call, 1);
    ScanOptions options = new ScanOptions(call, 2, this::readOption);
    long next =
        call.dispatcher()
            .databases()
            .scan(
                call.database(),
                cursor,
                options.count(),
                key -> {
                  if (passesFilters(key) && options.matches(key.name())) {
                    options.add(key.name());
                  }
                });
    options.reply(call.reply(), next);
  }

  void keys() {
    Reply reply = call.reply();
    Slice pattern = call.arg(1);
    long mark = reply.open();
    call.dispatcher()
        .databases()
        .forEach(
            call.database(),
            key -> {
              if (Glob.matches(pattern, key.name())) {
                reply.bulk(key.name());
                matched++;
              }
            });
    reply.close(mark, Reply.Shape.ARRAY, matched);
  }

  private boolean passesFilters(Key key) {
    return (kind == null || key.kind() == kind)
        && (!onlyWithoutDeadline || key.deadlineMillis() == Key.NO_DEADLINE);
  }

  private int readOption(int index) {
    if (call.arg(index).is("NOTTL")) {
      onlyWithoutDeadline = true;
      return 1;
    }
    if (!call.arg(index).is("TYPE") || index + 1 == call.argc()) {
      return 0;
    }
    String name = call.arg(index + 1).toString();
    for (Kind candidate : Kind.values()) {
      if (candidate != Kind.MEMBER && candidate.typeName().equalsIgnoreCase(name)) {
        kind = candidate;
        return 2;
      }
    }
    throw CommandError.of("unknown type name '" + name + "'");
  }
}
