package dev.mayfly.server.scripting;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.lua.library.BaseLibrary;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Site;
import dev.mayfly.lua.value.Values;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.text.ByteText;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a script returns into its client's reply. It reads tables raw, so no Lua code runs.
 */
final class ResultWriter {
  private static final int MAX_DEPTH = 1000;
  private static final int FORMAT_LETTERS = 3;

  private final Slice view = new Slice();

  /**
   * With {@code resp3}, the script has called {@code setresp(3)}, and its booleans stay booleans.
   */
  void write(Call call, @Nullable Object result, boolean resp3) {
    if (result instanceof LuaTable table && table.get(Fields.ERR) instanceof LuaString text) {
      fail(call, text.toString(), table);
    } else {
      write(call.reply(), result, resp3, 0);
    }
  }

  /** Replies with the error that ended a script. */
  void writeFailure(Call call, LuaError error) {
    Site origin = error.origin();
    String position =
        origin == null ? "" : " script: on @" + origin.chunk() + ":" + origin.line() + ".";
    fail(call, describe(error) + position, error.value());
  }

  /** An error's text, which begins with its code. */
  static String describe(LuaError error) {
    if (error.value() instanceof LuaTable table) {
      LuaString text = Values.toText(table.get(Fields.ERR));
      return text == null ? "ERR unknown error" : text.toString();
    }
    return "ERR " + BaseLibrary.describe(error.value());
  }

  private static void fail(Call call, String text, @Nullable Object source) {
    if (!(source instanceof LuaTable table && Values.isTrue(table.get(Fields.COUNTED)))) {
      throw new CommandError(errorText(text));
    }
    call.dispatcher().tally().countFailed(call.command());
    call.reply().error(errorText(text));
  }

  private void write(Reply reply, @Nullable Object value, boolean resp3, int depth) {
    if (value instanceof Double number) {
      reply.integer(Values.truncate(number));
    } else if (value instanceof LuaString text) {
      reply.bulk(view.set(text.bytes(), 0, text.length()));
      view.set(LuaString.EMPTY.bytes(), 0, 0);
    } else if (value instanceof LuaTable table) {
      writeTable(reply, table, resp3, depth + 1);
    } else if (value instanceof Boolean truth && resp3) {
      reply.bool(truth);
    } else if (Boolean.TRUE.equals(value)) {
      reply.integer(1);
    } else {
      reply.nil();
    }
  }

  private void writeTable(Reply reply, LuaTable table, boolean resp3, int depth) {
    if (depth > MAX_DEPTH) {
      reply.error("ERR reached lua stack limit");
    } else if (table.get(Fields.ERR) instanceof LuaString text) {
      reply.error(errorText(text.toString()));
    } else if (table.get(Fields.OK) instanceof LuaString text) {
      reply.status(untilNul(text.toString()));
    } else if (table.get(Fields.DOUBLE) instanceof Double number) {
      reply.decimal(number);
    } else if (table.get(Fields.BIG_NUMBER) instanceof LuaString digits) {
      reply.bigNumber(ByteText.oneLine(digits.toString()));
    } else if (table.get(Fields.VERBATIM) instanceof LuaTable parts
        && parts.get(Fields.FORMAT) instanceof LuaString format
        && parts.get(Fields.STRING) instanceof LuaString text) {
      reply.verbatim((format + "   ").substring(0, FORMAT_LETTERS), text.toString());
    } else if (table.get(Fields.MAP) instanceof LuaTable map) {
      writeEntries(reply, map, Reply.Shape.MAP, resp3, depth);
    } else if (table.get(Fields.SET) instanceof LuaTable set) {
      writeEntries(reply, set, Reply.Shape.SET, resp3, depth);
    } else {
      writeList(reply, table, resp3, depth);
    }
  }

  // Tables that share their parts can stand for an endless reply, so both loops stop once the
  // client has been dropped for its size.

  private void writeList(Reply reply, LuaTable list, boolean resp3, int depth) {
    int length = 0;
    while (list.get(length + 1) != null) {
      length++;
    }
    reply.array(length);
    for (int position = 1; position <= length && !reply.isAbandoned(); position++) {
      write(reply, list.get(position), resp3, depth);
    }
  }

  private void writeEntries(
      Reply reply, LuaTable table, Reply.Shape shape, boolean resp3, int depth) {
    long mark = reply.open();
    int count = 0;
    for (int at = table.next(0);
        at != LuaTable.END && !reply.isAbandoned();
        at = table.next(at + 1)) {
      write(reply, table.keyAt(at), resp3, depth);
      if (shape == Reply.Shape.MAP) {
        write(reply, table.valueAt(at), resp3, depth);
      }
      count++;
    }
    reply.close(mark, shape, count);
  }

  private static String errorText(String text) {
    String kept = untilNul(text);
    int end = kept.length();
    while (end > 0 && (kept.charAt(end - 1) == '\r' || kept.charAt(end - 1) == '\n')) {
      end--;
    }
    return kept.substring(0, end);
  }

  private static String untilNul(String text) {
    int nul = text.indexOf('\0');
    return nul < 0 ? text : text.substring(0, nul);
  }
}
