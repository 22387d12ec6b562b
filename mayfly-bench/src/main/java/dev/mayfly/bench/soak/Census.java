package dev.mayfly.bench.soak;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Contents;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All that a server holds: the value, deadline and field deadlines of each key, and functions. */
record Census(Map<String, String> contents) {
  private static final int DATABASES = 3;
  private static final int KEYS_PER_BATCH = 200;

  static Census of(int port) {
    Map<String, String> contents = new TreeMap<>();
    try (RespClient client = Patience.connect(port)) {
      contents.put("functions", client.list("FUNCTION", "LIST", "WITHCODE").toString());
      String script = client.text("SCRIPT", "LOAD", Contents.SCRIPT);
      for (int database = 0; database < DATABASES; database++) {
        client.text("SELECT", database);
        var keys = client.list("KEYS", "*");
        for (int from = 0; from < keys.size(); from += KEYS_PER_BATCH) {
          var batch = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_BATCH));
          batch.forEach(key -> client.send("EVALSHA_RO", script, 1, Replies.bulk(key)));
          for (Object key : batch) {
            contents.put(key + " in database " + database, Replies.list(client.read()).toString());
          }
        }
      }
    }
    return new Census(contents);
  }

  void requireEqual(String server, Census other) {
    List<String> keys =
        Stream.concat(contents.keySet().stream(), other.contents.keySet().stream())
            .distinct()
            .filter(key -> !Objects.equals(contents.get(key), other.contents.get(key)))
            .toList();
    if (!keys.isEmpty()) {
      String primary = String.valueOf(contents.get(keys.getFirst()));
      String copy = String.valueOf(other.contents.get(keys.getFirst()));
      int from = Math.max(0, Arrays.mismatch(primary.toCharArray(), copy.toCharArray()) - 150);
      throw new Fault(
          "the %s differs in %d keys: %.300s%nThe first has %.300s%n   instead of %.300s"
              .formatted(server, keys.size(), keys, copy.substring(from), primary.substring(from)));
    }
  }
}
