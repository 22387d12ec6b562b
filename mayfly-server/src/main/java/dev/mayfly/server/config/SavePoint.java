package dev.mayfly.server.config;

import java.util.ArrayList;
import java.util.List;

/** A snapshot is due once this many seconds have passed and this many changes were made. */
public record SavePoint(long seconds, long changes) {
  public static final Type<List<SavePoint>> LIST =
      Types.repeated(
          "pairs of seconds and changes",
          SavePoint::parse,
          point -> List.of(Long.toString(point.seconds), Long.toString(point.changes)));

  private static List<SavePoint> parse(List<String> words) {
    if (words.size() % 2 != 0 || !words.stream().allMatch(word -> word.matches("\\d{1,15}"))) {
      throw invalid();
    }
    List<SavePoint> points = new ArrayList<>();
    for (int at = 0; at < words.size(); at += 2) {
      long seconds = Long.parseLong(words.get(at));
      if (seconds == 0) {
        throw invalid();
      }
      points.add(new SavePoint(seconds, Long.parseLong(words.get(at + 1))));
    }
    return points;
  }

  private static ConfigException invalid() {
    return new ConfigException("Invalid save parameters");
  }
}
