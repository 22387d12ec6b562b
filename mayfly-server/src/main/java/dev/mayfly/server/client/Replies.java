package dev.mayfly.server.client;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Views of a reply as the type that a caller needs. A misfit is a {@link ReplyException}. */
public final class Replies {
  private Replies() {}

  /** Any kind of string, as UTF-8 text. */
  public static String text(@Nullable Object reply) {
    if (reply instanceof String || reply instanceof Bulk || reply instanceof Verbatim) {
      return reply.toString();
    }
    throw unexpected(reply, "a string");
  }

  public static Bulk bulk(@Nullable Object reply) {
    return reply instanceof Bulk bulk ? bulk : Bulk.of(text(reply));
  }

  public static long number(@Nullable Object reply) {
    if (reply instanceof Long number) {
      return number;
    }
    throw unexpected(reply, "an integer");
  }

  /** The items of an array, set or push, or the keys and values of a map in turn, as in RESP2. */
  public static List<@Nullable Object> list(@Nullable Object reply) {
    List<@Nullable Object> items = new ArrayList<>();
    if (reply instanceof Collection<?> collection) {
      items.addAll(collection);
    } else if (reply instanceof Push push) {
      items.addAll(push.items());
    } else if (reply instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        items.add(entry.getKey());
        items.add(entry.getValue());
      }
    } else {
      throw unexpected(reply, "an array");
    }
    return items;
  }

  /** A map, or a RESP2 array of names and values in turn, by name. */
  public static Map<String, @Nullable Object> fields(@Nullable Object reply) {
    List<@Nullable Object> items = list(reply);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i + 1 < items.size(); i += 2) {
      fields.put(text(items.get(i)), items.get(i + 1));
    }
    return fields;
  }

  /** The reply with every string, at any depth, as a String, and every error as "-ERR ...". */
  public static @Nullable Object plain(@Nullable Object reply) {
    if (reply instanceof Bulk || reply instanceof Verbatim || reply instanceof ErrorReply) {
      return reply.toString();
    }
    if (reply instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(plain(entry.getKey()), plain(entry.getValue()));
      }
      return copy;
    }
    if (reply instanceof Collection<?> || reply instanceof Push) {
      List<@Nullable Object> items = list(reply);
      for (int i = 0; i < items.size(); i++) {
        items.set(i, plain(items.get(i)));
      }
      return reply instanceof Set<?> ? new LinkedHashSet<@Nullable Object>(items) : items;
    }
    return reply;
  }

  private static ReplyException unexpected(@Nullable Object reply, String wanted) {
    return new ReplyException(
        reply instanceof ErrorReply error
            ? error.message()
            : "expected " + wanted + " in reply, got " + reply);
  }
}
