package dev.mayfly.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key's value as it is stored. This class and {@code entry.lua} alone know the layout:
 *
 * <pre>
 * stored = [lease] [entry]
 * lease  = "L" token " " lease's end " " entry's end "\n"
 * entry  = "N"                                                          not found
 *        | "V" [grace] "," [idle] "," [last] {" " tag "=" stamp} "\n" payload
 * </pre>
 *
 * <p>A lease lives in the key that it guards. Any write or deletion of the key, by any client,
 * therefore ends it, and a script needs only one Cluster slot. The key's TTL includes the grace, in
 * which the value is stale. {@code idle} and {@code last} belong to sliding values.
 *
 * @param payload null for "not found"
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
record Entry(
    byte @Nullable [] payload, long graceMillis, long idleMillis, Map<String, String> stamps) {
  static final Entry NOT_FOUND = new Entry(null, 0, 0, Map.of());

  private static final byte[] NOT_FOUND_BYTES = {'N'};
  private static final String PLAIN_HEADER = "V,,";

  /** Throws if the bytes are not an entry. */
  static Entry parse(byte[] bytes) {
    if (Arrays.equals(bytes, NOT_FOUND_BYTES)) {
      return NOT_FOUND;
    }
    int end = lineEnd(bytes);
    if (end == bytes.length || bytes[0] != 'V') {
      throw new IllegalArgumentException("It was not written by a CacheService");
    }
    byte[] payload = Arrays.copyOfRange(bytes, end + 1, bytes.length);
    if (isPlain(bytes)) {
      return new Entry(payload, 0, 0, Map.of());
    }
    String[] words = new String(bytes, 1, end - 1, US_ASCII).split(" ", -1);
    String[] times = words[0].split(",", -1);
    Map<String, String> stamps = new HashMap<>();
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      stamps.put(URLDecoder.decode(pair[0], UTF_8), pair[1]);
    }
    return new Entry(
        payload, Long.parseLong("0" + times[0]), Long.parseLong("0" + times[1]), stamps);
  }

  /** Whether a stored string means the same whatever the time, so that its TTL need not be read. */
  static boolean isTimeless(byte[] stored) {
    return startsWith(stored, PLAIN_HEADER) || Arrays.equals(stored, NOT_FOUND_BYTES);
  }

  /** The token of a stored string that is a lease and nothing more, or else null. */
  static @Nullable String bareLeaseToken(byte[] stored) {
    if (!startsWith(stored, "L") || lineEnd(stored) != stored.length - 1) {
      return null;
    }
    return new String(stored, 1, stored.length - 1, US_ASCII).split(" ", 2)[0];
  }

  byte[] toBytes() {
    if (payload == null) {
      return NOT_FOUND_BYTES;
    }
    StringBuilder text = new StringBuilder("V");
    text.append(graceMillis == 0 ? "" : graceMillis).append(',');
    text.append(idleMillis == 0 ? "" : idleMillis).append(',');
    stamps.forEach(
        (tag, stamp) ->
            text.append(' ').append(URLEncoder.encode(tag, UTF_8)).append('=').append(stamp));
    byte[] header = text.append('\n').toString().getBytes(US_ASCII);
    return ByteBuffer.allocate(header.length + payload.length).put(header).put(payload).array();
  }

  Entry stamped(Map<String, String> newStamps) {
    return new Entry(payload, graceMillis, idleMillis, newStamps);
  }

  private static boolean isPlain(byte[] bytes) {
    return startsWith(bytes, PLAIN_HEADER + "\n");
  }

  private static boolean startsWith(byte[] bytes, String prefix) {
    int matched = 0;
    while (matched < prefix.length()
        && matched < bytes.length
        && bytes[matched] == prefix.charAt(matched)) {
      matched++;
    }
    return matched == prefix.length();
  }

  private static int lineEnd(byte[] bytes) {
    int end = 0;
    while (end < bytes.length && bytes[end] != '\n') {
      end++;
    }
    return end;
  }
}
