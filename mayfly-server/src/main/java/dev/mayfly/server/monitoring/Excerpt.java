package dev.mayfly.server.monitoring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.resp.Args;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** How much of a request may be shown to others. It never includes a password. */
record Excerpt(int maxWords, int maxWordBytes) {
  private static final int MAX_TOTAL_BYTES = 4 << 20;
  private static final int MIGRATE_FIRST_OPTION = 6;
  private static final Set<String> SECRET_SETTINGS =
      Set.of(
          "REQUIREPASS",
          "USER",
          "PRIMARYAUTH",
          "MASTERAUTH",
          "PRIMARYUSER",
          "MASTERUSER",
          "TLS-KEY-FILE-PASS",
          "TLS-CLIENT-KEY-FILE-PASS");

  /** The words, with a char for each byte, and with a note in place of whatever is left out. */
  List<String> of(Command command, Args args) {
    BitSet secret = secrets(command, args);
    int wanted = args.count() <= maxWords ? args.count() : maxWords - 1;
    List<String> words = new ArrayList<>();
    for (int bytes = 0; words.size() < wanted && bytes < MAX_TOTAL_BYTES; ) {
      words.add(secret.get(words.size()) ? "(redacted)" : shorten(args.get(words.size())));
      bytes += words.getLast().length();
    }
    if (words.size() < args.count()) {
      words.add("... (" + (args.count() - words.size()) + " more arguments)");
    }
    return words;
  }

  private String shorten(Slice word) {
    int shown = Math.min(word.length(), maxWordBytes);
    String start = new String(word.array(), word.offset(), shown, ISO_8859_1);
    return shown == word.length()
        ? start
        : start + "... (" + (word.length() - shown) + " more bytes)";
  }

  /** Options are not parsed, so that a password stays hidden in a malformed command too. */
  private static BitSet secrets(Command command, Args args) {
    BitSet secret = new BitSet();
    switch (command.name()) {
      case "auth" -> secret.set(1, args.count());
      case "acl|setuser", "acl|getuser", "acl|deluser", "acl|dryrun" -> secret.set(2, args.count());
      case "hello" -> hideAfter("AUTH", 2, args, 1, secret);
      case "migrate" -> {
        hideAfter("AUTH", 1, args, MIGRATE_FIRST_OPTION, secret);
        hideAfter("AUTH2", 2, args, MIGRATE_FIRST_OPTION, secret);
      }
      case "config|set" -> SECRET_SETTINGS.forEach(name -> hideAfter(name, 1, args, 2, secret));
      default -> {}
    }
    return secret;
  }

  private static void hideAfter(String marker, int words, Args args, int from, BitSet secret) {
    for (int index = from; index < args.count(); index++) {
      if (args.get(index).is(marker)) {
        secret.set(index + 1, index + 1 + words);
      }
    }
  }
}
