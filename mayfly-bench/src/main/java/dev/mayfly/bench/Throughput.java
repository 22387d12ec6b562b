package dev.mayfly.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Commands a second on one core, from 50 connections, on random keys: the median of three rounds.
 *
 * <p>valkey-benchmark needs about as much time for a command as a fast server does, so on a small
 * machine it is the limit. Commands for each second of the server's processor time, also given,
 * depend far less on it.
 */
public record Throughput(String name, List<Dataset> datasets) implements Suite {
  private static final int CONNECTIONS = 50;

  /** How long a row is warmed up and timed. */
  private record Effort(int warmUpSeconds, int rounds, double roundSeconds) {
    static Effort chosen() {
      return Boolean.getBoolean(BRIEF_PROPERTY) ? new Effort(1, 1, 0.35) : new Effort(2, 3, 0.7);
    }
  }

  /** The system property that asks for one short round of each row. */
  static final String BRIEF_PROPERTY = "bench.brief";

  /** A {@link Load}'s command, and how deep it is pipelined. */
  public record Workload(String name, int pipeline, String command) {}

  /** Prepares a server, as by loading a script, before it is filled. */
  @FunctionalInterface
  public interface Setup {
    void prepare(Trial trial) throws IOException;
  }

  /** The workloads that run, in order, on one server filled by {@code fill} for each key. */
  public record Dataset(
      int keys, String fill, List<String> flags, Setup setup, List<Workload> workloads) {
    public Dataset(int keys, String fill, Workload... workloads) {
      this(keys, fill, List.of(), _ -> {}, List.of(workloads));
    }

    public Dataset withFlags(String... serverFlags) {
      return new Dataset(keys, fill, List.of(serverFlags), setup, workloads);
    }

    public Dataset withSetup(Setup before) {
      return new Dataset(keys, fill, flags, before, workloads);
    }
  }

  public Throughput(String name, Dataset... datasets) {
    this(name, List.of(datasets));
  }

  @Override
  public List<String> rows() {
    return datasets.stream().flatMap(set -> set.workloads.stream()).map(Workload::name).toList();
  }

  @Override
  public List<Figure> measure(Contender contender, List<String> rows) throws IOException {
    List<Figure> figures = new ArrayList<>();
    for (Dataset dataset : datasets) {
      List<Workload> chosen =
          dataset.workloads.stream().filter(workload -> rows.contains(workload.name)).toList();
      if (chosen.isEmpty()) {
        continue;
      }
      try (Trial trial = new Trial(contender, dataset.flags.toArray(String[]::new))) {
        dataset.setup.prepare(trial);
        Load.fill(trial, dataset.fill, dataset.keys);
        for (Workload workload : chosen) {
          Load load = new Load(workload.command, dataset.keys, workload.pipeline, CONNECTIONS);
          figures.addAll(time(trial, workload.name, load, Effort.chosen()));
        }
      }
    }
    return figures;
  }

  private static List<Figure> time(Trial trial, String row, Load load, Effort effort)
      throws IOException {
    long requests = (long) (load.runFor(trial, effort.warmUpSeconds) * effort.roundSeconds);
    double[] perSecond = new double[effort.rounds];
    double[] perCpuSecond = new double[effort.rounds];
    for (int round = 0; round < effort.rounds; round++) {
      Duration before = trial.cpuTime();
      perSecond[round] = load.send(trial, requests);
      perCpuSecond[round] = requests * 1e9 / trial.cpuTime().minus(before).toNanos();
    }
    return List.of(
        Figure.gain(row + ", thousands a second", median(perSecond) / 1000),
        Figure.gain(row + ", thousands a CPU second", median(perCpuSecond) / 1000));
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
