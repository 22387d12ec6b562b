package dev.mayfly.bench;

import static java.util.stream.Collectors.joining;

import dev.mayfly.bench.soak.Soak;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The command line of {@code ./bench}. */
public final class Bench {
  private static final String USAGE =
      """
      Usage: ./bench [--mayfly] [--valkey] [--redis] [--brief] [--launcher PROGRAM]
                     [SUITE | ROW]...
             ./bench replay TRACE MAXMEMORY
             ./bench soak [DURATION]

      Runs the named suites and rows, or all, and prints a Markdown table for each suite.
      The flags choose the servers; without any, all three run.
      With --brief, throughput is timed in one round, not three.
      With --launcher, PROGRAM starts Mayfly in place of ./mayfly.
      `replay` gives the misses of each eviction policy on a file of one key a line.
      `soak` runs every feature at once, for 20m unless told otherwise, and checks the outcome.
      """;

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    List<String> names = new ArrayList<>(List.of(arguments));
    if (names.contains("--help")) {
      System.out.println(USAGE);
      Suites.ALL.forEach(
          suite -> System.out.println(suite.name() + ": " + String.join(" ", suite.rows())));
      return;
    }
    if (names.size() == 3 && names.getFirst().equals("replay")) {
      long limitBytes = Config.defaults().with("maxmemory", names.get(2)).get(Settings.MAXMEMORY);
      new Replay(Path.of(names.get(1))).report(limitBytes);
      return;
    }
    if (!names.isEmpty() && names.getFirst().equals("soak")) {
      System.exit(Soak.command(names.subList(1, names.size())));
    }
    System.setProperty(Speed.BRIEF_PROPERTY, Boolean.toString(names.remove("--brief")));
    int launcher = names.indexOf("--launcher");
    if (launcher >= 0 && launcher + 1 < names.size()) {
      System.setProperty(Contender.LAUNCHER_PROPERTY, names.remove(launcher + 1));
      names.remove(launcher);
    }
    Set<Contender> chosen = EnumSet.allOf(Contender.class);
    chosen.removeIf(contender -> !names.remove("--" + contender.product()));
    String unknown = names.stream().filter(name -> !isKnown(name)).collect(joining(", "));
    if (!unknown.isEmpty()) {
      System.err.println("bench: no suite or row is named " + unknown + ". See ./bench --help.");
      System.exit(2);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(Bench::endChildren));
    for (Suite suite : Suites.ALL) {
      List<String> rows = select(suite, names);
      if (!rows.isEmpty()) {
        run(suite, rows, chosen.isEmpty() ? EnumSet.allOf(Contender.class) : chosen);
      }
    }
  }

  static List<String> select(Suite suite, List<String> names) {
    boolean whole = names.isEmpty() || names.contains(suite.name());
    return suite.rows().stream().filter(row -> whole || names.contains(row)).toList();
  }

  private static void run(Suite suite, List<String> rows, Set<Contender> chosen) throws Exception {
    Table table = new Table();
    for (Contender contender : suite.contenders()) {
      if (chosen.contains(contender)) {
        System.err.println("bench: " + suite.name() + " on " + contender.product());
        table.add(contender, suite.measure(contender, rows));
      }
    }
    System.out.println("\n### " + suite.name() + "\n\n" + table.toMarkdown());
  }

  private static boolean isKnown(String name) {
    return Suites.ALL.stream().anyMatch(suite -> !select(suite, List.of(name)).isEmpty());
  }

  /** An interrupted run must not leave a server behind to spoil the next. */
  private static void endChildren() {
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
  }
}
