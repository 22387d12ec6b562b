package dev.mayfly.bench.soak;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs every workload at once against a primary and its replica, and examines both as it goes. At
 * the end the replica must equal the primary, and so must a server that starts from the log.
 *
 * @param javaOptions for the servers' processes
 */
public record Soak(Duration length, int connections, int megabytes, List<String> javaOptions) {
  private static final int MAX_EXAMINATIONS = 30;

  /** In a shorter run the compiler is still at work, and the process grows for that reason. */
  private static final Duration SHORTEST_FLAT_RUN = Duration.ofMinutes(2);

  /** Runs {@code ./bench soak [DURATION]}, and returns its exit status. */
  public static int command(List<String> arguments) throws IOException {
    Duration length = arguments.isEmpty() ? Duration.ofMinutes(20) : parse(arguments);
    if (!length.isPositive()) {
      System.err.println("bench: soak takes one duration, such as 90s, 20m or 2h.");
      return 2;
    }
    try {
      new Soak(length, 10_000, 64, List.of("@jvm.options")).run();
      System.out.println("The soak has passed.");
      return 0;
    } catch (Fault fault) {
      System.out.println("The soak has failed: " + fault.getMessage());
      Stream.of(fault.getSuppressed()).forEach(also -> System.out.println("Also: " + also));
      return 1;
    }
  }

  void run() throws IOException {
    try (Subject primary = startPrimary();
        Subject replica = startReplica(primary);
        AutoCheck _ = primary::checkLog;
        AutoCheck _ = replica::checkLog) {
      replica.awaitLink();
      load(primary, replica);
      compareCopies(primary, replica);
    }
  }

  /** A check that also runs when another has failed, since a log may hold the cause. */
  private interface AutoCheck extends AutoCloseable {
    @Override
    void close();
  }

  private static Duration parse(List<String> arguments) {
    try {
      return Duration.parse("PT" + String.join(" ", arguments));
    } catch (DateTimeParseException notADuration) {
      return Duration.ZERO;
    }
  }

  private Subject startPrimary() {
    String flags =
        """
        --threads 4 --maxclients %d --maxmemory %dmb --maxmemory-policy allkeys-adaptive
        --appendonly yes --repl-backlog-size 16mb --tracking-table-max-keys 2000
        --rule kept: noevict --rule sliding: ttl 5s sliding --rule capped: maxttl 9s jitter 20%%
        """
            .formatted(connections + 1000, megabytes);
    return new Subject("primary", javaOptions, flags.strip().split("\\s+"));
  }

  private Subject startReplica(Subject primary) {
    String port = Integer.toString(primary.port());
    return new Subject("replica", javaOptions, "--threads", "2", "--replicaof", "127.0.0.1", port);
  }

  private void load(Subject primary, Subject replica) throws IOException {
    int port = primary.port();
    try (RespClient client = Patience.connect(port);
        Crowd crowd = new Crowd(port, connections)) {
      List<Workload> workloads =
          List.of(
              crowd,
              new Medley(port),
              new Bank(port, replica.port()),
              new Relay(port),
              new Alarms(port),
              new Broadcast(port),
              new SlowReaders(port),
              new Operator(primary, replica, Math.min(length.toMillis() / 12, 5000)));
      try (Crew crew = new Crew(System.nanoTime())) {
        workloads.forEach(workload -> workload.start(client, crew));
        watch(primary, replica, crew);
      }
      workloads.forEach(workload -> workload.finish(client));
    }
    Patience.await(
        "the primary to let go of its clients",
        () -> {
          var info = primary.info();
          return info.number("connected_clients") == 1
              && Stream.of(
                      "blocked_clients",
                      "pubsub_channels",
                      "pubsub_patterns",
                      "total_watched_keys",
                      "tracking_clients")
                  .allMatch(held -> info.text(held).equals("0"));
        });
  }

  private void watch(Subject primary, Subject replica, Crew crew) {
    int examinations = Math.clamp(length.toSeconds() / 4, 1, MAX_EXAMINATIONS);
    List<Vitals> ofPrimary = new ArrayList<>();
    List<Vitals> ofReplica = new ArrayList<>();
    for (int done = 1; done <= examinations && !crew.isOver(); done++) {
      Patience.rest(length.toMillis() / examinations, crew::isOver);
      ofPrimary.add(primary.examine());
      ofReplica.add(replica.examine());
      System.out.printf(
          "%5d s | %,11d commands | primary %s | replica %s%n",
          length.toSeconds() * done / examinations,
          primary.info().number("total_commands_processed"),
          ofPrimary.getLast(),
          ofReplica.getLast());
    }
    System.out.printf(
        "Processor time: primary %d s, replica %d s%n",
        primary.processorTime().toSeconds(), replica.processorTime().toSeconds());
    if (length.compareTo(SHORTEST_FLAT_RUN) < 0) {
      System.out.println("The run is too short to tell whether memory stays flat.");
    } else if (!crew.isOver()) {
      Vitals.requireFlat("primary", ofPrimary);
      Vitals.requireFlat("replica", ofReplica);
    }
  }

  private void compareCopies(Subject primary, Subject replica) {
    // Reading would slide keys, and eviction or a running clock would remove some in between.
    primary.run("RULE DEL sliding:;CONFIG SET maxmemory 0 auto-aof-rewrite-percentage 0");
    replica.awaitLink();
    Patience.await("snapshots to end", () -> !isSaving(primary.info()));
    long endMillis = Math.max(primary.stopClock(0), replica.stopClock(0));
    primary.stopClock(endMillis);
    replica.stopClock(endMillis);
    Census census = Census.of(primary.port());
    long offset = primary.info().number("master_repl_offset");
    Patience.await(
        "the replica to catch up", () -> replica.info().number("master_repl_offset") >= offset);
    census.requireEqual("replica", Census.of(replica.port()));
    replica.emptyAndCheckForLeaks();
    primary.emptyAndCheckForLeaks();

    primary.kill();
    List<String> options = new ArrayList<>(javaOptions);
    options.add("-D" + SubjectMain.STOPPED_AT_PROPERTY + "=" + endMillis);
    String folder = primary.folder().toString();
    try (Subject heir = new Subject("heir", options, "--dir", folder, "--appendonly", "yes")) {
      census.requireEqual("server that loaded the log", Census.of(heir.port()));
    }
    System.out.printf(
        "The replica and the log both give the primary's %,d keys.%n",
        census.contents().size() - 1);
  }

  private static boolean isSaving(Info info) {
    return Stream.of("rdb_bgsave_in_progress", "aof_rewrite_in_progress", "aof_rewrite_scheduled")
        .anyMatch(field -> info.number(field) != 0);
  }
}
