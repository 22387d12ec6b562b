package dev.mayfly.server.info;

import dev.mayfly.engine.Databases;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.InfoSections;
import dev.mayfly.server.core.Link;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Tally;
import dev.mayfly.server.text.ByteText;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;

/** INFO, and the fields that belong to no other feature. */
public final class InfoCommand {
  /** The version of Valkey whose commands these are. */
  public static final String VALKEY_VERSION = "9.1.0";

  public static final String MAYFLY_VERSION =
      Objects.requireNonNullElse(
          InfoCommand.class.getPackage().getImplementationVersion(), "development");

  /** What Valkey reports to clients that know only Redis. */
  public static final String REDIS_VERSION = "7.2.4";

  private static final int USUAL_LENGTH = 4096;
  private static final Set<String> ONLY_WHEN_ASKED = Set.of("commandstats", "latencystats");

  private final Core core;
  private final long startMillis;
  private final String runId = randomId();
  private final Rates rates;

  private InfoCommand(Core core) {
    this.core = core;
    this.startMillis = core.clock().millis();
    this.rates = new Rates(core);
  }

  public static void install(Core core) {
    core.commands()
        .group(Group.SERVER)
        .add("info", -1, "[section ...]", "Returns figures about the server.", InfoCommand::info)
        .flags(Flag.LOADING, Flag.STALE, Flag.ALL_SHARDS)
        .categories(Category.DANGEROUS);
    InfoCommand fields = new InfoCommand(core);
    InfoSections sections = core.info();
    sections.add("Server", fields::server);
    sections.add("Clients", fields::clients);
    sections.add("Stats", fields::stats);
    sections.add("CPU", InfoCommand::cpu);
    sections.add("Commandstats", fields::commands);
    sections.add("Errorstats", fields::errors);
    sections.add("Cluster", (call, section) -> section.put("cluster_enabled", 0));
    sections.add("Keyspace", InfoCommand::keyspace);
  }

  /** Forty hexadecimal digits, as run ids and replication ids have. */
  public static String randomId() {
    byte[] bytes = new byte[20];
    ThreadLocalRandom.current().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  static String decimals(double number, int places) {
    return BigDecimal.valueOf(Math.round(number * Math.pow(10, places)), places).toPlainString();
  }

  private static void info(Call call) {
    Set<String> asked = new HashSet<>();
    for (int index = 1; index < call.argc(); index++) {
      asked.add(call.arg(index).toString().toLowerCase(Locale.ROOT));
    }
    boolean all = asked.contains("all") || asked.contains("everything");
    boolean usual = asked.isEmpty() || asked.contains("default");
    StringBuilder text = new StringBuilder(USUAL_LENGTH);
    for (String title : call.core().info().titles()) {
      String name = title.toLowerCase(Locale.ROOT);
      if (all || asked.contains(name) || (usual && !ONLY_WHEN_ASKED.contains(name))) {
        text.append(text.isEmpty() ? "# " : "\r\n# ").append(title).append("\r\n");
        call.core().info().read(title, call).forEach((field, value) -> addLine(text, field, value));
      }
    }
    call.reply().verbatim("txt", ByteText.encode(text.toString()));
  }

  private static void addLine(StringBuilder text, String field, Object value) {
    text.append(ByteText.oneLine(field)).append(':');
    switch (value) {
      case Long number -> text.append(number.longValue());
      case Integer number -> text.append(number.intValue());
      default -> text.append(ByteText.oneLine(value.toString()));
    }
    text.append("\r\n");
  }

  private void server(Call call, Map<String, Object> fields) {
    long uptimeSeconds = Math.max(0, call.nowMillis() - startMillis) / 1000;
    fields.put("redis_version", REDIS_VERSION);
    fields.put("server_name", "mayfly");
    fields.put("mayfly_version", MAYFLY_VERSION);
    fields.put("valkey_version", VALKEY_VERSION);
    fields.put("redis_mode", "standalone");
    fields.put("server_mode", "standalone");
    fields.put(
        "os",
        System.getProperty("os.name")
            + " "
            + System.getProperty("os.version")
            + " "
            + System.getProperty("os.arch"));
    fields.put("arch_bits", Long.SIZE);
    fields.put("java_version", Runtime.version());
    fields.put("process_id", ProcessHandle.current().pid());
    fields.put("run_id", runId);
    fields.put("tcp_port", core.port());
    fields.put("server_time_usec", call.nowMillis() * 1000);
    fields.put("uptime_in_seconds", uptimeSeconds);
    fields.put("uptime_in_days", uptimeSeconds / 86_400);
    fields.put("config_file", core.config().file().map(Path::toString).orElse(""));
    fields.put("availability_zone", core.config().get(Settings.AVAILABILITY_ZONE));
    fields.put("event_loops", core.config().get(Settings.THREADS));
    fields.put("shards", core.store().shardCount());
  }

  private void clients(Call call, Map<String, Object> fields) {
    fields.put(
        "connected_clients",
        core.sessions().all().stream()
            .filter(session -> !session.isKilled() && session.role != Session.Role.REPLICA)
            .count());
    fields.put("client_recent_max_input_buffer", largestBuffer(Link::inputBytes));
    fields.put("client_recent_max_output_buffer", largestBuffer(Link::outputBytes));
    fields.put("maxclients", core.config().get(Settings.MAXCLIENTS));
    fields.put(
        "blocked_clients",
        core.sessions().all().stream()
            .filter(session -> session.isSuspended() && !session.isKilled())
            .count());
  }

  private long largestBuffer(ToLongFunction<Link> bytes) {
    return core.sessions().all().stream().map(Session::link).mapToLong(bytes).max().orElse(0);
  }

  private void stats(Call call, Map<String, Object> fields) {
    Tally total = core.stats().total();
    fields.put("total_commands_processed", total.calls() - unfinished(call));
    fields.put("total_net_input_bytes", total.bytesReceived);
    fields.put("total_net_output_bytes", total.bytesSent);
    rates.fill(fields);
    fields.put("expired_keys", total.keys.expired);
    fields.put("expired_fields", total.keys.expiredFields);
    fields.put("expiry_lag_ms", core.store().expiryLagMillis(call.nowMillis()));
    fields.put("evicted_keys", total.keys.evicted);
    fields.put("keyspace_hits", total.keys.hits);
    fields.put("keyspace_misses", total.keys.misses);
    fields.put("total_error_replies", total.errors);
    fields.putAll(core.stats().counters());
  }

  /** This INFO has been counted, but has not ended. */
  private static int unfinished(Call call) {
    return call.dispatcher().tally().isShown() ? 1 : 0;
  }

  private static void cpu(Call call, Map<String, Object> fields) {
    Machine.Usage usage = Machine.usage();
    fields.put("used_cpu_sys", decimals(usage.systemSeconds(), 6));
    fields.put("used_cpu_user", decimals(usage.userSeconds(), 6));
  }

  private void commands(Call call, Map<String, Object> fields) {
    Tally total = core.stats().total();
    for (Command command : core.commands().all()) {
      long calls = total.calls(command) - (command.equals(call.command()) ? unfinished(call) : 0);
      if (calls > 0 || total.rejected(command) > 0 || total.failed(command) > 0) {
        fields.put(
            "cmdstat_" + command.name(),
            "calls="
                + calls
                + ",usec="
                + total.nanos(command) / 1000
                + ",usec_per_call="
                + decimals(total.nanos(command) / 1000.0 / Math.max(1, calls), 2)
                + ",rejected_calls="
                + total.rejected(command)
                + ",failed_calls="
                + total.failed(command));
      }
    }
  }

  private void errors(Call call, Map<String, Object> fields) {
    core.stats()
        .total()
        .errorsByCode()
        .forEach((code, count) -> fields.put("errorstat_" + code, "count=" + count));
  }

  private static void keyspace(Call call, Map<String, Object> fields) {
    Databases databases = call.dispatcher().databases();
    for (int number = 0; number < call.core().store().databases(); number++) {
      int database = number;
      long keys = databases.size(database);
      if (keys > 0) {
        long timed = databases.sum(shard -> shard.volatileKeys(database));
        double meanSeconds =
            (double) databases.sum(shard -> shard.deadlineSumSeconds(database))
                / Math.max(1, timed);
        // The sum is of whole seconds, which on average is half a second short.
        long meanTtlMillis = Math.max(0, (long) (meanSeconds * 1000) + 500 - call.nowMillis());
        long withTimedFields = databases.sum(shard -> shard.keysWithTimedMembers(database));
        fields.put(
            "db" + database,
            "keys="
                + keys
                + ",expires="
                + timed
                + ",avg_ttl="
                + meanTtlMillis
                + ",keys_with_volatile_items="
                + withTimedFields);
      }
    }
  }
}
