package dev.mayfly.server.admin;

import static dev.mayfly.server.admin.Metric.Scope.COMMAND;
import static dev.mayfly.server.admin.Metric.Scope.DATABASE;
import static dev.mayfly.server.admin.Metric.Scope.RULE;
import static dev.mayfly.server.admin.Metric.Scope.SERVER;

import java.util.List;

/**
 * A Prometheus metric, and the field that it is read from.
 *
 * @param name without "mayfly_"; one that ends in "_total" is a counter, any other a gauge
 * @param perUnit how many of the field's units make one of the metric's
 */
record Metric(Scope scope, String name, String field, double perUnit, String help) {
  /** What there is one value for. */
  enum Scope {
    SERVER,
    DATABASE,
    COMMAND,
    RULE
  }

  static final List<Metric> ALL =
      List.of(
          server("uptime_seconds", "uptime_in_seconds", "Time since the start"),
          server("loading", "loading", "1 while data is being loaded"),
          server("cpu_user_seconds_total", "used_cpu_user", "CPU time in user code"),
          server("cpu_system_seconds_total", "used_cpu_sys", "CPU time in the kernel"),
          server("clients", "connected_clients", "Open connections"),
          server("blocked_clients", "blocked_clients", "Clients in a blocking command"),
          server("connections_total", "total_connections_received", "Connections accepted"),
          server("rejected_connections_total", "rejected_connections", "Connections refused"),
          server("evicted_clients_total", "evicted_clients", "Clients dropped for their buffers"),
          server("commands_total", "total_commands_processed", "Commands run"),
          server("errors_total", "total_error_replies", "Error replies"),
          server("received_bytes_total", "total_net_input_bytes", "Bytes read from clients"),
          server("sent_bytes_total", "total_net_output_bytes", "Bytes written to clients"),
          server("memory_used_bytes", "used_memory", "Memory that counts against the limit"),
          server("memory_max_bytes", "maxmemory", "The memory limit, or 0 for none"),
          server("memory_resident_bytes", "used_memory_rss", "Resident size of the process"),
          server("hits_total", "keyspace_hits", "Reads that found their key"),
          server("misses_total", "keyspace_misses", "Reads that did not find their key"),
          server("expired_keys_total", "expired_keys", "Keys that reached their deadline"),
          server("expired_fields_total", "expired_fields", "Hash fields that reached theirs"),
          server("evicted_keys_total", "evicted_keys", "Keys dropped to keep to the limit"),
          new Metric(
              SERVER, "expiry_lag_seconds", "expiry_lag_ms", 1e3, "How far expiry is behind"),
          server("replicas", "connected_slaves", "Connected replicas"),
          server("replication_offset_bytes", "master_repl_offset", "Position in the change stream"),
          server("unsaved_changes", "rdb_changes_since_last_save", "Changes since the last save"),
          server("last_save_timestamp_seconds", "rdb_last_save_time", "Time of the last save"),
          new Metric(DATABASE, "keys", "keys", 1, "Keys stored"),
          new Metric(DATABASE, "keys_with_ttl", "expires", 1, "Keys that have a deadline"),
          new Metric(COMMAND, "command_calls_total", "calls", 1, "Calls of the command"),
          new Metric(COMMAND, "command_seconds_total", "usec", 1e6, "Time spent in the command"),
          new Metric(COMMAND, "command_failures_total", "failed_calls", 1, "Calls that failed"),
          new Metric(COMMAND, "command_refusals_total", "rejected_calls", 1, "Calls never run"),
          rule("hits", "Reads under the rule that found their key"),
          rule("misses", "Reads under the rule that did not"),
          rule("writes", "Writes under the rule"),
          rule("expired", "Keys under the rule that expired"),
          rule("evicted", "Keys under the rule that were evicted"),
          rule("ttls_supplied", "TTLs that the rule supplied"),
          rule("ttls_clamped", "TTLs that the rule shortened"));

  private static Metric server(String name, String field, String help) {
    return new Metric(SERVER, name, field, 1, help);
  }

  private static Metric rule(String field, String help) {
    return new Metric(RULE, "rule_" + field + "_total", field, 1, help);
  }
}
