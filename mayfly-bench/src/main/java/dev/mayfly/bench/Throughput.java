package dev.mayfly.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The {@link Speed} of commands on one core, from 50 connections, on random keys. */
public record Throughput(String name, List<Dataset> datasets, boolean sharesServer)
    implements Suite {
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
      int keys,
      String fill,
      List<String> flags,
      Setup setup,
      boolean needsMayfly,
      List<Workload> workloads) {
    public Dataset(int keys, String fill, Workload... workloads) {
      this(keys, fill, List.of(), _ -> {}, false, List.of(workloads));
    }

    public Dataset withFlags(String... serverFlags) {
      return new Dataset(keys, fill, List.of(serverFlags), setup, needsMayfly, workloads);
    }

    public Dataset withSetup(Setup before) {
      return new Dataset(keys, fill, flags, before, needsMayfly, workloads);
    }

    public Dataset withoutPeers() {
      return new Dataset(keys, fill, flags, setup, true, workloads);
    }

    private boolean runsOn(Contender contender) {
      return contender == Contender.MAYFLY || !needsMayfly;
    }

    private Dataset only(List<String> rows) {
      return new Dataset(
          keys,
          fill,
          flags,
          setup,
          needsMayfly,
          workloads.stream().filter(row -> rows.contains(row.name)).toList());
    }
  }

  public Throughput(String name, Dataset... datasets) {
    this(name, List.of(datasets), false);
  }

  /** Empties one server between datasets, which must have the same flags, and so warms up once. */
  public Throughput onOneServer() {
    return new Throughput(name, datasets, true);
  }

  @Override
  public List<String> rows() {
    return datasets.stream().flatMap(set -> set.workloads.stream()).map(Workload::name).toList();
  }

  @Override
  public List<Figure> measure(Contender contender, List<String> rows) throws IOException {
    List<Figure> figures = new ArrayList<>();
    List<Dataset> chosen =
        datasets.stream()
            .map(set -> set.only(rows))
            .filter(set -> !set.workloads.isEmpty() && set.runsOn(contender))
            .toList();
    int perServer = sharesServer ? chosen.size() : 1;
    for (int first = 0; first < chosen.size(); first += perServer) {
      try (Trial trial = new Trial(contender, chosen.get(first).flags.toArray(String[]::new))) {
        for (Dataset dataset : chosen.subList(first, first + perServer)) {
          if (sharesServer) {
            trial.client().flushAll();
          }
          figures.addAll(measure(trial, dataset));
        }
      }
    }
    return figures;
  }

  private static List<Figure> measure(Trial trial, Dataset dataset) throws IOException {
    dataset.setup.prepare(trial);
    Load.fill(trial, dataset.fill, dataset.keys);
    List<Figure> figures = new ArrayList<>();
    for (Workload workload : dataset.workloads) {
      Load load = new Load(workload.command, dataset.keys, workload.pipeline, CONNECTIONS);
      figures.addAll(Speed.of(trial, load).figures(workload.name));
    }
    return figures;
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
