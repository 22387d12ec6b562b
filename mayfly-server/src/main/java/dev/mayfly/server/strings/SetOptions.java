package dev.mayfly.server.strings;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.keys.TimeForm;
import org.jspecify.annotations.Nullable;

/** The options of SET and its kin. Each dispatcher reuses one. */
final class SetOptions {
  static final int NX = 1;
  static final int XX = 1 << 1;
  static final int IFEQ = 1 << 2;
  static final int GET = 1 << 3;
  static final int KEEPTTL = 1 << 4;
  static final int PERSIST = 1 << 5;

  private static final int CONDITIONS = NX | XX | IFEQ;
  private static final Local<SetOptions> LOCAL = new Local<>(dispatcher -> new SetOptions());

  /** The deadline that the options name, or none. */
  long deadlineMillis;

  /** The index of the value that IFEQ compares with. */
  int expectedIndex;

  private int given;
  private @Nullable TimeForm form;

  /** No options but these. */
  static SetOptions of(Call call, int options) {
    SetOptions fresh = call.local(LOCAL);
    fresh.given = options;
    fresh.form = null;
    fresh.deadlineMillis = Key.NO_DEADLINE;
    return fresh;
  }

  /** Reads a deadline and the {@code allowed} options from index {@code from} on. */
  static SetOptions parse(Call call, int from, int allowed) {
    SetOptions options = of(call, 0);
    TimeForm form = null;
    int timeIndex = 0;
    for (int index = from; index < call.argc(); index++) {
      TimeForm named = TimeForm.of(call.arg(index));
      if (named == null) {
        index += options.read(call, index, allowed);
      } else if ((form == null || form == named) && ++index < call.argc()) {
        form = named;
        timeIndex = index;
      } else {
        throw CommandError.syntax();
      }
    }
    if (form != null && options.has(PERSIST)) {
      throw CommandError.syntax();
    }
    return form == null ? options : options.expiring(call, form, timeIndex);
  }

  SetOptions expiring(Call call, TimeForm form, int index) {
    this.form = form;
    this.deadlineMillis = form.deadlineMillis(call, index, 1);
    return this;
  }

  boolean has(int option) {
    return (given & option) != 0;
  }

  boolean namesDeadline() {
    return form != null;
  }

  /** Whether the deadline was given as a time from now. */
  boolean namesTtl() {
    return form != null && form.isRelative();
  }

  /** Returns how many more words the option took. */
  private int read(Call call, int index, int allowed) {
    int option = named(call.arg(index)) & allowed;
    boolean conflicts = (option & CONDITIONS) != 0 && (given & CONDITIONS & ~option) != 0;
    if (option == 0 || conflicts || (option == IFEQ && (has(IFEQ) || index + 1 == call.argc()))) {
      throw CommandError.syntax();
    }
    given |= option;
    expectedIndex = option == IFEQ ? index + 1 : expectedIndex;
    return option == IFEQ ? 1 : 0;
  }

  private static int named(Slice word) {
    return switch (word.length()) {
      case 2 -> word.is("NX") ? NX : word.is("XX") ? XX : 0;
      case 3 -> word.is("GET") ? GET : 0;
      case 4 -> word.is("IFEQ") ? IFEQ : 0;
      default -> word.is("KEEPTTL") ? KEEPTTL : word.is("PERSIST") ? PERSIST : 0;
    };
  }
}
