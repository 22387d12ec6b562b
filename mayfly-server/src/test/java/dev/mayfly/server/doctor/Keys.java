package dev.mayfly.server.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.client.RespClient;
import java.util.function.IntToLongFunction;

/** Fills a server with keys. A prefix has one char per byte. */
public final class Keys {
  /** Markup, a terminal escape, a quote, a newline, a backslash and a byte that is not UTF-8. */
  public static final String HOSTILE = "<img src=x onerror=alert(1)>\033[2J\"\n\\\377:";

  public static final String HOSTILE_AS_TEXT =
      "<img src=x onerror=alert(1)>\\x1b[2J\"\\x0a\\\\\\xff:";

  private Keys() {}

  public static void immortal(RespClient client, String prefix, int count) {
    expiring(client, prefix, count, _ -> 0);
  }

  /** TTLs spread evenly from 10 to 50 minutes. */
  public static void healthy(RespClient client, String prefix, int count) {
    expiring(client, prefix, count, i -> 600_000 + 2_400_000L * i / count);
  }

  public static void expiring(
      RespClient client, String prefix, int count, IntToLongFunction ttlMillis) {
    for (int i = 0; i < count; i++) {
      byte[] key = (prefix + i).getBytes(ISO_8859_1);
      long ttl = ttlMillis.applyAsLong(i);
      if (ttl == 0) {
        client.send("SET", key, "value");
      } else {
        client.send("SET", key, "value", "PX", ttl);
      }
    }
    for (int i = 0; i < count; i++) {
      assertThat(client.read()).isEqualTo("OK");
    }
  }
}
