package dev.mayfly.server.admin;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.RuleSummary;
import dev.mayfly.server.doctor.ServerFacts;
import java.time.Duration;
import java.util.List;

/** The counters at one moment. The page makes its rates from one reading and the next. */
record Reading(
    long takenMillis,
    ServerFacts server,
    String role,
    long port,
    long uptimeSeconds,
    long clients,
    long commands,
    long hits,
    long misses,
    long expired,
    long evicted,
    long expiryLagMillis,
    List<RuleSummary> rules) {

  static Reading take(Endpoint server) {
    Info info = server.info();
    return new Reading(
        Duration.ofNanos(System.nanoTime()).toMillis(),
        ServerFacts.of(info),
        info.text("role").equals("slave") ? "replica" : "primary",
        info.number("tcp_port"),
        info.number("uptime_in_seconds"),
        info.number("connected_clients"),
        info.number("total_commands_processed"),
        info.number("keyspace_hits"),
        info.number("keyspace_misses"),
        info.number("expired_keys"),
        info.number("evicted_keys"),
        info.number("expiry_lag_ms"),
        RuleSummary.read(server));
  }
}
