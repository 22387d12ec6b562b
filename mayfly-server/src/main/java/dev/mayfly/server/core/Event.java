package dev.mayfly.server.core;

/**
 * What happened to a key, as keyspace notifications name it.
 *
 * @param letter its class in {@code notify-keyspace-events}
 */
public record Event(char letter, String name) {
  /** A change of which nobody is notified. */
  public static final Event SILENT = new Event('-', "");

  public static final Event DEL = new Event('g', "del");
  public static final Event EXPIRE = new Event('g', "expire");
  public static final Event PERSIST = new Event('g', "persist");
  public static final Event EXPIRED = new Event('x', "expired");
  public static final Event FIELDS_EXPIRED = new Event('x', "hexpired");
  public static final Event EVICTED = new Event('e', "evicted");
  public static final Event NEW = new Event('n', "new");
  public static final Event MISS = new Event('m', "keymiss");
}
