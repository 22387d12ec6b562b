package dev.mayfly.server.doctor;

import dev.mayfly.server.client.Info;
import java.util.Collection;

/** What a server says of itself. None of it is an estimate. */
public record ServerFacts(
    String product,
    String version,
    long keys,
    long keysWithTtl,
    long usedMemoryBytes,
    long maxmemoryBytes,
    String maxmemoryPolicy) {

  public static ServerFacts of(Info info) {
    String product =
        info.has("mayfly_version") ? "mayfly" : info.has("valkey_version") ? "valkey" : "redis";
    Collection<Info> databases = info.table("db").values();
    return new ServerFacts(
        product,
        Printable.of(info.text(product + "_version")),
        databases.stream().mapToLong(database -> database.number("keys")).sum(),
        databases.stream().mapToLong(database -> database.number("expires")).sum(),
        info.number("used_memory"),
        info.number("maxmemory"),
        Printable.of(info.text("maxmemory_policy")));
  }

  boolean isMayfly() {
    return product.equals("mayfly");
  }
}
