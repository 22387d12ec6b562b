package dev.mayfly.server.config;

import java.util.List;

/** The classes of keyspace event that are published, by their letters in Valkey. */
public final class KeyspaceEvents {
  /** What the letter A stands for. */
  private static final String ALL = "g$lshzxetd";

  private static final String LETTERS = ALL + "nKEm";

  static final KeyspaceEvents NONE = new KeyspaceEvents(0);

  static final Type<KeyspaceEvents> TYPE =
      new Type<>() {
        @Override
        public String describe() {
          return "letters of A" + LETTERS;
        }

        @Override
        public KeyspaceEvents parse(List<String> words, KeyspaceEvents current) {
          return of(Types.text().parse(words, ""));
        }

        @Override
        public List<List<String>> lines(KeyspaceEvents events) {
          return List.of(List.of(events.letters()));
        }

        /** Valkey leaves n out beside A. The config file keeps it, or a restart would lose it. */
        @Override
        public String format(KeyspaceEvents events) {
          return events.letters().replace("An", "A");
        }
      };

  private final long bits;

  private KeyspaceEvents(long bits) {
    this.bits = bits;
  }

  public static KeyspaceEvents of(String letters) {
    long bits = 0;
    for (int letter : letters.replace("A", ALL).chars().toArray()) {
      if (LETTERS.indexOf(letter) < 0) {
        throw new ConfigException("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.");
      }
      bits |= bit(letter);
    }
    return new KeyspaceEvents(bits);
  }

  /** Whether a letter other than A is on, by itself or through A. */
  public boolean has(char flag) {
    return (bits & bit(flag)) != 0;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof KeyspaceEvents events && events.bits == bits;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(bits);
  }

  @Override
  public String toString() {
    return TYPE.format(this);
  }

  private String letters() {
    StringBuilder on = new StringBuilder();
    LETTERS.chars().filter(letter -> has((char) letter)).forEach(on::appendCodePoint);
    return on.toString().replace(ALL, "A");
  }

  /** The ASCII letters differ in their low six bits. Only $ collides, with d, so it takes bit 0. */
  private static long bit(int letter) {
    return letter == '$' ? 1 : 1L << letter;
  }
}
