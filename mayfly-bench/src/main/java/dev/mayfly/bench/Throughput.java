package dev.mayfly.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The {@link Speed} of commands on one core, from 50 connections, on random keys. */
public record Throughput(String name, List<Dataset> datasets) implements Suite {
  private static final int CONNECTIONS = 50;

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
          figures.addAll(Speed.of(trial, load).figures(workload.name));
        }
      }
    }
    return figures;
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
