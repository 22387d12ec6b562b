package dev.mayfly.server.hashes;

import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;

/** The {@code FIELDS count field ...} with which the newer hash commands end. */
final class FieldList {
  static final String SYNTAX = "FIELDS numfields field [field ...]";

  private FieldList() {}

  /** The index of the word FIELDS, which follows any options from {@code from} on. */
  static int keyword(Call call, int from) {
    for (int index = from; index < call.argc() - 1; index++) {
      if (call.arg(index).is("FIELDS")) {
        return index;
      }
    }
    throw wrongCount();
  }

  /** Checks the count after the keyword, and returns the index of the first field. */
  static int first(Call call, int keyword, int wordsPerField) {
    if (!countFits(call, keyword, wordsPerField)) {
      throw wrongCount();
    }
    return keyword + 2;
  }

  static boolean countFits(Call call, int keyword, int wordsPerField) {
    long count = call.longArg(keyword + 1);
    int words = call.argc() - keyword - 2;
    return count > 0 && count <= words && count * wordsPerField == words;
  }

  private static CommandError wrongCount() {
    return CommandError.of(
        "numfields should be greater than 0 and match the provided number of fields");
  }
}
