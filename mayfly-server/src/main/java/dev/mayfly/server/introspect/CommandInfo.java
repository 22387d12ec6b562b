package dev.mayfly.server.introspect;

import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.KeySpec.Form;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a command's declaration in the shape of COMMAND INFO. */
final class CommandInfo {
  private static final int FIELDS = 10;

  /**
   * The one run of keys that older clients understand.
   *
   * @param movable whether there are keys that it does not cover
   */
  private record KeyRange(int first, int last, int step, boolean movable) {
    static KeyRange of(List<KeySpec> specs) {
      KeyRange range = new KeyRange(0, 0, 0, false);
      for (KeySpec spec : specs) {
        boolean isFirst = range.first == 0;
        boolean adjoins = range.step == 1 && spec.step() == 1 && spec.index() == range.last + 1;
        range =
            spec.form() == Form.RANGE && (isFirst || adjoins)
                ? new KeyRange(
                    isFirst ? spec.index() : range.first, spec.last(), spec.step(), range.movable)
                : new KeyRange(range.first, range.last, range.step, true);
      }
      return range;
    }
  }

  private CommandInfo() {}

  static void writeAll(Reply reply, List<Command> commands) {
    reply.array(commands.size());
    commands.forEach(command -> write(reply, command));
  }

  static void write(Reply reply, Command command) {
    KeyRange keys = KeyRange.of(command.keySpecs());
    reply.array(FIELDS);
    reply.bulk(command.name());
    reply.integer(command.arity());
    writeWords(reply, flagsOf(command, keys));
    reply.integer(keys.first);
    reply.integer(keys.last);
    reply.integer(keys.step);
    writeWords(
        reply, command.aclCategories().stream().map(category -> "@" + spell(category)).toList());
    reply.set(0); // tips, which only guide clients of a cluster
    reply.set(command.keySpecs().size());
    command.keySpecs().forEach(spec -> writeKeySpec(reply, spec));
    if (command.subcommands().isEmpty()) {
      reply.set(0);
    } else {
      writeAll(reply, command.subcommands());
    }
  }

  static void writeWords(Reply reply, List<String> words) {
    reply.set(words.size());
    words.forEach(reply::status);
  }

  static void writeKeyFlags(Reply reply, String flags) {
    writeWords(reply, flags.isEmpty() ? List.of() : List.of(flags.split(" ", -1)));
  }

  private static List<String> flagsOf(Command command, KeyRange keys) {
    List<String> flags = new ArrayList<>();
    for (Flag flag : Flag.values()) {
      if (flag == Flag.ALLOW_BUSY && keys.movable) {
        flags.add("movablekeys");
      }
      if (flag.isPublic() && command.has(flag)) {
        flags.add(spell(flag));
      }
    }
    return flags;
  }

  private static void writeKeySpec(Reply reply, KeySpec spec) {
    reply.map(3);
    reply.bulk("flags");
    writeKeyFlags(reply, spec.flags());
    if (spec.form() == Form.UNKNOWN) {
      beginStep(reply, "begin_search", "unknown", 0);
    } else if (spec.keyword().isEmpty()) {
      beginStep(reply, "begin_search", "index", 1);
      number(reply, "index", spec.index());
    } else {
      beginStep(reply, "begin_search", "keyword", 2);
      reply.bulk("keyword");
      reply.bulk(spec.keyword());
      number(reply, "startfrom", spec.index());
    }
    switch (spec.form()) {
      case RANGE ->
          writeRange(
              reply, spec.last() < 0 ? spec.last() : spec.last() - spec.index(), spec.step(), 0);
      case AFTER_KEYWORD -> writeRange(reply, 0, 1, 0);
      case ALL_AFTER_KEYWORD -> writeRange(reply, -1, 1, 0);
      case HALF_AFTER_KEYWORD -> writeRange(reply, -1, 1, 2);
      case UNKNOWN -> beginStep(reply, "find_keys", "unknown", 0);
      case COUNTED -> {
        beginStep(reply, "find_keys", "keynum", 3);
        number(reply, "keynumidx", 0);
        number(reply, "firstkey", 1);
        number(reply, "keystep", spec.step());
      }
    }
  }

  private static void writeRange(Reply reply, int lastKey, int step, int limit) {
    beginStep(reply, "find_keys", "range", 3);
    number(reply, "lastkey", lastKey);
    number(reply, "keystep", step);
    number(reply, "limit", limit);
  }

  private static void beginStep(Reply reply, String step, String type, int fields) {
    reply.bulk(step);
    reply.map(2);
    reply.bulk("type");
    reply.bulk(type);
    reply.bulk("spec");
    reply.map(fields);
  }

  private static void number(Reply reply, String name, int value) {
    reply.bulk(name);
    reply.integer(value);
  }

  private static String spell(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
