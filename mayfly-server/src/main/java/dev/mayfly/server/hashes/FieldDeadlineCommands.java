package dev.mayfly.server.hashes;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.keys.DeadlineCondition;
import dev.mayfly.server.keys.TimeForm;
import dev.mayfly.server.resp.Reply;

/**
 * The commands that set, read and remove the deadlines of fields. Each replies a number a field.
 */
final class FieldDeadlineCommands {
  private static final int NO_SUCH_FIELD = -2;
  private static final int HAS_NO_DEADLINE = -1;
  private static final int CONDITION_FAILED = 0;
  private static final int CHANGED = 1;
  private static final int REMOVED = 2;

  private FieldDeadlineCommands() {}

  static void declare(Declarer hashes) {
    declareSetter(
        hashes, "hexpire", TimeForm.EX, "seconds", "Gives fields a time to live in seconds.");
    declareSetter(
        hashes,
        "hpexpire",
        TimeForm.PX,
        "milliseconds",
        "Gives fields a time to live in milliseconds.");
    declareSetter(
        hashes,
        "hexpireat",
        TimeForm.EXAT,
        "unix-time-seconds",
        "Gives fields a deadline in seconds.");
    declareSetter(
        hashes,
        "hpexpireat",
        TimeForm.PXAT,
        "unix-time-milliseconds",
        "Gives fields a deadline in milliseconds.");
    declareGetter(hashes, "httl", TimeForm.EX, "Returns the seconds that fields have left.");
    declareGetter(hashes, "hpttl", TimeForm.PX, "Returns the milliseconds that fields have left.");
    declareGetter(hashes, "hexpiretime", TimeForm.EXAT, "Returns fields' deadlines in seconds.");
    declareGetter(
        hashes, "hpexpiretime", TimeForm.PXAT, "Returns fields' deadlines in milliseconds.");
    hashes
        .add(
            "hpersist",
            -5,
            "key " + FieldList.SYNTAX,
            "Removes fields' deadlines.",
            FieldDeadlineCommands::persist)
        .flags(WRITE, FAST)
        .key("RW update")
        .membersAfter("FIELDS", 1);
  }

  private static void declareSetter(
      Declarer hashes, String name, TimeForm form, String time, String summary) {
    hashes
        .add(
            name,
            -6,
            "key " + time + " [NX | XX | GT | LT] " + FieldList.SYNTAX,
            summary,
            call -> expire(call, form))
        .flags(WRITE, FAST)
        .key("RW update")
        .membersAfter("FIELDS", 1);
  }

  private static void declareGetter(Declarer hashes, String name, TimeForm form, String summary) {
    hashes
        .add(name, -5, "key " + FieldList.SYNTAX, summary, call -> tell(call, form))
        .flags(READONLY, FAST)
        .key("RO access")
        .membersAfter("FIELDS", 1);
  }

  private static void expire(Call call, TimeForm form) {
    int keyword = FieldList.keyword(call, 3);
    int condition = DeadlineCondition.parse(call, 3, keyword);
    int first = FieldList.first(call, keyword, 1);
    long deadlineMillis = form.deadlineMillis(call, 2, 0);
    HashCursor hash = Hashes.write(call);
    Retiming retiming = Retiming.start(call, deadlineMillis);
    Reply reply = call.reply();
    reply.array(call.argc() - first);
    for (int index = first; index < call.argc(); index++) {
      if (!hash.find(call.arg(index))) {
        reply.integer(NO_SUCH_FIELD);
      } else if (DeadlineCondition.holds(condition, hash.deadlineMillis(), deadlineMillis)) {
        retiming.apply(index);
        reply.integer(retiming.removes() ? REMOVED : CHANGED);
      } else {
        reply.integer(CONDITION_FAILED);
      }
    }
    retiming.finish(call);
  }

  private static void persist(Call call) {
    int first = FieldList.first(call, 2, 1);
    HashCursor hash = Hashes.write(call);
    Retiming retiming = Retiming.start(call, NO_DEADLINE);
    call.reply().array(call.argc() - first);
    for (int index = first; index < call.argc(); index++) {
      call.reply()
          .integer(
              !hash.find(call.arg(index))
                  ? NO_SUCH_FIELD
                  : retiming.apply(index) ? CHANGED : HAS_NO_DEADLINE);
    }
    retiming.finish(call);
  }

  private static void tell(Call call, TimeForm form) {
    if (!FieldList.countFits(call, 2, 1)) {
      throw CommandError.syntax();
    }
    HashCursor hash = Hashes.read(call);
    Reply reply = call.reply();
    reply.array(call.argc() - 4);
    for (int index = 4; index < call.argc(); index++) {
      if (!hash.find(call.arg(index))) {
        reply.integer(NO_SUCH_FIELD);
      } else if (hash.deadlineMillis() == NO_DEADLINE) {
        reply.integer(HAS_NO_DEADLINE);
      } else {
        reply.integer(form.express(hash.deadlineMillis(), call.nowMillis()));
      }
    }
  }
}
