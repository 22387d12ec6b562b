package dev.mayfly.server.hashes;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.keys.Deadlines;
import dev.mayfly.server.keys.TimeForm;
import org.jspecify.annotations.Nullable;

/** HSETEX and HGETEX, which write or read fields and change their deadlines in one step. */
final class TimedAccessCommands {
  private static final String TIMES =
      "EX seconds | PX milliseconds | EXAT unix-time-seconds | PXAT unix-time-milliseconds";
  private static final Local<Options> OPTIONS = new Local<>(dispatcher -> new Options());

  private enum Presence {
    EITHER,
    ABSENT,
    PRESENT;

    boolean allows(boolean exists) {
      return this == EITHER || exists == (this == PRESENT);
    }

    /** An option may be repeated, but not contradicted. */
    Presence and(Presence other) {
      if (this != EITHER && this != other) {
        throw CommandError.syntax();
      }
      return other;
    }
  }

  /** What stands between the key and the fields. */
  private static final class Options {
    Presence key = Presence.EITHER;
    Presence fields = Presence.EITHER;
    @Nullable TimeForm form;
    int timeIndex;

    /** KEEPTTL when setting, and PERSIST when getting. */
    boolean hasTimelessWord;

    int firstField;

    Options parse(Call call, boolean setting) {
      key = Presence.EITHER;
      fields = Presence.EITHER;
      form = null;
      hasTimelessWord = false;
      int keyword = FieldList.keyword(call, 2);
      for (int index = 2; index < keyword; index++) {
        Slice word = call.arg(index);
        TimeForm named = TimeForm.of(word);
        if (named != null
            && (form == null || form == named)
            && !hasTimelessWord
            && index + 1 < keyword) {
          form = named;
          timeIndex = ++index;
        } else if (word.is(setting ? "KEEPTTL" : "PERSIST") && form == null) {
          hasTimelessWord = true;
        } else if (setting && (word.is("NX") || word.is("XX"))) {
          key = key.and(word.is("NX") ? Presence.ABSENT : Presence.PRESENT);
        } else if (setting && (word.is("FNX") || word.is("FXX"))) {
          fields = fields.and(word.is("FNX") ? Presence.ABSENT : Presence.PRESENT);
        } else {
          throw CommandError.syntax();
        }
      }
      firstField = FieldList.first(call, keyword, setting ? 2 : 1);
      return this;
    }

    long deadlineMillis(Call call) {
      return form == null ? NO_DEADLINE : form.deadlineMillis(call, timeIndex, 0);
    }
  }

  private TimedAccessCommands() {}

  static void declare(Declarer hashes) {
    hashes
        .add(
            "hsetex",
            -6,
            "key [NX | XX] [FNX | FXX] ["
                + TIMES
                + " | KEEPTTL] FIELDS numfields field value [field value ...]",
            "Sets fields and their deadlines.",
            TimedAccessCommands::hsetex)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW insert")
        .membersAfter("FIELDS", 2);
    hashes
        .add(
            "hgetex",
            -5,
            "key [" + TIMES + " | PERSIST] " + FieldList.SYNTAX,
            "Returns fields' values and changes their deadlines.",
            TimedAccessCommands::hgetex)
        .flags(WRITE, FAST)
        .key("RW access")
        .membersAfter("FIELDS", 1);
  }

  private static void hgetex(Call call) {
    Options options = call.local(OPTIONS).parse(call, false);
    HashCursor hash = Hashes.open(call, Intent.READ_WRITE);
    Retiming retiming = Retiming.start(call, options.deadlineMillis(call));
    boolean retimes = options.form != null || options.hasTimelessWord;
    call.reply().array(call.argc() - options.firstField);
    for (int index = options.firstField; index < call.argc(); index++) {
      if (Hashes.replyWithValue(call, hash, index) && retimes) {
        retiming.apply(index);
      }
    }
    retiming.finish(call);
  }

  private static void hsetex(Call call) {
    Options options = call.local(OPTIONS).parse(call, true);
    HashCursor hash = Hashes.write(call);
    boolean allowed = options.key.allows(hash.key().exists());
    long deadlineMillis = allowed ? options.deadlineMillis(call) : NO_DEADLINE;
    for (int index = options.firstField;
        options.fields != Presence.EITHER && allowed && index < call.argc();
        index += 2) {
      allowed = options.fields.allows(hash.find(call.arg(index)));
    }
    if (allowed) {
      set(call, hash, options, deadlineMillis);
    }
    call.reply().integer(allowed);
  }

  private static void set(Call call, HashCursor hash, Options options, long deadlineMillis) {
    int first = options.firstField;
    boolean hasCome = Deadlines.hasCome(call, deadlineMillis);
    if (options.hasTimelessWord) {
      for (int index = first; index < call.argc(); index += 2) {
        long keptMillis = hash.find(call.arg(index)) ? hash.deadlineMillis() : NO_DEADLINE;
        hash.putFound(call.arg(index), call.arg(index + 1), keptMillis);
      }
    } else {
      Hashes.putAll(call, hash, first, hasCome ? NO_DEADLINE : deadlineMillis);
    }
    if (call.logs() && !hasCome) {
      Effects effect = call.effect("HSETEX").add(call.arg(1));
      if (options.form != null) {
        effect.add("PXAT").add(deadlineMillis);
      } else if (options.hasTimelessWord) {
        effect.add("KEEPTTL");
      }
      effect.add(call.args(), first - 2, call.argc());
    }
    call.changed(hash.key(), Hashes.HSET);
    if (options.form != null) {
      call.changed(hash.key(), Retiming.HEXPIRE);
    }
    if (hasCome) {
      removeAgain(call, hash.open(hash.key()), first, deadlineMillis);
    }
  }

  /** Fields that are set with a deadline in the past are written, and then expire. */
  private static void removeAgain(Call call, HashCursor hash, int first, long deadlineMillis) {
    Retiming retiming = Retiming.start(call, deadlineMillis);
    for (int index = first; index < call.argc(); index += 2) {
      if (hash.find(call.arg(index))) {
        retiming.apply(index);
      }
    }
    retiming.finish(call);
  }
}
