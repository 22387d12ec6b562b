package dev.mayfly.server.config;

import java.util.List;
import java.util.Locale;

/** How many unread reply bytes each class of client may have. */
public record OutputLimits(Limit normal, Limit replica, Limit pubsub) {
  /** A size of 0 is no limit. */
  public record Limit(long hardBytes, long softBytes, long softSeconds) {}

  static final OutputLimits DEFAULT =
      new OutputLimits(
          new Limit(0, 0, 0), new Limit(256 << 20, 64 << 20, 60), new Limit(32 << 20, 8 << 20, 60));

  static final Type<OutputLimits> TYPE = new LimitsType();

  /** Groups of four words. A class that they do not name keeps its limits. */
  private static final class LimitsType implements Type<OutputLimits> {
    private static final int GROUP = 4;

    @Override
    public String describe() {
      return "normal, replica or pubsub; hard size; soft size; seconds";
    }

    @Override
    public OutputLimits parse(List<String> words, OutputLimits current) {
      if (words.isEmpty() || words.size() % GROUP != 0) {
        throw new ConfigException("Wrong number of arguments in buffer limit configuration.");
      }
      Limit normal = current.normal;
      Limit replica = current.replica;
      Limit pubsub = current.pubsub;
      for (int at = 0; at < words.size(); at += GROUP) {
        List<String> numbers = words.subList(at + 1, at + GROUP);
        switch (words.get(at).toLowerCase(Locale.ROOT)) {
          case "normal" -> normal = parseLimit(numbers);
          case "replica", "slave" -> replica = parseLimit(numbers);
          case "pubsub" -> pubsub = parseLimit(numbers);
          default ->
              throw new ConfigException(
                  "Invalid client class specified in buffer limit configuration.");
        }
      }
      return new OutputLimits(normal, replica, pubsub);
    }

    @Override
    public List<List<String>> lines(OutputLimits limits) {
      return List.of(
          line("normal", limits.normal),
          line("slave", limits.replica),
          line("pubsub", limits.pubsub));
    }

    @Override
    public boolean takesManyWords() {
      return true;
    }

    private static Limit parseLimit(List<String> numbers) {
      try {
        return new Limit(
            Types.parseSize(numbers.get(0)),
            Types.parseSize(numbers.get(1)),
            Types.integer(0, Integer.MAX_VALUE).parse(numbers.subList(2, 3), 0));
      } catch (ConfigException e) {
        throw new ConfigException(
            "Error in hard, soft or soft_seconds setting in buffer limit configuration.", e);
      }
    }

    private static List<String> line(String clients, Limit limit) {
      return List.of(
          clients,
          Long.toString(limit.hardBytes),
          Long.toString(limit.softBytes),
          Long.toString(limit.softSeconds));
    }
  }
}
