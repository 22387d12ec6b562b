package dev.mayfly.server.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.client.Replies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a bounded number of keys, for a bounded time. SCAN walks in the order of a hash of the
 * name, so the keys that it meets first are a fair sample. Each database gets its share of the
 * bounds, and each key read stands for its database's unread ones.
 */
final class KeySampler {
  private static final long TIME_LIMIT_MILLIS = 4 * Units.SECOND;
  private static final int KEYS_PER_STEP = 250;
  private static final int HEAD_BYTES = 64;
  private static final long GONE = -2;

  /** Far enough to mean the same as any later time, and near enough to add to. */
  private static final long LONGEST_TTL_MILLIS = 1000 * 365 * Units.DAY;

  private final Endpoint server;
  private final int keyLimit;
  private final DoubleConsumer progress;
  private final long startNanos = System.nanoTime();
  private final List<SampledKey> keys = new ArrayList<>();
  private boolean estimated;
  private double shareDone;

  KeySampler(Endpoint server, int keyLimit, DoubleConsumer progress) {
    this.server = server;
    this.keyLimit = keyLimit;
    this.progress = progress;
  }

  Sample sample(Map<String, Long> keysByDatabase) {
    long total = keysByDatabase.values().stream().mapToLong(Long::longValue).sum();
    keysByDatabase.forEach(
        (database, size) -> {
          Replies.text(server.call("SELECT", database));
          sampleDatabase(size, size / (double) Math.max(total, 1));
        });
    return new Sample(keys, estimated, elapsedMillis());
  }

  private void sampleDatabase(long size, double share) {
    double quota = Math.ceil(keyLimit * share);
    double stopMillis = TIME_LIMIT_MILLIS * (shareDone + share);
    List<SampledKey> found = new ArrayList<>();
    String cursor = "0";
    do {
      List<@Nullable Object> step =
          Replies.list(server.call("SCAN", cursor, "COUNT", KEYS_PER_STEP));
      if (step.size() != 2) {
        throw new IllegalStateException("the reply to SCAN is not a cursor and keys");
      }
      cursor = Replies.text(step.get(0));
      inspect(Replies.list(step.get(1)), found);
      progress.accept(
          shareDone + share * Math.min(1, found.size() / Math.min(quota, (double) size)));
    } while (!cursor.equals("0") && found.size() <= quota && elapsedMillis() < stopMillis);

    boolean whole = cursor.equals("0");
    double weight = whole ? 1 : Math.max(1, size / (double) found.size());
    found.forEach(key -> keys.add(key.standingFor(weight)));
    estimated |= !whole;
    shareDone += share;
  }

  private void inspect(List<@Nullable Object> names, List<SampledKey> found) {
    List<Object[]> questions = new ArrayList<>();
    for (Object name : names) {
      questions.add(new Object[] {"PTTL", Replies.bulk(name)});
      questions.add(new Object[] {"MEMORY", "USAGE", Replies.bulk(name)});
    }
    List<@Nullable Object> answers = server.pipeline(questions);
    long nowMillis = elapsedMillis();
    for (int i = 0; i < names.size(); i++) {
      long ttl = Math.min(Replies.number(answers.get(2 * i)), LONGEST_TTL_MILLIS);
      if (ttl != GONE) {
        byte[] name = Replies.bulk(names.get(i)).bytes();
        String head = new String(name, 0, Math.min(name.length, HEAD_BYTES), ISO_8859_1);
        // Hosted servers often forbid MEMORY, and the rest of the report is still worth having.
        long bytes = answers.get(2 * i + 1) instanceof Long size ? size : 0;
        long due = ttl == SampledKey.NEVER ? ttl : nowMillis + ttl;
        found.add(new SampledKey(head, due, ttl, bytes, 1));
      }
    }
  }

  private long elapsedMillis() {
    return Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
  }
}
