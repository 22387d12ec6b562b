package dev.mayfly.lua.library;

import dev.mayfly.lua.library.JsonLibrary.Setting;
import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.runtime.Buffer;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.NumberPrinter;
import dev.mayfly.lua.value.Values;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One call of {@code cjson.encode}. */
final class JsonEncoder {
  private static final int NOT_AN_ARRAY = 0;
  private static final @Nullable String[] ESCAPES = new String[256];

  static {
    for (int c = 0; c < ESCAPES.length; c++) {
      int named = JsonDecoder.ESCAPED.indexOf(c);
      if (named >= 0) {
        ESCAPES[c] = "\\" + JsonDecoder.ESCAPE_LETTERS.charAt(named);
      } else if (c < ' ' || c == 127) {
        ESCAPES[c] = "\\u" + HexFormat.of().toHexDigits((char) c);
      }
    }
  }

  private final Budget budget;
  private final JsonLibrary settings;
  private final Buffer out;

  JsonEncoder(Budget budget, JsonLibrary settings) {
    this.budget = budget;
    this.settings = settings;
    this.out = new Buffer(budget, 128);
  }

  LuaString encode(@Nullable Object value) {
    write(value, 0);
    return out.build();
  }

  private void write(@Nullable Object value, int depth) {
    budget.tick();
    if (value instanceof LuaString text) {
      writeString(text.bytes());
    } else if (value instanceof Double number) {
      writeNumber(number);
    } else if (value instanceof LuaTable table) {
      writeTable(table, depth + 1);
    } else if (value instanceof Boolean flag) {
      out.add(flag ? "true" : "false");
    } else if (value == null || value == JsonNull.INSTANCE) {
      out.add("null");
    } else {
      throw refusal(value, "type not supported");
    }
  }

  private void writeString(byte[] text) {
    out.add('"');
    int copied = 0;
    for (int i = 0; i < text.length; i++) {
      String escape = ESCAPES[text[i] & 0xff];
      if (escape != null) {
        out.add(text, copied, i).add(escape);
        copied = i + 1;
      }
    }
    out.add(text, copied, text.length).add('"');
  }

  private void writeNumber(double number) {
    int invalidMode = Double.isFinite(number) ? 1 : settings.get(Setting.ENCODE_INVALID);
    if (invalidMode == 0) {
      throw refusal(number, "must not be NaN or Inf");
    } else if (invalidMode == 2) {
      out.add("null");
    } else if (Double.isNaN(number)) {
      out.add("nan");
    } else {
      out.add(NumberPrinter.toText(number, settings.get(Setting.PRECISION)));
    }
  }

  private void writeTable(LuaTable table, int depth) {
    if (depth > Math.min(settings.get(Setting.ENCODE_DEPTH), JsonLibrary.MAX_DEPTH)) {
      throw LuaError.raised("Cannot serialise, excessive nesting (" + depth + ")");
    }
    int length = arrayLength(table);
    if (length == NOT_AN_ARRAY) {
      writeObject(table, depth);
      return;
    }
    for (int i = 0; i < length; i++) {
      out.add(i == 0 ? '[' : ',');
      write(table.get(i + 1), depth);
    }
    out.add(']');
  }

  private void writeObject(LuaTable table, int depth) {
    out.add('{');
    int first = table.next(0);
    for (int place = first; place != LuaTable.END; place = table.next(place + 1)) {
      if (place != first) {
        out.add(',');
      }
      Object key = table.keyAt(place);
      if (key instanceof LuaString name) {
        writeString(name.bytes());
      } else if (key instanceof Double number) {
        out.add('"');
        writeNumber(number);
        out.add('"');
      } else {
        throw refusal(key, "table key must be a number or string");
      }
      out.add(':');
      write(table.valueAt(place), depth);
    }
    out.add('}');
  }

  /** The largest key, if all are positive integers and they are dense enough. */
  private int arrayLength(LuaTable table) {
    double largest = 0;
    long count = 0;
    for (int place = table.next(0); place != LuaTable.END; place = table.next(place + 1)) {
      if (!(table.keyAt(place) instanceof Double key) || key < 1 || Math.floor(key) != key) {
        return NOT_AN_ARRAY;
      }
      largest = Math.max(largest, key);
      count++;
    }
    int ratio = settings.get(Setting.SPARSE_RATIO);
    if (ratio == 0 || largest <= count * ratio || largest <= settings.get(Setting.SPARSE_SAFE)) {
      return (int) largest;
    }
    if (settings.get(Setting.CONVERT_SPARSE) == 0) {
      throw refusal(table, "excessively sparse array");
    }
    return NOT_AN_ARRAY;
  }

  private static LuaError refusal(Object value, String reason) {
    return LuaError.raised("Cannot serialise " + Values.typeName(value) + ": " + reason);
  }
}
